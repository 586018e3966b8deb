#include "physics/mhd/tallies.hpp"

#include <fmt/format.h>

#include <utility>

#include "physics/common/formula.hpp"
#include "physics/common/tally_restart.hpp"
#include "physics/mhd/tally_kernels.hpp"

namespace quintet::mhd {
namespace {

std::string checkpoint_key(std::size_t score) {
  return fmt::format("mhd.tally_{}", score);
}

}  // namespace

Tallies::Tallies(const Options& options, const Model& model) : options_(options), model_(model) {
  std::vector<Expression> formulas;
  for (const Tally& tally : model.tallies) {
    for (const auto& [name, formula] : tally.formulas) {
      formulas.push_back(formula->field().bound_to(names_of_inputs(options.inputs)));
      integrands_.emplace_back("mhd::integrand", std::span(formulas).last(1), options);
      scores_.emplace_back(tally, name, *formula);
    }
  }
  formulas_ = {"mhd::tallies", formulas};
}

void Tallies::evaluate(Flow& flow, double time, double dt) {
  TallyFormula formula{formulas_, 0, options_.gas, time, options_.seed};
  for (TallySeries& score : scores_) {
    const Tally& tally = score.tally();
    std::vector<double> values;
    if (tally.place == TallyPlace::points) {
      values = sample(formula, flow, tally.points);
    } else {
      const auto [integral, volume] =
          integrate(integrands_[formula.number], flow, time, tally.shape);
      values = {tally.average && volume > 0 ? integral / volume : integral};
    }
    score.record(std::move(values), time, dt);
    ++formula.number;
  }
}

std::vector<std::string> Tallies::column_names() const {
  std::vector<std::string> names;
  for (const TallySeries& score : scores_) {
    for (std::string& name : score.column_names()) names.push_back(std::move(name));
  }
  return names;
}

std::vector<double> Tallies::column_values() const {
  std::vector<double> values;
  for (const TallySeries& score : scores_) score.append_columns(values);
  return values;
}

std::vector<TallyResult> Tallies::results(double time) const {
  std::vector<TallyResult> results;
  results.reserve(scores_.size());
  for (const TallySeries& score : scores_) results.push_back(score.result(model_, time, ""));
  return results;
}

void Tallies::save(CheckpointWriter& checkpoint) const {
  for (std::size_t i = 0; i < scores_.size(); ++i) scores_[i].save(checkpoint_key(i), checkpoint);
}

void Tallies::restore(const CheckpointReader& checkpoint, const Continuation& continuation) {
  // The checkpoint numbers the scores of all its tallies in one sequence.
  std::vector<std::size_t> first_saved{0};
  for (const std::string& name : continuation.earlier_tallies)
    first_saved.push_back(first_saved.back() +
                          continuation.earlier_deck["tallies"][name]["score"].size());
  std::size_t first = 0;
  for (const Tally& tally : model_.tallies) {
    if (const std::optional<std::size_t> position = saved_position(tally, continuation)) {
      for (std::size_t i = 0; i < tally.formulas.size(); ++i)
        scores_[first + i].restore(checkpoint_key(first_saved[*position] + i), checkpoint);
    }
    first += tally.formulas.size();
  }
}

}  // namespace quintet::mhd
