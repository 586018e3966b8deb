#pragma once

#include <string>

#include "core/communicator.hpp"

namespace quintet {

/// Collective. The text of the lowest rank that has one, or else none.
[[nodiscard]] inline std::string first_text(std::string text, const Communicator& ranks) {
  const auto first = static_cast<int>(ranks.min(text.empty() ? ranks.size() : ranks.rank()));
  if (first < ranks.size()) ranks.broadcast(text, first);
  return text;
}

}  // namespace quintet
