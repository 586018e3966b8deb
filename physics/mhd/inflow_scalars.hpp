#pragma once

#include <vector>

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/options.hpp"

namespace quintet::mhd {

/// The scalars, per mass, of one ghost cell after another beyond this rank's inflow faces. They are
/// gathered on the device, so that no other ghost cell is copied to the host.
[[nodiscard]] std::vector<double> inflow_scalars(const Options& options, const FaceGhosts& ghosts);

}  // namespace quintet::mhd
