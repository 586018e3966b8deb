#pragma once

#include <string>
#include <vector>

#include "physics/common/results.hpp"
#include "src/run_state.hpp"

namespace quintet {

/// The text of report.html. `history` is by column of history.csv.
[[nodiscard]] std::string report_html(const RunState& run, const Results& results,
                                      const std::vector<std::vector<double>>& history,
                                      const std::string& field_figures);

}  // namespace quintet
