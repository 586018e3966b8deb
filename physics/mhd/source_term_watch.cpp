#include "physics/mhd/source_term_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "mesh/blocks/block_reduction.hpp"

namespace quintet::mhd {
namespace {

/// Returns the largest magnitude of a formula in a batch.
struct FindLargestMagnitude {
  KOKKOS_FUNCTION double operator()(const CellBatch& cells, Batch& batch) const {
    batch.evaluate(cells.count);
    SumsAndMax<Pack, 0> found;
    for (int i = 0; i < cells.count; i += pack_width) {
      const Pack values = cells.padded_with(0, i, load(batch.result(0) + i));
      found.largest = lanes::max(lanes::abs(values), found.largest);
    }
    return BlockReduction<0>::join_lanes(found).largest;
  }
};

}  // namespace

SourceTermWatch::Term::Term(std::string name, std::span<const Expression> formulas)
    : key(std::move(name)), components(formulas), watch(formulas), evaluators(formulas.size()) {}

SourceTermWatch::SourceTermWatch(const Options& options)
    : options_(options), gravity_("mhd.gravity", options.gravity) {
  if (options.heating_cooling.empty()) return;
  const std::span<const Expression> rates = options.heating_cooling;
  rates_.reserve(2);
  rates_.emplace_back("mhd.heating", rates.first(1));
  rates_.emplace_back("mhd.cooling", rates.last(1));
}

void SourceTermWatch::sample_heating_and_cooling(const Flow& flow, double time) {
  has_sampled_rates_ = true;
  // A rate that is alone shows in whether any pressure changes.
  const auto is_absent = [](const Expression& rate) { return rate.is_constant() && rate() == 0; };
  if (std::ranges::any_of(options_.heating_cooling, is_absent)) return;
  for (Term& rate : rates_) sample(rate, flow, time);
}

void SourceTermWatch::sample(Term& term, const Flow& flow, double time) const {
  const BlockMesh& mesh = flow.mesh();
  term.watch.update([&](std::size_t component) {
    std::optional<CellFormulas>& evaluator = term.evaluators[component];
    if (!evaluator)
      evaluator.emplace("mhd::watch_source", term.components.subspan(component, 1), options_);
    return mesh.ranks().any(
        evaluator->for_each_batch(flow, all_blocks(mesh), time, FindLargestMagnitude{}) > 0);
  });
  if (term.watch.is_idle()) return;
  for (std::optional<CellFormulas>& evaluator : term.evaluators) evaluator.reset();
}

std::vector<IdleInput> SourceTermWatch::findings(bool has_changed_pressure) const {
  std::vector<IdleInput> found;
  if (gravity_.watch.is_idle())
    found.push_back(FormulaWatch::finding(options_.gravity_location, gravity_.key));
  const Location& where = options_.heating_cooling_location;
  for (const Term& rate : rates_) {
    if (!has_sampled_rates_ || rate.components.front().is_constant()) continue;
    if (!has_changed_pressure) {
      found.push_back(
          {rate.key, fmt::format("{}: mhd.heating and mhd.cooling changed no cell during the run; "
                                 "check the formula's conditions and units, in which "
                                 "`temperature` is pressure over density",
                                 where.text())});
    } else if (rate.watch.is_idle()) {
      found.push_back(FormulaWatch::finding(where, rate.key));
    }
  }
  return found;
}

}  // namespace quintet::mhd
