#pragma once

#include "physics/common/package.hpp"

namespace quintet::mc::photon {

/// `physics: imc`
[[nodiscard]] PackageType package_type();

}  // namespace quintet::mc::photon
