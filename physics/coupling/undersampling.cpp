#include "physics/coupling/undersampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/grid_axes.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/common/open_faces.hpp"
#include "physics/coupling/adjoint_model.hpp"
#include "physics/coupling/forward_weights.hpp"

namespace quintet::coupling {
namespace {

/// A bin is undersampled if one particle could move it by more than so many of its sigmas.
constexpr double max_sigmas_of_one_particle = 2;

/// The score of a result. In groups, a tallied ENDF reaction is known only if it is fission (MT 18)
/// or a form of absorption (MT 27, 101 and 102); for any other this returns nothing.
std::optional<Score> score_of(const TallyResult& result) {
  const std::vector<std::string> names = score_names();
  const auto named = std::ranges::find(names, result.score);
  if (named - names.begin() <= static_cast<int>(Score::leakage))
    return static_cast<Score>(named - names.begin());
  if (result.score == "dose") return Score::response;
  if (result.score == "mt18") return Score::fission;
  if (result.score == "mt27" || result.score == "mt101" || result.score == "mt102" ||
      result.score == "(n,gamma)")
    return Score::absorption;
  return std::nullopt;
}

bool group_scores_in(const Model& model, const Tally& tally, bool is_collapsed, int group,
                     int bin) {
  if (!is_collapsed || !tally.by_energy) return tally.energy_bin_of_group[group] == bin;
  return model.group_edges[group] > tally.energy_edges[bin] &&
         model.group_edges[group + 1] < tally.energy_edges[bin + 1];
}

/// Keeps the cells through which a particle can leave their bin.
std::vector<TallyWeight> at_surfaces(const Model& model, std::vector<TallyWeight> parts) {
  const IndexBox all = model.grid.all();
  std::set<std::pair<int, std::int64_t>> held;
  for (const TallyWeight& part : parts) held.emplace(part.bin, part.cell);
  std::erase_if(parts, [&](const TallyWeight& part) {
    for (int face = 0; face < 6; ++face) {
      Index3 beside = all.cell(part.cell);
      beside[face / 2] += face % 2 == 0 ? -1 : 1;
      const bool is_open = is_open_face(model.boundaries[face / 2][face % 2]);
      if (all.contains(beside) ? !held.contains({part.bin, all.number(beside)})
                               : is_open && model.grid.active[face / 2])
        return false;
    }
    return true;
  });
  return parts;
}

/// What a particle of unit weight scores as it crosses a cell, or flies one mean free path in it.
double score_of_crossing(const Model& model, const Tally& tally, Score score,
                         const TallyWeight& part, int group) {
  if (score == Score::leakage) return 1;
  const Index3 cell = model.grid.all().cell(part.cell);
  const Material& material = model.materials[part.material];
  double width = unbounded;
  for (const int axis : active_axes(model.grid))
    width = std::min(width, model.grid.width(axis, cell[axis]));
  const double total = material.total[group];
  double path = total * width > 1 ? 1 / total : width;
  // A point detector scores only the particles that collide.
  if (tally.place == TallyPlace::points) path *= std::min(total * width, 1.0);
  return path * part.volume / model.grid.volume(cell) *
         std::abs(tally.factor(score, material, group));
}

/// By place and energy bin, the most that one particle at its target weight would score.
std::vector<double> heaviest_scores(const Model& model, const Tally& tally, Score score,
                                    const mc::ImportanceMap& weights) {
  std::vector<TallyWeight> parts = bin_volumes(model, tally);
  std::vector<double> volumes(tally.place_bins);
  for (const TallyWeight& part : parts) volumes[part.bin] += part.volume;
  if (score == Score::leakage) parts = at_surfaces(model, std::move(parts));
  std::vector<double> heaviest(std::size_t{1} * tally.place_bins * tally.energy_bins);
  for (const TallyWeight& part : parts) {
    const std::int64_t cell = flat_cell_index(model.grid, model.grid.all().cell(part.cell));
    for (int group = 0; group < model.groups; ++group) {
      const double value = weights.values[cell * weights.bins + weights.group_of(group)] *
                           score_of_crossing(model, tally, score, part, group) /
                           (tally.average ? volumes[part.bin] : 1);
      for (int bin = 0; bin < tally.energy_bins; ++bin) {
        double& most = heaviest[std::size_t{1} * part.bin * tally.energy_bins + bin];
        if (group_scores_in(model, tally, !weights.energy_edges.empty(), group, bin))
          most = std::max(most, value);
      }
    }
  }
  return heaviest;
}

/// Widens the sigmas that are small beside `scale` times `heaviest`, and returns their bins. A bin
/// that has not scored is left alone, since Monte Carlo reports it.
std::vector<std::int64_t> widen(const std::vector<double>& heaviest, double scale,
                                TallyResult& result) {
  std::vector<std::int64_t> widened;
  const std::int64_t times = std::ssize(result.sigma) / std::ssize(heaviest);
  for (std::int64_t bin = 0; bin < std::ssize(heaviest); ++bin) {
    const auto sigmas = std::span(result.sigma).subspan(bin * times, times);
    const double one = scale * heaviest[bin];
    if (!(one > max_sigmas_of_one_particle * std::reduce(sigmas.begin(), sigmas.end()))) continue;
    for (std::int64_t i = bin * times; i < (bin + 1) * times; ++i) {
      if (result.mean[i] == 0) continue;
      result.sigma[i] = std::hypot(result.sigma[i], one);
      widened.push_back(i);
    }
  }
  return widened;
}

}  // namespace

void widen_undersampled_sigmas(const CadisInputs& inputs, const Model& model,
                               const mc::ImportanceMap& weights, Results& results, Log& log) {
  constexpr std::size_t max_listed = 1000;  // bins of one score, in the summary
  const auto target = std::ranges::find(results.tallies, inputs.target->name, &TallyResult::tally);
  for (TallyResult& result : results.tallies) {
    const std::optional<Score> score = score_of(result);
    if (!score || result.sigma.empty() || &result == &*target || model.grid.dimensions() == 0)
      continue;
    const Tally tally = tally_in_groups(
        *std::ranges::find(inputs.mc_input->model.tallies, result.tally, &Tally::name),
        inputs.edges);
    if (tally.filters) continue;
    const double scale =
        results.values["source_rate"].get<double>() / results.values["histories"].get<double>();
    std::vector<std::int64_t> bins =
        widen(heaviest_scores(model, tally, *score, weights), scale, result);
    if (bins.empty()) continue;
    // Poorly sampled bins are usual in a spectrum or on a mesh, so there they only get a note.
    log.add({.is_warning = tally.size() == tally.place_bins && tally.place != TallyPlace::mesh,
             .text = fmt::format(
                 "the weight windows for '{}' let too few particles reach {} of the {} bin(s) of "
                 "'{}' ({}), which may be far too low, so sigma there allows for one that was "
                 "missed; make it the first score of coupling.tally in another run",
                 inputs.target->name, bins.size(), tally.size(), result.tally, result.score),
             .is_lasting = false});
    bins.resize(std::min(bins.size(), max_listed));
    results.values["undersampled_bins"][result.tally][result.score] = bins;
  }
}

}  // namespace quintet::coupling
