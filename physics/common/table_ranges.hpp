#pragma once

#include <string>
#include <vector>

#include "io/deck/value.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// Warns of each table that a deck calls with a function of position and time which, over the whole
/// mesh and run, misses the table's points or covers a tiny part of them. A unit is then likely to
/// be missing.
[[nodiscard]] std::vector<std::string> table_range_warnings(const deck::Value& deck,
                                                            const Model& model);

}  // namespace quintet
