#pragma once

#include <string>

#include "core/communicator.hpp"
#include "core/error.hpp"

namespace quintet {

/// Collective. If any rank has a `complaint` about its part of the input, all throw the InputError
/// of the lowest such rank, which lets a run in progress write its outputs.
inline void refuse_together(const Communicator& ranks, const Location& where,
                            std::string complaint) {
  const int mine = complaint.empty() ? ranks.size() : ranks.rank();
  const auto first = static_cast<int>(ranks.min(mine));
  if (first == ranks.size()) return;
  ranks.broadcast(complaint, first);
  throw InputError(where, complaint);
}

}  // namespace quintet
