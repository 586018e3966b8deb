#include "physics/mc/neutron/biasing.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::mc {
namespace {

/// Where the importance is next to none, this is the weight that is wanted. The few particles that
/// live there cost little, and keep every other tally's variance finite.
constexpr double heaviest = 30;
/// Beyond this many, patches span several cells of the map.
constexpr double most_patches = 5e5;

Spectrum lines_between(const Spectrum& whole, double low, double high) {
  Spectrum part;
  for (std::size_t i = 0; i < whole.energies.size(); ++i) {
    if (whole.energies[i] < low || whole.energies[i] >= high) continue;
    part.energies.push_back(whole.energies[i]);
    part.weights.push_back(whole.weights[i]);
  }
  return part;
}

/// A histogram or a line through points stays exact.
Spectrum table_between(const Spectrum& whole, double low, double high) {
  const std::vector<double>& energies = whole.energies;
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
    if (part.energies.empty()) {
      part.energies.push_back(from);
      if (is_linear) part.weights.push_back(density(from));
    }
    part.energies.push_back(to);
    part.weights.push_back(is_linear ? density(to) : whole.weights[i] * (to - from) / width);
  }
  return part;
}

/// Watt's becomes a line through points that are even in speed, to 1e-4 or better.
Spectrum watt_between(const Spectrum& whole, double low, double high) {
  constexpr int intervals = 512;
  Spectrum part{.kind = Spectrum::Kind::linear};
  for (int i = 0; i <= intervals; ++i) {
    const double root = std::lerp(std::sqrt(low), std::sqrt(high), 1.0 * i / intervals);
    const double drift = root * std::sqrt(whole.b);
    part.energies.push_back(root * root);
    part.weights.push_back(std::exp(drift - root * root / whole.a) *
                           (drift > 0 ? -std::expm1(-2 * drift) / std::sqrt(whole.b) : 2 * root));
  }
  return part;
}

/// The distribution that has this mean direction, by the formula of Banerjee et al. (JMLR 6, 2005),
/// with a share that is even. `peak` becomes its highest value over its mean.
Aim aim_of(const Vector3& mean, double& peak) {
  constexpr double even = 0.2;
  const double length = norm(mean);
  peak = 1;
  if (!(length > 1e-3 && length < unbounded)) return {};
  const double cosine = std::min(length, 0.9);
  const double sharpness = cosine * (3 - cosine * cosine) / (1 - cosine * cosine);
  peak = even - (1 - even) * 2 * sharpness / std::expm1(-2 * sharpness);
  Aim aim{.sharpness = static_cast<float>(sharpness), .floor = static_cast<float>(even / peak)};
  for (int i = 0; i < 3; ++i) aim.axis[i] = static_cast<float>(sharpness * mean[i] / length);
  return aim;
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

/// Calls `add(piece, cell)` for the parts of a box in each `stride` cells along every axis.
template <class Add>
void cut_up(const StructuredGrid& mesh, const Box& box, int stride, const Add& add) {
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

std::vector<Origin> split_by_energy(const std::vector<Origin>& origins, const ImportanceMap& map,
                                    double highest_energy) {
  if (map.energy_edges.empty()) return origins;
  std::vector<Origin> parts;
  for (const Origin& origin : origins) {
    const Spectrum& whole = origin.source.energy.value();
    const bool is_watt = whole.kind == Spectrum::Kind::watt;
    const double top = is_watt ? highest_energy : unbounded;
    for (int bin = 0; bin < map.bins; ++bin) {
      const double low = bin == 0 ? 0 : map.energy_edges[bin];
      const double high = bin + 1 == map.bins ? top : std::min(map.energy_edges[bin + 1], top);
      double share = (whole.share_up_to(high) - whole.share_up_to(low)) / whole.share_up_to(top);
      Origin part = origin;
      if (whole.kind == Spectrum::Kind::lines) {
        part.source.energy = lines_between(whole, low, high);
        share = total_of(part.source.energy->weights) / total_of(whole.weights);
      } else if (share > 0) {
        part.source.energy = (is_watt ? watt_between : table_between)(whole, low, high);
      }
      if (!(share > 1e-14)) continue;
      part.source.strength[0] = origin.source.strength[0].times(share);
      part.energy_bin = bin;
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

Biased bias(const std::vector<Patch>& patches, const std::vector<double>& shares,
            const std::vector<Origin>& origins, const ImportanceMap& map, WindowOptions windows) {
  double count = 0;
  for (const Patch& patch : patches)
    count += static_cast<double>(cells_under(map.mesh, patch.box).size());
  const auto stride = static_cast<int>(
      std::ceil(std::pow(count / most_patches, 1.0 / std::max(map.mesh.dimensions(), 1))));

  std::vector<double> best(map.values.size());
  for (std::size_t i = 0; i < best.size(); ++i) {
    const double* mean = &map.directions[3 * i];
    windows.aims.push_back(aim_of({mean[0], mean[1], mean[2]}, best[i]));
    best[i] *= map.values[i];
  }

  Biased result;
  std::vector<double> importances;
  double mean = 0;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const Patch& patch = patches[i];
    const int bin = origins[patch.emitter].energy_bin + patch.group;
    cut_up(map.mesh, patch.box, stride, [&](const Box& box, const Index3& cell) {
      // A piece may hold none of the source, so a point that misses it is given no weight.
      Patch& piece = result.patches.emplace_back(patch);
      piece.box = box;
      piece.is_measured = false;
      const double share = shares[i] * Measure::size(box) / Measure::size(patch.box);
      result.chances.push_back(share / patch.fill);
      importances.push_back(best[std::int64_t{number_of(map.mesh, cell)} * map.bins + bin]);
      mean += share * importances.back();
    });
  }
  if (!(mean > 0)) {
    throw SolveError(
        "by the adjoint solve, no particle from the sources can reach the tally; check that its "
        "response is not zero, and refine the mesh");
  }

  const auto wanted = [&](double importance) { return std::min(mean / importance, heaviest); };
  double sum = 0;
  for (std::size_t i = 0; i < importances.size(); ++i)
    sum += result.chances[i] /= wanted(importances[i]);
  for (std::size_t i = 0; i < importances.size(); ++i) {
    result.chances[i] /= sum;
    result.patches[i].weight = sum * wanted(importances[i]);
  }

  windows.mesh = map.mesh;
  windows.energy_edges = map.energy_edges;
  for (int edge = 0; map.energy_edges.empty() && edge <= map.bins; ++edge)
    windows.energy_edges.push_back(edge - 0.5);
  windows.survival_ratio = 2.5;
  windows.upper_ratio = 5;
  windows.max_split = map.max_split;
  windows.heaviest = sum * heaviest;
  for (const double importance : best)
    windows.lower.push_back(sum * wanted(importance) / windows.survival_ratio);
  result.windows = std::move(windows);
  return result;
}

}  // namespace quintet::mc
