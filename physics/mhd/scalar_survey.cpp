#include "physics/mhd/scalar_survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "physics/mhd/inflow_scalars.hpp"

namespace quintet::mhd {
namespace {

/// Sums that differ by less than this fraction of their terms count as the same.
constexpr double sum_tolerance = 1e-13;
/// The same for fractions that have been rounded, as in a table.
constexpr double rounded_sum_tolerance = 1e-3;

/// Appends the scalars, per mass, of the cells of a box.
void append_scalars(const std::vector<double>& values, const BoxIndexer& indexer,
                    const IndexBox& box, const Gas& gas, std::vector<double>& cells) {
  for (std::int64_t i = 0; i < box.size(); ++i) {
    const Index3 cell = box.cell(i);
    for (int v = gas.first_scalar(); v < gas.variables(); ++v)
      cells.push_back(values[indexer.at(v, cell)] / values[indexer.at(variable::density, cell)]);
  }
}

}  // namespace

ScalarSurvey::ScalarSurvey(const Options& options) : options_(options) {
  limits_.count = options.gas.scalars;
  limits_.low.fill(std::numeric_limits<double>::max());
  limits_.high.fill(std::numeric_limits<double>::lowest());
  for (const std::optional<GasExpressions>& inflow : options.inflow) {
    for (int i = 0; inflow && i < limits_.count; ++i)
      inflow_varies_ |= inflow->values[GasExpressions::first_scalar + i].depends_on(Variable::t);
  }
}

void ScalarSurvey::add_state(const BlockMesh& mesh, const Array1<double>& state) {
  if (limits_.count == 0) return;
  const std::vector<double> values = to_host(state);
  const BlockLayout layout = mesh.layout(options_.gas.variables());
  std::vector<double> cells;
  for (int block = 0; block < mesh.block_count(); ++block)
    append_scalars(values, layout.indexer(block), {{}, mesh.cells()}, options_.gas, cells);
  add(cells, mesh.ranks());
}

void ScalarSurvey::add_inflow(const BlockMesh& mesh, const FaceGhosts& ghosts, bool is_new) {
  const auto exists = [](const auto& inflow) { return inflow.has_value(); };
  if (limits_.count == 0 || !(is_new || inflow_varies_)) return;
  if (std::ranges::none_of(options_.inflow, exists)) return;
  add(inflow_scalars(options_, ghosts), mesh.ranks());
}

void ScalarSurvey::add(std::span<const double> cells, const Communicator& ranks) {
  const int count = limits_.count;
  for (int i = 0; i < count; ++i) {
    for (std::size_t at = i; at < cells.size(); at += count) {
      limits_.low[i] = std::min(limits_.low[i], cells[at]);
      limits_.high[i] = std::max(limits_.high[i], cells[at]);
    }
    limits_.low[i] = ranks.min(limits_.low[i]);
    limits_.high[i] = ranks.max(limits_.high[i]);
  }
  // Only the lowest rank's counterexample is taken, as a single rank would find that one first.
  for (;;) {
    const std::vector<double> found = ranks.gather_all(find_counterexample(cells));
    if (found.empty()) return;
    compositions_.insert(compositions_.end(), found.begin(), found.begin() + count);
    choose_sets();
  }
}

bool ScalarSurvey::keeps_sum(const ConstantSum& sum, const double* cell) const {
  double change = 0;
  double magnitude = 0;
  for (std::uint32_t set = sum.set; set != 0; set &= set - 1) {
    const int i = std::countr_zero(set);
    change += cell[i] - compositions_[i];
    magnitude += std::abs(cell[i]) + std::abs(compositions_[i]);
  }
  return !(std::abs(change) > sum.tolerance * magnitude);
}

std::span<const double> ScalarSurvey::find_counterexample(std::span<const double> cells) const {
  for (std::size_t at = 0; at < cells.size(); at += limits_.count) {
    const auto holds = [&](const ConstantSum& sum) { return keeps_sum(sum, &cells[at]); };
    if (compositions_.empty() || !std::ranges::all_of(assumed_, holds))
      return cells.subspan(at, limits_.count);
  }
  return {};
}

/// The subsets of `among` that no counterexample refutes, the smallest first.
std::vector<std::uint32_t> ScalarSurvey::constant_sums(std::uint32_t among,
                                                       double tolerance) const {
  const std::size_t count = limits_.count;
  std::vector<std::uint32_t> sets;
  for (std::uint32_t set = among; set != 0; set = (set - 1) & among) {
    std::size_t at = count;
    while (at < compositions_.size() && keeps_sum({set, tolerance}, &compositions_[at]))
      at += count;
    if (at == compositions_.size()) sets.push_back(set);
  }
  std::ranges::sort(sets, {}, [](std::uint32_t set) { return std::pair(std::popcount(set), set); });
  return sets;
}

void ScalarSurvey::choose_sets() {
  assumed_.clear();
  limits_.set_count = 0;
  std::uint32_t covered = 0;
  // Exact sums come first, or a trace species would be left out of its set.
  for (const double tolerance : {sum_tolerance, rounded_sum_tolerance}) {
    std::uint32_t varying = 0;
    for (int i = 0; i < limits_.count; ++i) {
      const std::uint32_t alone = 1U << static_cast<unsigned>(i);
      if ((covered & alone) != 0) continue;
      if (constant_sums(alone, tolerance).empty()) {
        varying |= alone;
      } else {
        assumed_.push_back({alone, tolerance});
      }
    }
    for (const std::uint32_t set : constant_sums(varying, tolerance)) {
      const auto is_part = [&](const ConstantSum& smaller) { return (smaller.set & ~set) == 0; };
      if ((set & ~covered) == 0 || std::ranges::any_of(assumed_, is_part)) continue;
      covered |= set;
      assumed_.push_back({set, tolerance});
      limits_.sets[limits_.set_count++] = set;
    }
  }
}

std::vector<double> ScalarSurvey::saved() const {
  std::vector<double> values(limits_.low.begin(), limits_.low.begin() + limits_.count);
  values.insert(values.end(), limits_.high.begin(), limits_.high.begin() + limits_.count);
  values.insert(values.end(), compositions_.begin(), compositions_.end());
  return values;
}

void ScalarSurvey::restore(std::span<const double> saved) {
  const std::size_t count = limits_.count;
  std::ranges::copy(saved.first(count), limits_.low.begin());
  std::ranges::copy(saved.subspan(count, count), limits_.high.begin());
  const std::span<const double> cells = saved.subspan(2 * count);
  compositions_.assign(cells.begin(), cells.end());
  choose_sets();
}

}  // namespace quintet::mhd
