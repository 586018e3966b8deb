#include "physics/mc/tallies/filtered_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "physics/common/read/shapes.hpp"
#include "physics/common/tally_filters.hpp"
#include "physics/mc/tallies/tally_setup.hpp"

namespace quintet::mc {
namespace {

[[noreturn]] void refuse_tally(const Tally& tally, const std::string& problem) {
  throw InputError(tally.where, fmt::format("the tally '{}' {}", tally.name, problem));
}

MeshAxis make_mesh_axis(const TallyFilter& filter, std::int64_t stride, TableArena& arena) {
  const std::vector<double>& edges = filter.axis.edges;
  std::vector<double> sines;
  std::vector<double> cosines;
  for (std::size_t i = 0; filter.coordinate >= MeshCoordinate::theta && i < edges.size(); ++i) {
    sines.push_back(std::sin(edges[i]));
    cosines.push_back(std::cos(edges[i]));
  }
  return {filter.coordinate,
          arena.keep(edges),
          arena.keep(sines),
          arena.keep(cosines),
          uniform_cells_per_length(edges, /*tolerance=*/1e-13),
          stride};
}

NuclideBins make_nuclide_bins(const TallyFilter& filter, bool is_microscopic, std::int64_t stride,
                              const NuclearData* data, TableArena& arena) {
  NuclideBins bins{.count = filter.bins(), .whole = -1, .stride = stride};
  std::map<std::string, int> bin_of_name;
  for (int bin = 0; bin < bins.count; ++bin) bin_of_name[filter.axis.labels[bin]] = bin;
  if (const auto whole = bin_of_name.extract(all_nuclides)) bins.whole = whole.mapped();
  if (bin_of_name.empty()) return bins;
  std::vector<int> bin_of;
  for (const auto& [name, nuclide] : data->nuclides) {
    if (nuclide.number >= std::ssize(bin_of)) bin_of.resize(nuclide.number + 1, -1);
    if (bin_of_name.contains(name)) bin_of[nuclide.number] = bin_of_name.at(name);
  }
  bins.bin_of = arena.keep(bin_of);
  if (!is_microscopic) return bins;
  std::vector<double> scales(data->materials.size() * bins.count);
  for (std::size_t i = 0; i < data->materials.size(); ++i) {
    for (const MaterialRecord::Entry& entry : data->materials[i].entries) {
      if (bin_of_name.contains(entry.nuclide))
        scales[i * bins.count + bin_of_name.at(entry.nuclide)] += entry.density;
    }
  }
  for (double& scale : scales) scale = scale > 0 ? 1 / scale : 0;
  bins.scales = arena.keep(scales);
  return bins;
}

FilteredTally make_filtered_tally(const Tally& tally, const std::vector<Score>& scores,
                                  const NuclearData* data, TableArena& arena) {
  const TallyFilters& all = *tally.filters;
  FilteredTally result{.estimator = all.estimator,
                       .scores = arena.keep(scores),
                       .has_body = tally.shape != Shape(),
                       .body = ConvexBody::from_shape(tally.shape),
                       .mesh = {.centre = all.mesh_centre},
                       .time_edges = arena.keep(tally.time_edges)};
  if (!all.energy_function.energies.empty())
    result.energy_function = response_function(all.energy_function, arena);
  std::vector<Filter> filters;
  std::int64_t stride = tally.size() * std::ssize(scores);
  for (const TallyFilter& filter : all.list) {
    stride /= filter.bins();
    if (filter.kind < FilterKind::whole) {
      filters.push_back({filter.kind, filter.number, filter.width, stride,
                         arena.keep(filter.bins_of), arena.keep(filter.axis.edges)});
      result.combinations *= filter.width;
    }
    if (filter.kind == FilterKind::delayed_group)
      result.last_family = static_cast<int>(filter.bins_of.size()) - 1;
    if (filter.kind == FilterKind::mesh)
      result.mesh.axes.at(result.mesh.axis_count++) = make_mesh_axis(filter, stride, arena);
    if (filter.kind == FilterKind::face) result.face_stride = stride;
    if (filter.kind == FilterKind::nuclide)
      result.nuclides = make_nuclide_bins(filter, all.is_microscopic, stride, data, arena);
  }
  result.filters = arena.keep(filters);
  return result;
}

bool has_curved_mesh(const Tally& tally) {
  const TallyFilter* first = tally.filters->find(FilterKind::mesh);
  return first != nullptr && first->coordinate > MeshCoordinate::z;
}

/// The volumes of a curved mesh's cells, each of which is a product of a factor for each axis.
std::vector<double> curved_cell_volumes(const TallyFilters& filters) {
  const bool is_sphere = filters.list.front().coordinate == MeshCoordinate::radius;
  std::vector<double> volumes{is_sphere ? 4 * std::numbers::pi : 2 * std::numbers::pi};
  for (const TallyFilter& filter : filters.list) {
    if (filter.kind != FilterKind::mesh) continue;
    // The integral of the volume element. That of an angle is a share of its whole range.
    const auto integral = [&](double edge) {
      if (filter.coordinate == MeshCoordinate::rho) return edge * edge / 2;
      if (filter.coordinate == MeshCoordinate::radius) return edge * edge * edge / 3;
      if (filter.coordinate == MeshCoordinate::theta) return -std::cos(edge) / 2;
      return filter.coordinate == MeshCoordinate::phi ? edge / (2 * std::numbers::pi) : edge;
    };
    std::vector<double> divided;
    for (const double volume : volumes) {
      for (int i = 0; i < filter.bins(); ++i)
        divided.push_back(volume *
                          (integral(filter.axis.edges[i + 1]) - integral(filter.axis.edges[i])));
    }
    volumes = std::move(divided);
  }
  return volumes;
}

/// Whether the domain holds a curved mesh, as far as a lattice of points on its outermost and
/// innermost surfaces shows.
bool holds_curved_mesh(const Model& model, const TallyFilters& filters) {
  constexpr int samples = 64;
  using enum MeshCoordinate;
  std::map<MeshCoordinate, std::pair<double, double>> ranges{
      {theta, {0, std::numbers::pi}}, {phi, {0, 2 * std::numbers::pi}}, {z, {0, 0}}};
  for (const TallyFilter& filter : filters.list) {
    if (filter.kind == FilterKind::mesh)
      ranges[filter.coordinate] = {filter.axis.edges.front(), filter.axis.edges.back()};
  }
  // The points lie just inside the mesh, whose surface may be that of the domain.
  const auto sample = [&](MeshCoordinate coordinate, int i) {
    return std::lerp(ranges[coordinate].first, ranges[coordinate].second,
                     std::clamp(1.0 * i / samples, 1e-6, 1 - 1e-6));
  };
  const bool is_sphere = ranges.contains(radius);
  for (int i = 0; i < 2 * (samples + 1) * (samples + 1); ++i) {
    const double r = sample(is_sphere ? radius : rho, i % 2 * samples);
    const double angle = sample(phi, i / 2 % (samples + 1));
    const double last = sample(is_sphere ? theta : z, i / 2 / (samples + 1));
    const double across = is_sphere ? r * std::sin(last) : r;
    Vector3 point{across * std::cos(angle), across * std::sin(angle),
                  is_sphere ? r * std::cos(last) : last};
    for (int axis = 0; axis < 3; ++axis) point[axis] += filters.mesh_centre[axis];
    if (model.geometry.locate(point).region == Fill::outside) return false;
  }
  return true;
}

/// The spatial bins that hold a fill, numbered as if the tally had no mesh.
std::vector<int> places_of_fill(const TallyFilters& filters, const Fill& fill) {
  std::vector<int> places{0};
  for (const TallyFilter& own : filters.list) {
    if (own.kind != FilterKind::place) continue;
    const Filter filter{
        .number = own.number, .width = own.width, .bins_of = host_table_view(own.bins_of)};
    std::vector<int> divided;
    for (int which = 0; which < own.width; ++which) {
      const int bin = filter.bin_of(fill, which);
      for (std::size_t i = 0; bin >= 0 && i < places.size(); ++i)
        divided.push_back(places[i] * own.bins() + bin);
    }
    places = std::move(divided);
  }
  return places;
}

}  // namespace

void check_filtered_tallies(const Model& model, const Options& options, bool is_split) {
  for (const Tally& tally : model.tallies) {
    if (!tally.filters) continue;
    const TallyEstimator estimator = tally.filters->estimator;
    if (options.on_mesh && estimator != TallyEstimator::track_length) {
      refuse_tally(tally,
                   "scores at collisions or crossings, whose place a mixed cell does not "
                   "tell; set mc.geometry to exact");
    }
    for (const TallyFilter& filter : tally.filters->list) {
      const bool is_of_past =
          filter.kind == FilterKind::place_born || filter.kind == FilterKind::collision ||
          (filter.kind == FilterKind::place_from && estimator != TallyEstimator::surface);
      if (!is_of_past) continue;
      if (options.on_mesh && filter.kind != FilterKind::collision) {
        refuse_tally(tally, fmt::format("has `{}`, which a mixed cell does not tell; set "
                                        "mc.geometry to exact",
                                        filter.axis.name));
      }
      if (!is_split && options.mode != Mode::transient) continue;
      refuse_tally(tally,
                   fmt::format("has `{}`, but a neutron forgets its past {}; remove that key",
                               filter.axis.name,
                               is_split ? "when weight windows or signed weights split it"
                                        : "at the end of a time step"));
    }
  }
}

void add_filtered_tallies(const Model& model, const TallyLayout& layout, const NuclearData* data,
                          TableArena& arena, TrackingContext& context) {
  std::vector<FilteredTally> tallies;
  std::set<int> surfaces;
  for (const Tally& tally : model.tallies) {
    if (!needs_filtered_scorer(tally)) continue;
    const auto first = std::ranges::find(layout.scores, &tally, &TallyScore::tally);
    std::vector<Score> scores;
    for (int i = 0; i < first->stride; ++i) scores.push_back(first[i].score);
    FilteredTally& made = tallies.emplace_back(make_filtered_tally(tally, scores, data, arena));
    made.first_score_index = static_cast<int>(first - layout.scores.begin());
    made.first_value = first->first_value;
    if (made.estimator == TallyEstimator::surface) context.scores_crossings = true;
    const TallyFilter* listed = tally.filters->find(FilterKind::surface);
    for (int i = 0; listed != nullptr && i < std::ssize(listed->bins_of); ++i) {
      if (listed->bins_of[i] >= 0) surfaces.insert(i);
    }
  }
  context.tallied_surfaces = arena.keep(std::vector(surfaces.begin(), surfaces.end()));
  context.filtered_tallies = arena.keep(tallies);
}

void check_filtered_average(const Model& model, const Tally& tally,
                            const VolumeCalculator& volume_calculator) {
  const TallyFilters& filters = *tally.filters;
  if (filters.find(FilterKind::place_born) != nullptr ||
      filters.find(FilterKind::place_from) != nullptr)
    refuse_tally(tally, "sorts by where neutrons have been, which is no volume; remove `average`");
  const std::optional<Box> box = volume_calculator.box_around(
      Shape::box(read::mesh_bounds(tally.mesh).intersection(tally.shape.bounding_box())));
  if (!box) refuse_tally(tally, endless_average);
  if (!has_curved_mesh(tally)) return;
  if (filters.find(FilterKind::place) != nullptr || tally.shape != Shape() ||
      (!tally.mesh.active[2] && box->width(2) > 0) || !holds_curved_mesh(model, filters)) {
    refuse_tally(tally,
                 "is an average over cells of a curved mesh that another place or the edge "
                 "of the domain cuts; fit the mesh to the domain, or remove `average`");
  }
}

std::vector<double> filtered_volumes(const Tally& tally,
                                     const VolumeCalculator& volume_calculator) {
  if (has_curved_mesh(tally)) return curved_cell_volumes(*tally.filters);
  std::vector<double> volumes(tally.place_bins);
  const auto cells = static_cast<int>(tally.mesh.all().size());
  for (int cell = 0; cell < cells; ++cell) {
    const Box extent = cell_extent(tally.mesh, cell_from_flat_index(tally.mesh, cell));
    const Box box =
        volume_calculator.box_around(Shape::box(extent.intersection(tally.shape.bounding_box())))
            .value();
    volume_calculator.for_each_fill(box, tally.shape, [&](const Fill& fill, double volume) {
      for (const int place : places_of_fill(*tally.filters, fill))
        volumes[place * cells + cell] += volume;
    });
  }
  return volumes;
}

}  // namespace quintet::mc
