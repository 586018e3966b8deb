#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/deck/key_path.hpp"
#include "io/deck/value.hpp"

namespace quintet {

/// A key of the deck whose value a restart has changed.
struct DeckChange {
  std::int64_t step = 0;  ///< the steps that were taken before the change
  double time = 0;
  std::string key;                    ///< its path, such as "time.cfl"
  std::optional<std::string> before;  ///< as YAML; empty if the key was absent
  std::optional<std::string> after;
};

/// How the deck of a restarted run differs from those of its earlier parts. Only keys that the
/// schema marks as changeable can differ.
struct Continuation {
  std::vector<DeckChange> changes;  ///< of all restarts, the oldest first
  std::size_t first_new = 0;        ///< the index of the first that the present restart makes
  deck::Value earlier_deck;         ///< the checked deck of the checkpoint
  /// The names of the tallies whose sums the package has in the checkpoint, in order.
  std::vector<std::string> earlier_tallies;

  [[nodiscard]] bool is_restart() const { return earlier_deck.is_map(); }
  [[nodiscard]] std::span<const DeckChange> new_changes() const {
    return std::span(changes).subspan(first_new);
  }
  /// Whether the present restart changes the key at `path`, or one below it.
  [[nodiscard]] bool has_changed(const std::string& path) const {
    return std::ranges::any_of(
        new_changes(), [&](const DeckChange& change) { return lies_within(change.key, path); });
  }
  /// The latest change by any restart to the key at `path` or to one below it, or null.
  [[nodiscard]] const DeckChange* last_change(const std::string& path) const {
    const DeckChange* last = nullptr;
    for (const DeckChange& change : changes) {
      if (lies_within(change.key, path)) last = &change;
    }
    return last;
  }
};

/// The continuation of a run that starts from the beginning.
[[nodiscard]] inline const Continuation& no_continuation() {
  static const Continuation none;
  return none;
}

}  // namespace quintet
