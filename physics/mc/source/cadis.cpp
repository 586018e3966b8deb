#include "physics/mc/source/cadis.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace quintet::mc {
namespace {

/// The cap on the target weight, which applies where the importance is next to zero. The few
/// particles that live there cost little, and keep every other tally's variance finite. The target
/// weight is the mean importance of the source divided by a particle's own, where importance is the
/// adjoint flux that the ImportanceMap (the "map") holds.
constexpr double max_target_weight = 30;
/// If there would be more source bins than this, each spans several cells of the map.
constexpr double max_source_bins = 5e5;

/// The discrete energies of a line spectrum that lie in [low, high), in eV, with their weights.
Spectrum lines_between(const Spectrum& whole, double low, double high) {
  Spectrum part;
  for (std::size_t i = 0; i < whole.values.size(); ++i) {
    if (whole.values[i] < low || whole.values[i] >= high) continue;
    part.values.push_back(whole.values[i]);
    part.weights.push_back(whole.weights[i]);
  }
  return part;
}

/// The part of a histogram or piecewise-linear spectrum between two energies. It is exact.
Spectrum table_between(const Spectrum& whole, double low, double high) {
  const std::vector<double>& energies = whole.values;
  Spectrum part{.kind = whole.kind};
  for (std::size_t i = 0; i + 1 < energies.size(); ++i) {
    const double from = std::max(energies[i], low);
    const double to = std::min(energies[i + 1], high);
    if (to <= from) continue;
    const double width = energies[i + 1] - energies[i];
    const auto density = [&](double energy) {
      return std::lerp(whole.weights[i], whole.weights[i + 1], (energy - energies[i]) / width);
    };
    const bool is_linear = whole.kind == Spectrum::Kind::linear;
    if (part.values.empty()) {
      part.values.push_back(from);
      if (is_linear) part.weights.push_back(density(from));
    }
    part.values.push_back(to);
    part.weights.push_back(is_linear ? density(to) : whole.weights[i] * (to - from) / width);
  }
  return part;
}

/// The part of a Watt spectrum between two energies, as a piecewise-linear one whose points are
/// evenly spaced in speed. It is right to 1e-4 or better.
Spectrum watt_between(const Spectrum& whole, double low, double high) {
  constexpr int intervals = 512;
  Spectrum part{.kind = Spectrum::Kind::linear};
  for (int i = 0; i <= intervals; ++i) {
    const double root = std::lerp(std::sqrt(low), std::sqrt(high), 1.0 * i / intervals);
    const double drift = root * std::sqrt(whole.b);
    part.values.push_back(root * root);
    // This is exp(-E / a) 2 sinh(sqrt(b E)) / sqrt(b), in a form that holds as b goes to 0.
    part.weights.push_back(std::exp(drift - root * root / whole.a) *
                           (drift > 0 ? -std::expm1(-2 * drift) / std::sqrt(whole.b) : 2 * root));
  }
  return part;
}

/// Fits a von Mises-Fisher distribution to a mean direction, by the formula of Banerjee et al.
/// (JMLR 6, 2005), and mixes in an isotropic share (docs/mc-methods.md, eq. 17). Sets `peak` to the
/// mixture's highest value divided by its mean.
AngularImportance fit_angular_importance(const Vector3& mean, double& peak) {
  constexpr double even = 0.2;  // the isotropic share
  const double length = norm(mean);
  peak = 1;
  // A mean direction of next to no length counts as isotropic. The cap on its length, below, keeps
  // the concentration finite.
  if (!(length > 1e-3 && length < unbounded)) return {};
  const double cosine = std::min(length, 0.9);
  const double concentration = cosine * (3 - cosine * cosine) / (1 - cosine * cosine);
  peak = even - (1 - even) * 2 * concentration / std::expm1(-2 * concentration);
  AngularImportance angular{.concentration = static_cast<float>(concentration),
                            .isotropic_part = static_cast<float>(even / peak)};
  for (int i = 0; i < 3; ++i)
    angular.axis[i] = static_cast<float>(concentration * mean[i] / length);
  return angular;
}

/// The cells of the map that a box overlaps.
IndexBox cells_under(const StructuredGrid& mesh, const Box& box) {
  IndexBox cells;
  for (int axis = 0; axis < 3; ++axis) {
    const int first = mesh.locate(axis, box.low[axis]);
    const int last = mesh.locate(axis, box.high[axis]);
    cells.begin[axis] = first;
    cells.end[axis] = last > first && mesh.edges[axis][last] == box.high[axis] ? last : last + 1;
  }
  return cells;
}

/// Cuts a box at every `stride` cells of the mesh along each axis, and calls `add(piece, cell)`
/// with each piece and its middle cell.
template <class Add>
void split_at_map_cells(const StructuredGrid& mesh, const Box& box, int stride, const Add& add) {
  const IndexBox cells = cells_under(mesh, box);
  IndexBox pieces;
  for (int axis = 0; axis < 3; ++axis) pieces.end[axis] = (cells.extent(axis) - 1) / stride + 1;
  for (std::int64_t number = 0; number < pieces.size(); ++number) {
    Box piece = box;
    Index3 middle{};
    for (int axis = 0; axis < 3; ++axis) {
      const int first = cells.begin[axis] + pieces.cell(number)[axis] * stride;
      const int end = std::min(first + stride, cells.end[axis]);
      if (first > cells.begin[axis]) piece.low[axis] = mesh.edges[axis][first];
      if (end < cells.end[axis]) piece.high[axis] = mesh.edges[axis][end];
      middle[axis] = (first + end) / 2;
    }
    add(piece, middle);
  }
}

}  // namespace

std::vector<SourceTerm> split_by_energy(const std::vector<SourceTerm>& source_terms,
                                        const ImportanceMap& map, double highest_energy) {
  assert(map.energy_edges.empty() || std::ssize(map.energy_edges) == map.bins + 1);
  if (map.energy_edges.empty()) return source_terms;
  std::vector<SourceTerm> parts;
  for (const SourceTerm& source_term : source_terms) {
    const Spectrum& whole = source_term.source.energy.value();
    const bool is_watt = whole.kind == Spectrum::Kind::watt;
    const double top = is_watt ? highest_energy : unbounded;
    for (int bin = 0; bin < map.bins; ++bin) {
      const double low = bin == 0 ? 0 : map.energy_edges[bin];
      const double high = bin + 1 == map.bins ? top : std::min(map.energy_edges[bin + 1], top);
      double share = (whole.cumulative_fraction(high) - whole.cumulative_fraction(low)) /
                     whole.cumulative_fraction(top);
      SourceTerm part = source_term;
      if (whole.kind == Spectrum::Kind::lines) {
        part.source.energy = lines_between(whole, low, high);
        share = total_of(part.source.energy->weights) / total_of(whole.weights);
      } else if (share > 0) {
        part.source.energy = (is_watt ? watt_between : table_between)(whole, low, high);
      }
      if (!(share > 1e-14)) continue;
      part.source.strength[0] = source_term.source.strength[0].times(share);
      part.energy_bin = bin;
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

BiasedSource apply_cadis(const std::vector<SourceBin>& source_bins,
                         const std::vector<double>& shares,
                         const std::vector<SourceTerm>& source_terms, const ImportanceMap& map,
                         double exponent, WeightWindowOptions windows) {
  assert(shares.size() == source_bins.size());
  assert(std::ssize(map.values) == map.mesh.all().size() * map.bins);
  assert(map.directions.size() == 3 * map.values.size());
  double count = 0;
  for (const SourceBin& source_bin : source_bins)
    count += static_cast<double>(cells_under(map.mesh, source_bin.box).size());
  const auto stride = static_cast<int>(
      std::ceil(std::pow(count / max_source_bins, 1.0 / std::max(map.mesh.dimensions(), 1))));

  // `best` is the importance in the best direction, by cell and energy bin.
  std::vector<double> best(map.values.size());
  for (std::size_t i = 0; i < best.size(); ++i) {
    const double* mean = &map.directions[3 * i];
    windows.angular_importances.push_back(
        fit_angular_importance({mean[0], mean[1], mean[2]}, best[i]));
    best[i] *= map.values[i];
  }

  BiasedSource result;
  std::vector<double> importances;
  // `mean` becomes the mean importance of the unbiased source.
  double mean = 0;
  for (std::size_t i = 0; i < source_bins.size(); ++i) {
    const SourceBin& source_bin = source_bins[i];
    // One of the two terms is always zero: the first with groups, the second with continuous
    // energy.
    const int bin = source_terms[source_bin.device_source].energy_bin + source_bin.group;
    split_at_map_cells(map.mesh, source_bin.box, stride, [&](const Box& box, const Index3& cell) {
      // A piece may hold none of the source, so a point that misses it is given no weight.
      SourceBin& piece = result.source_bins.emplace_back(source_bin);
      piece.box = box;
      piece.has_exact_volume = false;
      const double share =
          shares[i] * VolumeCalculator::size(box) / VolumeCalculator::size(source_bin.box);
      result.probabilities.push_back(share / source_bin.fill);
      importances.push_back(best[std::int64_t{flat_cell_index(map.mesh, cell)} * map.bins + bin]);
      mean += share * importances.back();
    });
  }
  if (!(mean > 0)) {
    throw SolveError(
        "by the adjoint solve, no particle from the sources can reach the tally; check that its "
        "response is not zero, and refine the mesh");
  }

  // The target weight. Each bin's probability is divided by it and its birth weight multiplied by
  // it, so that no mean changes; `sum` normalises the biased probabilities.
  const auto wanted = [&](double importance) {
    const double weight = std::min(mean / importance, max_target_weight);
    return weight < 1 && exponent < 1 ? std::pow(weight, exponent) : weight;
  };
  double sum = 0;
  for (std::size_t i = 0; i < importances.size(); ++i)
    sum += result.probabilities[i] /= wanted(importances[i]);
  for (std::size_t i = 0; i < importances.size(); ++i) {
    result.probabilities[i] /= sum;
    result.source_bins[i].weight = sum * wanted(importances[i]);
  }

  windows.mesh = map.mesh;
  windows.energy_edges = map.energy_edges;
  // With groups the map has no edges. A particle's energy is then the number of its group, so the
  // edges are half-integers.
  for (int edge = 0; map.energy_edges.empty() && edge <= map.bins; ++edge)
    windows.energy_edges.push_back(edge - 0.5);
  // The survival weight and the upper bound, as multiples of the lower bound (docs/mc-methods.md,
  // eq. 16).
  windows.survival_ratio = 2.5;
  windows.upper_ratio = 5;
  windows.max_split = map.max_split;
  windows.max_survival_weight = sum * max_target_weight;
  for (const double importance : best)
    windows.lower.push_back(sum * wanted(importance) / windows.survival_ratio);
  windows.ducts = map.ducts;
  for (double& importance : windows.ducts.exit_importances)
    importance = 1 / (sum * wanted(importance));
  result.windows = std::move(windows);
  return result;
}

}  // namespace quintet::mc
