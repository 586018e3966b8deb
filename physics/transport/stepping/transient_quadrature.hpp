#pragma once

#include "physics/transport/options.hpp"

namespace quintet::transport {

/// The default quadrature of a transient: the `usual` set, made finer until it resolves the
/// smallest source or its angular flux takes 512 MB. If the run `may_trace` its sources, the set
/// stops at a moderate size in 3D, and smaller sources are left to FirstFlights.
[[nodiscard]] QuadratureOptions transient_quadrature(const Model& model, QuadratureOptions usual,
                                                     bool may_trace);

}  // namespace quintet::transport
