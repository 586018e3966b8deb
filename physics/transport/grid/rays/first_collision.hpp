#pragma once

#include <vector>

#include "physics/transport/balance.hpp"
#include "physics/transport/grid/sources.hpp"

namespace quintet::transport {

/// The uncollided flux on a structured grid, for the first-collision source
/// (docs/transport-methods.md, eq. 12). Evenly spread rays start from the emissions and the
/// incoming faces, and are attenuated exactly, by `total`, in every cell. Particles are therefore
/// conserved, and the result does not depend on the decomposition. `rays` is as in RayTracer.
/// Collective.
UncollidedFlux trace_uncollided(const GridSpace& space, const std::vector<GridEmission>& emissions,
                                const FaceValues& incoming, const Array2<double>& total,
                                const std::vector<double>& rays);

/// The places of the emissions, and then that of the incoming flux.
[[nodiscard]] std::vector<SourceSpots> spots_of(const GridSpace& space,
                                                const std::vector<GridEmission>& emissions,
                                                const FaceValues& incoming);

}  // namespace quintet::transport
