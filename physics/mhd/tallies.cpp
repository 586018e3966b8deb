#include "physics/mhd/tallies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/formula.hpp"
#include "physics/mhd/measure.hpp"

namespace quintet::mhd {
namespace {

/// A tally of more points than this is left out of the history.
constexpr std::size_t most_columns = 64;

std::string checkpoint_key(std::size_t score) {
  return fmt::format("mhd.tally_{}", score);
}

/// Adds to each time bin its part of the trapezium from `before` to `after`.
void add_interval(const std::vector<double>& edges, double start, double end, double before,
                  double after, double* integrals) {
  const auto first =
      std::max(std::ranges::upper_bound(edges, start) - edges.begin() - 1, std::ptrdiff_t{0});
  for (auto bin = first; bin + 1 < std::ssize(edges) && edges[bin] < end; ++bin) {
    const double from = std::max(start, edges[bin]);
    const double to = std::min(end, edges[bin + 1]);
    integrals[bin] +=
        (to - from) * std::lerp(before, after, (0.5 * (from + to) - start) / (end - start));
  }
}

}  // namespace

Tallies::Tallies(const Options& options, const Model& model) : options_(options), model_(model) {
  std::vector<Expression> formulas;
  for (const Tally& tally : model.tallies) {
    for (const auto& [name, formula] : tally.formulas) {
      formulas.push_back(bind_formula(*formula, options.input_names));
      scores_.push_back({&tally, name, formula, std::vector<double>(tally.place_bins),
                         std::vector<double>(tally.size())});
    }
  }
  formulas_ = {"mhd::tallies", formulas};
}

void Tallies::measure(const Flow& flow, double time, double dt) {
  Probe probe{formulas_, 0, options_.gas, time, options_.seed};
  for (Score& score : scores_) {
    const Tally& tally = *score.tally;
    std::vector<double> values;
    if (tally.place == TallyPlace::points) {
      values = sample(probe, flow, tally.points);
    } else {
      const auto [integral, volume] = integrate(probe, flow, tally.shape);
      values = {tally.average && volume > 0 ? integral / volume : integral};
    }
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      score.formula->fail(
          fmt::format("is not finite at t = {:g}; look for a division by zero or a "
                      "function outside its domain",
                      time));
    }
    for (std::size_t place = 0; place < values.size() && dt > 0; ++place) {
      add_interval(tally.time_edges, time - dt, time, score.values[place], values[place],
                   &score.integrals[place * tally.time_bins()]);
    }
    score.values = std::move(values);
    ++probe.number;
  }
}

std::vector<std::string> Tallies::column_names() const {
  std::vector<std::string> names;
  for (const Score& score : scores_) {
    const std::size_t count = score.values.size();
    for (std::size_t place = 0; place < count && count <= most_columns; ++place) {
      names.push_back(fmt::format("{}.{}{}", score.tally->name, score.name,
                                  count > 1 ? fmt::format("[{}]", place) : ""));
    }
  }
  return names;
}

std::vector<double> Tallies::column_values() const {
  std::vector<double> values;
  for (const Score& score : scores_) {
    if (score.values.size() > most_columns) continue;
    values.insert(values.end(), score.values.begin(), score.values.end());
  }
  return values;
}

std::vector<TallyResult> Tallies::results(double time) const {
  std::vector<TallyResult> results;
  for (const Score& score : scores_) {
    const std::vector<double>& edges = score.tally->time_edges;
    TallyResult& result =
        results.emplace_back(blank_result(model_, *score.tally, score.name, "", ""));
    for (std::size_t i = 0; i < result.mean.size(); ++i) {
      if (edges.empty()) {
        result.mean[i] = score.values[i];
        continue;
      }
      const std::size_t bin = i % (edges.size() - 1);
      const double covered = std::min(time, edges[bin + 1]) - edges[bin];
      result.mean[i] = covered > 0 ? score.integrals[i] / covered : 0;
    }
  }
  return results;
}

void Tallies::save(CheckpointWriter& checkpoint) const {
  for (std::size_t i = 0; i < scores_.size(); ++i)
    checkpoint.write_list(checkpoint_key(i), scores_[i].integrals);
}

void Tallies::restore(const CheckpointReader& checkpoint) {
  for (std::size_t i = 0; i < scores_.size(); ++i)
    scores_[i].integrals = checkpoint.read_list(checkpoint_key(i));
}

}  // namespace quintet::mhd
