#pragma once

#include "physics/common/package.hpp"
#include "physics/transport/options.hpp"

namespace quintet::transport {

/// Multigroup discrete-ordinates transport.
[[nodiscard]] PackageType package_type();

/// For a coupling, which makes the model and changes the options. The model must outlive the plan.
[[nodiscard]] Plan plan_with(const Model& model, const Options& options);

}  // namespace quintet::transport
