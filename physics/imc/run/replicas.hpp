#pragma once

#include "physics/imc/run/run.hpp"

namespace quintet::imc {

/// Collective. Makes Options::replicas runs that differ only in their photons' random streams, and
/// advances them side by side. The tallies are their means, with the standard deviations of those.
/// All other output is that of the first.
[[nodiscard]] std::unique_ptr<Package> make_replicas(const RunContext& run_context,
                                                     const std::shared_ptr<const Inputs>& inputs);

}  // namespace quintet::imc
