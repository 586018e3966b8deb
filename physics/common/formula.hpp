#pragma once

#include <string>
#include <vector>

#include "io/deck/value.hpp"

namespace quintet {

/// A formula of the deck, ready to be given the values of `names` in that order. Throws InputError
/// if it uses any other name, or one that `define` has taken for something else.
[[nodiscard]] Expression bind_formula(const deck::Value& formula,
                                      const std::vector<std::string>& names);

}  // namespace quintet
