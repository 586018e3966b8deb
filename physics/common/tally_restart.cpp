#include "physics/common/tally_restart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "physics/common/read/sections.hpp"

namespace quintet {
namespace {

/// Sets to NaN the time bins that open before `start`, and returns how many there are.
std::size_t withhold_bins_before(double start, TallyResult& result) {
  if (result.axes.empty() || result.axes.back().name != "time") return 0;
  const TallyAxis& axis = result.axes.back();
  // The margin allows for the rounding of a clock that has landed on an edge.
  const auto opened = std::ranges::lower_bound(axis.edges, start * (1 - 1e-9)) - axis.edges.begin();
  const std::size_t unseen = std::min(static_cast<std::size_t>(opened), axis.size());
  for (std::vector<double>* values : {&result.mean, &result.sigma}) {
    for (std::size_t i = 0; i < values->size(); ++i) {
      if (i % axis.size() < unseen) (*values)[i] = std::numeric_limits<double>::quiet_NaN();
    }
  }
  return unseen;
}

}  // namespace

std::int64_t total_size(std::span<const SumRange> ranges) {
  std::int64_t size = 0;
  for (const SumRange& range : ranges) size += range.size;
  return size;
}

std::string tally_key(const std::string& name) {
  return "tallies." + name;
}

std::optional<std::size_t> saved_position(const Tally& tally, const Continuation& continuation) {
  const std::vector<std::string>& names = continuation.earlier_tallies;
  const auto found = std::ranges::find(names, tally.name);
  if (found == names.end() || continuation.has_changed(tally_key(tally.name))) return std::nullopt;
  return static_cast<std::size_t>(found - names.begin());
}

std::vector<Tally> earlier_tallies(const Model& model, const Continuation& continuation) {
  if (!continuation.has_changed("tallies")) return model.tallies;
  Model earlier = model;
  earlier.tallies.clear();
  read::tallies(continuation.earlier_deck, /*has_filters=*/true, earlier);
  return std::move(earlier.tallies);
}

std::vector<double> carry_sums(std::span<const double> saved, std::int64_t rows,
                               const SumLayouts& layouts, const Continuation& continuation,
                               double fresh) {
  const std::span<const SumRange> earlier = layouts.earlier;
  const std::int64_t saved_width = total_size(earlier);
  if (std::ssize(saved) != rows * saved_width)
    throw InputError("the checkpoint's tallies do not match its own deck; start a new run");
  const std::int64_t width = total_size(layouts.present);
  std::vector<double> sums(static_cast<std::size_t>(rows * width), fresh);
  std::int64_t to = 0;
  for (const SumRange& range : layouts.present) {
    const auto found = std::ranges::find(earlier, range.key, &SumRange::key);
    if (found != earlier.end() && found->size == range.size &&
        !continuation.has_changed(range.key)) {
      const std::int64_t from =
          total_size(earlier.first(static_cast<std::size_t>(found - earlier.begin())));
      for (std::int64_t row = 0; row < rows; ++row) {
        std::copy_n(saved.begin() + row * saved_width + from, range.size,
                    sums.begin() + row * width + to);
      }
    }
    to += range.size;
  }
  return sums;
}

void mark_late_tallies(std::span<TallyResult> results, const Continuation& continuation, Log& log) {
  for (TallyResult& result : results) {
    const DeckChange* change = continuation.last_change(tally_key(result.tally));
    if (change == nullptr) continue;
    result.scored_from = change->time;
    const std::size_t unseen = withhold_bins_before(change->time, result);
    log.note(fmt::format(
        "the tally '{}' is scored only from the restart after step {}, at t = {:g}{}", result.tally,
        change->step, change->time,
        unseen > 0 ? fmt::format(", so its first {} time bin(s) have no value", unseen) : ""));
  }
}

}  // namespace quintet
