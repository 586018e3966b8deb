#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "physics/common/continuation.hpp"
#include "src/problem.hpp"

// The record of what restarts have changed in a run's deck, as the checkpoints, the summary and the
// screen give it.

namespace quintet {

/// A list of {step, time, key, old, new}. A key that was absent has the value null.
[[nodiscard]] nlohmann::ordered_json changes_json(const std::vector<DeckChange>& changes);
/// Reads the text of changes_json().
[[nodiscard]] std::vector<DeckChange> parse_changes(const std::string& text);

/// One line for each change, such as "Changed after step 6, at t = 2: time.cfl from 0.4 to 0.2".
[[nodiscard]] std::vector<std::string> change_lines(const Problem& problem,
                                                    const std::vector<DeckChange>& changes);

}  // namespace quintet
