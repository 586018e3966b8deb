#pragma once

#include <span>
#include <string>
#include <vector>

#include "physics/common/tally_result.hpp"

namespace quintet {

/// The first of the results that have only a few values, as lines for the terminal.
[[nodiscard]] std::vector<std::string> tally_lines(std::span<const TallyResult> results);

}  // namespace quintet
