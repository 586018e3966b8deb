#pragma once

#include <vector>

#include "physics/common/coupling.hpp"

namespace quintet {

/// The whole program, for the packages and couplings that it is given. Returns the exit status.
[[nodiscard]] int run_application(int argc, char** argv, const Catalogue& catalogue);

}  // namespace quintet
