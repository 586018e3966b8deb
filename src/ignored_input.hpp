#pragma once

#include "src/problem.hpp"

// Warnings of the sections and overrides that a run does not read.

namespace quintet {

/// Warns of each shared section, such as `materials`, that only other packages read, and of each
/// override in another package's section, or in a material or part that nothing names. `written` is
/// the unchecked deck.
void warn_of_ignored_input(Problem& problem, const deck::Node& written, const Catalogue& catalogue);

}  // namespace quintet
