#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/checkpoint.hpp"
#include "physics/common/tally_result.hpp"

namespace quintet {

/// One formula of one tally, which a package measures after every step.
class TallySeries {
 public:
  /// The tally and the formula must outlive the series.
  TallySeries(const Tally& tally, std::string name, const deck::Value& formula);

  [[nodiscard]] const Tally& tally() const { return *tally_; }

  /// Takes the values at `time`, by place and energy. If `dt` is not zero, the interval since the
  /// last call is added to the time bins. Throws InputError if one is not finite.
  void record(std::vector<double> values, double time, double dt);

  /// The columns that it adds to the history, which are none if it has many, and their last values.
  [[nodiscard]] std::vector<std::string> column_names() const;
  void append_columns(std::vector<double>& row) const;

  /// The last values or, with time bins, the mean over the part of each up to `time`.
  [[nodiscard]] TallyResult result(const Model& model, double time,
                                   const std::string& time_unit) const;

  void save(const std::string& key, CheckpointWriter& checkpoint) const;
  /// record() must follow, with no interval.
  void restore(const std::string& key, const CheckpointReader& checkpoint);

 private:
  const Tally* tally_;
  std::string name_;
  const deck::Value* formula_;
  std::vector<double> values_;
  std::vector<double> integrals_;  ///< by value and time bin
};

/// Calls `visit(bin, from, to)` with the part of [start, end] that lies in each bin of `edges`.
template <class Visit>
void for_each_overlap(const std::vector<double>& edges, double start, double end,
                      const Visit& visit) {
  const auto first =
      std::max(std::ranges::upper_bound(edges, start) - edges.begin() - 1, std::ptrdiff_t{0});
  for (auto bin = first; bin + 1 < std::ssize(edges) && edges[bin] < end; ++bin) {
    visit(bin, std::max(start, edges[bin]), std::min(end, edges[bin + 1]));
  }
}

}  // namespace quintet
