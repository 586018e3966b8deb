#pragma once

#include "physics/common/package.hpp"

namespace quintet::transport {

/// Multigroup discrete-ordinates transport.
[[nodiscard]] PackageType package_type();

}  // namespace quintet::transport
