#pragma once

#include "physics/common/package.hpp"

namespace quintet::mhd {

/// Ideal magnetohydrodynamics and gas dynamics on blocks with adaptive refinement.
[[nodiscard]] PackageType package_type();

}  // namespace quintet::mhd
