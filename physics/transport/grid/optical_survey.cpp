// Measures how thick the cells of a grid are, without allocating anything over all of them.

#include "physics/transport/grid/optical_survey.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "mesh/geometry/mixing.hpp"
#include "physics/common/diffusion_length.hpp"
#include "physics/common/group_reach.hpp"
#include "physics/transport/collision_operator.hpp"

namespace quintet::transport {
namespace {

/// Whether a restart may change the sources, or there are none but fission.
bool ignores_sources(const Model& model, const Options& options) {
  return options.mode != Mode::fixed_source || !model.has_external_source();
}

/// mark_reached_groups() for the collisions in these materials.
bool spread(int start, const std::vector<const Material*>& materials,
            const CollisionOperator& collisions, std::vector<char>& reached) {
  const auto feeds = [&](int from, int to) {
    return std::ranges::any_of(materials, [&](const Material* material) {
      return collisions.emission(*material, 0, from, to) > 0;
    });
  };
  return mark_reached_groups(start, feeds, reached);
}

std::vector<char> groups_with_neutrons(const Model& model, const Options& options,
                                       const CollisionOperator& collisions) {
  std::vector<char> reached(model.groups, ignores_sources(model, options) ? 1 : 0);
  std::vector<const Material*> materials;
  materials.reserve(model.materials.size());
  for (const Material& material : model.materials) materials.push_back(&material);
  const auto emit = [&](const std::vector<Expression>& strengths) {
    for (int g = 0; g < std::min<int>(model.groups, static_cast<int>(strengths.size())); ++g) {
      if (may_emit(strengths[g])) spread(g, materials, collisions, reached);
    }
  };
  for (const Source& source : model.sources) emit(source.strength);
  for (int side = 0; side < 6; ++side) emit(model.boundaries[side / 2][side % 2].flux);
  return reached;
}

DecayRates rates_of(const Model& model, const Mixture& mixture, const CollisionOperator& collisions,
                    const std::vector<char>& has_neutrons) {
  std::vector<const Material*> materials;
  std::vector<double> total(model.groups);
  std::vector<double> kept(model.groups);
  for (const auto& [index, fraction] : mixture) {
    const Material& material = *materials.emplace_back(&model.materials[index]);
    for (int g = 0; g < model.groups; ++g) {
      total[g] += fraction * material.total[g];
      kept[g] += fraction * material.scatter[0][g][g];
    }
  }
  DecayRates rates;
  std::vector<std::pair<double, int>> order;
  for (int g = 0; g < model.groups; ++g) {
    if (has_neutrons[g] == 0) continue;
    order.emplace_back(inverse_diffusion_length(total[g], total[g] - kept[g]), g);
    rates.steepest = std::max(rates.steepest, order.back().first);
    rates.greatest_total = std::max(rates.greatest_total, total[g]);
  }
  // The groups that decay slowest come first, and set the decay of all that they feed.
  std::ranges::sort(order);
  std::vector<char> fed(model.groups);
  for (const auto& [kappa, g] : order) {
    if (!spread(g, materials, collisions, fed)) continue;
    rates.lasting = kappa;
    rates.lasting_total = total[g];
  }
  return rates;
}

/// Cells through which the lines pass: an even lattice, and the centre of each region.
std::set<Index3> line_starts(const Model& model, const StructuredGrid& grid, int axis) {
  const int per_axis = grid.dimensions() == 3 ? 5 : 11;
  std::set<Index3> starts;
  const auto add = [&](Index3 cell) {
    cell[axis] = 0;
    starts.insert(cell);
  };
  const IndexBox lattice{{}, {per_axis, per_axis, per_axis}};
  for (std::int64_t n = 0; n < lattice.size(); ++n) {
    Index3 cell = lattice.cell(n);
    for (int a = 0; a < 3; ++a)
      cell[a] = static_cast<int>(std::int64_t{grid.cells(a) - 1} * cell[a] / (per_axis - 1));
    add(cell);
  }
  constexpr std::size_t most_regions = 200;
  const std::span<const Region> regions = top_regions(model);
  for (const Region& region : regions.first(std::min(regions.size(), most_regions))) {
    const Box box = region.shape.bounding_box();
    Index3 cell{};
    for (int a = 0; a < 3; ++a) {
      cell[a] = grid.locate(a, 0.5 * (std::max(box.low[a], grid.edges[a].front()) +
                                      std::min(box.high[a], grid.edges[a].back())));
    }
    add(cell);
  }
  return starts;
}

/// Whether a source emits evenly in this fill, and within these bounds along `axis`.
bool emits_evenly(const Source& source, const Fill& fill, double centre, int axis) {
  if (source.point || !std::ranges::all_of(source.strength, &Expression::is_constant)) return false;
  const Box extent = source.shape.bounding_box();
  return extent.low[axis] <= centre && centre <= extent.high[axis] &&
         (source.material < 0 || source.material == fill.material) &&
         (source.region < 0 || source.region == fill.region);
}

/// Marks the layers in which each source emits, as one line finds them. The last source stands for
/// fission in an eigenvalue run, and otherwise for those that fill no layer.
void mark_sources(const Model& model, const Options& options, const StructuredGrid& grid, int axis,
                  const CellPieces& pieces, std::vector<std::vector<bool>>& emitting) {
  for (int i = 0; i < pieces.cells(); ++i) {
    for (const Piece& piece : pieces.of(i)) {
      if (options.mode == Mode::eigenvalue && model.materials[piece.fill.material].is_fissile())
        emitting.back()[i] = true;
      for (std::size_t s = 0; !ignores_sources(model, options) && s < model.sources.size(); ++s) {
        if (emits_evenly(model.sources[s], piece.fill, grid.centre(axis, i), axis))
          emitting[s][i] = true;
      }
    }
  }
}

/// One for each of the deck's sources, and one more for all the rest if there are any.
std::size_t source_count(const Model& model, const Options& options) {
  if (ignores_sources(model, options)) return 1;
  bool has_incoming = false;
  for (int side = 0; side < 6; ++side)
    has_incoming |= model.boundaries[side / 2][side % 2].kind == BoundaryKind::incoming;
  return model.sources.size() + (has_incoming ? 1 : 0);
}

/// The intervals of one axis in which the medium or the source may change along it.
std::vector<std::pair<double, double>> changes_along(const Model& model, const Options& options,
                                                     int axis) {
  // A restart may move the sources of a transient anywhere.
  if (options.mode == Mode::transient) return {{-unbounded, unbounded}};
  // Cells are known only by their bounding boxes, within which the medium may change anywhere.
  if (model.geometry.csg) return {{-unbounded, unbounded}};
  std::vector<std::pair<double, double>> changes;
  const auto add = [&](const Shape& shape, bool varies_within) {
    const Box box = shape.bounding_box();
    if (varies_within || shape.surface_varies_along(axis))
      changes.emplace_back(box.low[axis], box.high[axis]);
    for (const double face : {box.low[axis], box.high[axis]}) {
      if (face > model.grid.edges[axis].front() && face < model.grid.edges[axis].back())
        changes.emplace_back(face, face);
    }
  };
  add(model.geometry.domain, false);
  for (const Region& region : top_regions(model)) add(region.shape, region.lattice >= 0);
  for (const Source& source : model.sources) {
    if (source.point) {
      changes.emplace_back((*source.point)[axis], (*source.point)[axis]);
    } else {
      add(source.shape, !std::ranges::all_of(source.strength, &Expression::is_constant));
    }
  }
  for (int side = 0; side < 2; ++side) {
    const double face = side == 0 ? model.grid.edges[axis].front() : model.grid.edges[axis].back();
    if (model.boundaries[axis][side].kind != BoundaryKind::reflect)
      changes.emplace_back(face, face);
  }
  return changes;
}

std::vector<double> clearances(const std::vector<double>& edges,
                               const std::vector<std::pair<double, double>>& changes) {
  std::vector<double> result(edges.size() - 1, unbounded);
  for (const auto& [low, high] : changes) {
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = std::min(result[i], std::max({low - edges[i + 1], edges[i] - high, 0.0}));
  }
  return result;
}

}  // namespace

std::span<const Region> top_regions(const Model& model) {
  const Part& root = model.geometry.root();
  return std::span(model.geometry.regions).subspan(root.first_region, root.region_count);
}

OpticalSurvey::OpticalSurvey(const Model& model, const Options& options,
                             const StructuredGrid& cells)
    : grid(&cells) {
  // An adjoint run follows the forward run, unless the deck's sources are its own.
  const CollisionOperator collisions{.adjoint = options.adjoint && !options.response &&
                                                options.mode == Mode::fixed_source};
  const std::vector<char> has_neutrons = groups_with_neutrons(model, options, collisions);
  std::map<Mixture, int> known;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid->active[axis]) continue;
    emitting[axis].assign(source_count(model, options), std::vector<bool>(grid->cells(axis)));
    clearance[axis] = clearances(grid->edges[axis], changes_along(model, options, axis));
    for (const Index3& start : line_starts(model, cells, axis)) {
      IndexBox box{start, {start[0] + 1, start[1] + 1, start[2] + 1}};
      box.end[axis] = grid->cells(axis);
      const CellPieces pieces = compute_volume_fractions(model.geometry, *grid, box);
      mark_sources(model, options, cells, axis, pieces, emitting[axis]);
      const Mixtures mixtures = distinct_mixtures(pieces);
      std::vector<int> numbers;
      for (const Mixture& mixture : mixtures.distinct) {
        const auto [entry, is_new] = known.emplace(mixture, static_cast<int>(media.size()));
        if (is_new) media.push_back(rates_of(model, mixture, collisions, has_neutrons));
        numbers.push_back(entry->second);
      }
      std::vector<int>& line = lines[axis].emplace_back();
      for (const int mixture : mixtures.of_cell) line.push_back(numbers[mixture]);
    }
  }
}

double OpticalSurvey::greatest_sum(int axis, Cost cost) const {
  double greatest = 0;
  for (const std::vector<bool>& emits : emitting[axis]) {
    for (const std::vector<int>& line : lines[axis]) {
      double sum = 0;
      for (int i = 0; i < grid->cells(axis); ++i) {
        sum = emits[i] ? 0 : sum + cost(media[line[i]], grid->width(axis, i));
        greatest = std::max(greatest, sum);
      }
    }
  }
  return greatest;
}

}  // namespace quintet::transport
