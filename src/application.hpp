#pragma once

#include <vector>

#include "physics/common/package.hpp"

namespace quintet {

/// The whole program, for a list of packages. Returns the exit status.
[[nodiscard]] int run_application(int argc, char** argv, const std::vector<PackageType>& packages);

}  // namespace quintet
