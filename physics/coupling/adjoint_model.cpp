#include "physics/coupling/adjoint_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "io/grid_axes.hpp"
#include "physics/common/open_faces.hpp"
#include "physics/common/uniform_axes.hpp"

// Turns Monte Carlo's model into the multigroup problem whose adjoint flux is the importance. The
// `target` is the tally whose variance is to be reduced, and its response is the function of energy
// that multiplies its score. Group `edges` ascend, in eV, whereas group 0 is the fastest.
namespace quintet::coupling {
namespace {

/// Gives the model a default mesh of cubic cells over its domain: about 400 in 1D, 128^2 in 2D and
/// 32^3 in 3D.
void add_mesh(const Tally& target, Model& model) {
  const Box bounds = model.geometry.domain.bounding_box();
  StructuredGrid grid;
  // The length, area or volume of the domain along the axes on which the model varies.
  double size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    grid.active[axis] = !is_uniform_along(model, axis);
    if (!grid.active[axis]) {
      for (Boundary& face : model.boundaries[axis]) face.kind = BoundaryKind::periodic;
    } else if (size *= bounds.width(axis); size == unbounded) {
      throw InputError(target.where,
                       fmt::format("the adjoint solve for the tally '{}' needs a model with an end "
                                   "along {}; add a `domain` or a `mesh`",
                                   target.name, axis_name(axis)));
    }
  }
  // Cells along each side of a cubic domain, by the number of dimensions. No axis gets over 1000.
  constexpr std::array cells{1, 400, 128, 32};
  for (const int axis : active_axes(grid)) {
    const double width = std::pow(size, 1.0 / grid.dimensions()) / cells.at(grid.dimensions());
    const auto count =
        static_cast<int>(std::clamp(std::round(bounds.width(axis) / width), 1., 1e3));
    grid.edges[axis].clear();
    for (int i = 0; i <= count; ++i)
      grid.edges[axis].push_back(std::lerp(bounds.low[axis], bounds.high[axis], 1.0 * i / count));
  }
  model.grid = grid;
  model.has_mesh = true;
}

/// Averages a response curve over lethargy between two energies in eV, by a 16-point midpoint rule.
double mean_response(const ResponseCurve& curve, double low, double high) {
  constexpr int points = 16;
  // Lethargy is infinite at zero energy, so the average starts no lower than 0.01 eV, or a tenth of
  // `high` if that is less.
  low = std::max(low, std::min(1e-2, 0.1 * high));
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const double energy = std::clamp(low * std::pow(high / low, (i + 0.5) / points),
                                     curve.energies.front(), curve.energies.back());
    const auto above = std::upper_bound(curve.energies.begin(), curve.energies.end() - 1, energy);
    const auto j = above - curve.energies.begin() - 1;
    const double first = curve.values[j];
    const double second = curve.values[j + 1];
    if (curve.interpolation == ResponseCurve::Interpolation::log) {
      sum += first * std::pow(second / first, std::log(energy / curve.energies[j]) /
                                                  std::log(*above / curve.energies[j]));
    } else if (curve.interpolation == ResponseCurve::Interpolation::linear) {
      sum += std::lerp(first, second, (energy - curve.energies[j]) / (*above - curve.energies[j]));
    } else {
      sum += first;
    }
  }
  return sum / points;
}

/// Gives a continuous-energy tally its response and its energy bin for each group, fastest group
/// first. A group that overlaps the tally's energies scores in the bin nearest to the group's
/// middle.
void collapse_to_groups(const std::vector<double>& edges, Tally& tally) {
  assert(edges.size() >= 2);
  const std::vector<double>& bins = tally.energy_edges;
  for (auto high = edges.size() - 1; high > 0; --high) {
    const double low = edges[high - 1];
    // The geometric mean of the edges, over at most two decades, since `low` may be zero.
    const double middle = std::sqrt(std::max(low, 0.01 * edges[high]) * edges[high]);
    if (!tally.response_curve.energies.empty())
      tally.response.push_back(mean_response(tally.response_curve, low, edges[high]));
    int bin = 0;
    // The outermost groups extend to zero and to infinity.
    if (tally.by_energy && ((high + 1 < edges.size() && edges[high] <= bins.front()) ||
                            (high > 1 && low >= bins.back()))) {
      bin = -1;  // the group is not scored
    } else if (tally.by_energy) {
      bin = static_cast<int>(std::upper_bound(bins.begin() + 1, bins.end() - 1, middle) -
                             (bins.begin() + 1));
    }
    tally.energy_bin_of_group.push_back(bin);
  }
}

/// Divides a source's strength among the groups by its spectrum, fastest group first.
void collapse_to_groups(const std::vector<double>& edges, Source& source) {
  const Expression strength = std::exchange(source.strength, {}).front();
  const Spectrum spectrum = std::exchange(source.energy, {}).value();
  for (auto high = edges.size() - 1; high > 0; --high) {
    const double below =
        high == 1 ? 0 : spectrum.cumulative_fraction(std::nextafter(edges[high - 1], 0));
    const double through =
        high + 1 == edges.size() ? 1 : spectrum.cumulative_fraction(std::nextafter(edges[high], 0));
    source.strength.push_back(strength.times(std::max(through - below, 0.0)));
  }
}

/// The score that defines the adjoint source. A reaction, given by its ENDF MT number, is replaced
/// by the closest multigroup cross section.
Score first_score(const Tally& target) {
  if (!target.scores.empty()) return is_leakage_tally(target) ? Score::flux : target.scores.front();
  const int mt = target.reactions.front();
  // MT 18 to 21 are fission, 27 is absorption, and 101 to 199 are taken for absorption too.
  if (mt >= 18 && mt <= 21) return Score::fission;
  return mt == 27 || (mt > 100 && mt < 200) ? Score::absorption : Score::total;
}

}  // namespace

bool is_leakage_tally(const Tally& target) {
  return !target.scores.empty() && target.scores.front() == Score::leakage;
}

Tally tally_in_groups(Tally tally, const std::vector<double>& edges) {
  if (!edges.empty()) collapse_to_groups(edges, tally);
  return tally;
}

Model adjoint_model(const Model& mc_model, const Tally& target, const std::vector<double>& edges) {
  if (target.filters || first_score(target) > Score::leakage) {
    throw InputError(
        target.where,
        fmt::format(
            "the weight windows can be optimised only for a tally that transport can score, whose "
            "place is a shape, `by` or a Cartesian `mesh`, with no filter such as `material`; "
            "name such a tally in coupling.tally, instead of '{}'",
            target.name));
  }
  if (is_leakage_tally(target) &&
      (target.place != TallyPlace::shape || target.shape.kind != ShapeKind::box ||
       target.shape.bounds != Box())) {
    throw InputError(target.where,
                     fmt::format("the weight windows can be optimised for the leakage of the whole "
                                 "domain only; give the tally '{}' another first score",
                                 target.name));
  }
  Model model = mc_model;
  // An importance need only be roughly right, so any boundary may be taken for a face of the box.
  model.geometry.general_boundary = -1;
  if (!model.has_mesh) add_mesh(target, model);
  model.time.reset();
  model.tallies = {tally_in_groups(target, edges)};
  Tally& tally = model.tallies.front();
  tally.scores = {first_score(target)};
  tally.reactions.clear();
  tally.time_edges.clear();
  if (mc_model.has_continuous_energy()) {
    model.groups = static_cast<int>(edges.size()) - 1;
    model.group_edges = {edges.rbegin(), edges.rend()};
    for (Material& material : model.materials) {
      material = empty_material(material.name, model.groups);
      // The Legendre moments P0 to P3, as in the cross sections that will replace these.
      material.scatter.resize(4, material.scatter.front());
    }
    for (Source& source : model.sources) collapse_to_groups(edges, source);
  }
  for (double& factor : tally.response) factor = std::abs(factor);
  const auto responds = [&](const Material& material) {
    for (int group = 0; group < model.groups; ++group) {
      if (tally.factor(tally.scores.front(), material, group) != 0) return true;
    }
    return false;
  };
  if (!mc_model.has_continuous_energy() && std::ranges::none_of(model.materials, responds)) {
    throw InputError(target.where, fmt::format("the first score of the tally '{}' is zero in every "
                                               "material; optimise the weight windows for another",
                                               target.name));
  }
  return model;
}

void set_leakage_adjoint_source(Model& model) {
  assert(model.tallies.size() == 1);
  model.sources.clear();
  for (auto& faces : model.boundaries) {
    for (Boundary& face : faces) {
      if (!is_open_face(face)) continue;
      face = {.kind = BoundaryKind::incoming};
      for (const int bin : model.tallies.front().energy_bin_of_group)
        face.flux.emplace_back(bin < 0 ? 0 : 1);
    }
  }
}

void drop_upscatter(Material& material) {
  for (GroupMatrix& moment : material.scatter) {
    for (int from = 0; from < material.groups(); ++from) {
      // Group 0 is the fastest, so a transfer to a lower index is upscatter.
      for (int to = 0; to < from; ++to) moment[from][from] += std::exchange(moment[from][to], 0);
    }
  }
}

}  // namespace quintet::coupling
