#pragma once

#include "physics/transport/options.hpp"

namespace quintet::transport {

/// The default quadrature of a transient. Rays cannot follow a source in time, so the `usual` set
/// is made finer until it resolves the smallest source, or its angular flux takes 512 MB.
/// If the run `may_trace` its sources, those too small for a set of moderate size are left to rays.
[[nodiscard]] QuadratureOptions transient_quadrature(const Model& model, QuadratureOptions usual,
                                                     bool may_trace);

}  // namespace quintet::transport
