#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace quintet {

/// Collects the notes and warnings of a run for the screen, the summary and the report. A message
/// that is repeated is kept once. Only the root rank's messages are shown and written.
class Log {
 public:
  struct Entry {
    bool is_warning = false;
    std::string text;
    bool is_lasting = true;  ///< whether a checkpoint carries it into a restarted run
  };

  /// `show` is called with each new entry.
  explicit Log(std::function<void(const Entry&)> show = {}) : show_(std::move(show)) {}

  /// Records a decision that the solver made, such as a change of method.
  void note(std::string text) { add({false, std::move(text)}); }
  /// Records a reason to doubt the answer.
  void warn(std::string text) { add({true, std::move(text)}); }
  /// Records a warning about this launch alone, whose cause a restart may mend.
  void warn_for_now(std::string text) { add({true, std::move(text), /*is_lasting=*/false}); }
  void add(Entry entry) {
    if (std::ranges::count(entries_, entry.text, &Entry::text) > 0) return;
    if (show_) show_(entry);
    entries_.push_back(std::move(entry));
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::function<void(const Entry&)> show_;
  std::vector<Entry> entries_;
};

}  // namespace quintet
