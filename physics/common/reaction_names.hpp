#pragma once

#include <string>
#include <vector>

namespace quintet {

/// A reaction that a tally's `score` can name.
struct ReactionName {
  std::string name;
  int mt = 0;  ///< its number in ENDF-102, appendix B
};

[[nodiscard]] const std::vector<ReactionName>& reaction_names();

}  // namespace quintet
