// Chooses between diamond difference and the linear nodal scheme, and cuts the cells that are too
// thick even for that (docs/transport-methods.md, "The choice of scheme").

#include "physics/transport/grid/scheme_choice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "physics/common/open_faces.hpp"
#include "physics/transport/angles/default_quadrature.hpp"
#include "physics/transport/grid/interfaces.hpp"
#include "physics/transport/grid/optical_survey.hpp"
#include "physics/transport/grid/point_interpolation.hpp"

namespace quintet::transport {
namespace {

/// Diamond difference attenuates by (2 - x) / (2 + x) in place of exp(-x), for x = kappa width.
double diamond_error(const DecayRates& rates, double width) {
  return std::pow(rates.lasting * width, 3) / 12;
}

/// The relative error in kappa of the nodal scheme, from its dispersion relation in a slab. It is
/// of fourth order, but of second in the diffusion limit.
double nodal_error(const DecayRates& rates, double width) {
  const double tau = rates.lasting_total * width;
  return std::pow(rates.lasting * width * tau, 2) / (18 * (tau * tau + 8 * tau + 20));
}

/// The root of the geometric buckling along an axis, in 1/cm: pi over the width of the system with
/// its mirror image. A flux that leaks varies at least at that rate.
double buckling_root_along(const Model& model, int axis) {
  const std::vector<double>& edges = model.grid.edges[axis];
  return std::numbers::pi / 2 * open_face_count(model, axis) / (edges.back() - edges.front());
}

/// Whether diamond difference is good in one cell by itself.
bool is_thin_enough(const DecayRates& rates, double width, double buckling_root, bool is_uniform) {
  // Beyond so many diffusion lengths, its outflow is near zero or negative.
  constexpr double steepest = 1.5;
  // Beyond so many mean free paths, it leaves oscillations from each interface that hardly decay.
  constexpr double thickest = 3;
  // A cell of half a mean free path must also resolve the curvature of the flux to 0.5%.
  const bool is_coarse =
      rates.lasting_total * width >= 0.5 && std::max(rates.lasting, buckling_root) * width > 0.25;
  return !is_coarse && rates.steepest * width <= steepest &&
         (is_uniform || rates.greatest_total * width <= thickest);
}

bool diamond_is_good(const Model& model, const OpticalSurvey& survey) {
  // The error allowed in the deepest flux grows with what the nodal scheme would cost.
  constexpr std::array allowed{0.01, 0.02, 0.035};
  const StructuredGrid& grid = *survey.grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    if (survey.greatest_sum(axis, diamond_error) > allowed.at(grid.dimensions() - 1)) return false;
    const bool is_uniform =
        survey.media.size() == 1 && std::ranges::all_of(survey.emitting[axis], [](const auto& on) {
          return std::ranges::count(on, false) == 0;
        });
    const double buckling_root = buckling_root_along(model, axis);
    for (const std::vector<int>& line : survey.lines[axis]) {
      for (int i = 0; i < grid.cells(axis); ++i) {
        if (!is_thin_enough(survey.media[line[i]], grid.width(axis, i), buckling_root, is_uniform))
          return false;
      }
    }
  }
  return true;
}

/// The widest cell with which nodal_error() is at most `error`, by bisection.
double widest_for_error(const DecayRates& rates, double error) {
  if (rates.lasting == 0) return unbounded;
  double low = 0;
  double high = 2 / rates.lasting;
  for (int step = 0; step < 20; ++step) {
    const double middle = 0.5 * (low + high);
    (nodal_error(rates, middle) > error ? high : low) = middle;
  }
  return high;
}

/// By axis and cell index, the parts that a cell should have, as a real number.
struct WantedParts {
  /// For an error of 1% in the deepest flux, or 0.2% in a slab.
  std::array<std::vector<double>, 3> for_depth;
  /// To resolve the boundary layers at interfaces and open faces.
  std::array<std::vector<double>, 3> for_layers;

  WantedParts(const StructuredGrid& grid, const OpticalSurvey& survey) {
    for (int axis = 0; axis < 3; ++axis) {
      for_depth[axis].resize(grid.cells(axis));
      for_layers[axis].resize(grid.cells(axis));
      if (grid.active[axis]) measure(grid, survey, axis);
    }
  }

  void measure(const StructuredGrid& grid, const OpticalSurvey& survey, int axis) {
    // A slab's cells cost so little that they are made thinner.
    const bool is_slab = grid.dimensions() == 1;
    const double depth = survey.greatest_sum(
        axis, [](const DecayRates& rates, double width) { return rates.lasting * width; });
    // No flux is of interest beyond 50 diffusion lengths, which attenuate by 2e-22.
    const double error = (is_slab ? 0.002 : 0.01) / std::clamp(depth, 2.0, 50.0);
    std::vector<double> widest;
    widest.reserve(survey.media.size());
    for (const DecayRates& rates : survey.media) widest.push_back(widest_for_error(rates, error));
    const double thickest = is_slab ? 0.5 : 2;  // diffusion lengths, or half the mean free paths
    constexpr double most_for_layers = 16;
    // A cell that would need more parts than this is opaque, or does not absorb at all.
    const double most_for_depth = is_slab ? 1000 : 64;
    for (const std::vector<int>& line : survey.lines[axis]) {
      for (int i = 0; i < grid.cells(axis); ++i) {
        const DecayRates& rates = survey.media[line[i]];
        const double width = grid.width(axis, i);
        if (rates.greatest_total == 0) continue;
        // What an interface disturbs dies away from it, so cells may grow with the distance.
        const double slack = survey.clearance[axis][i] / 4;
        const bool in_source =
            std::ranges::all_of(survey.emitting[axis], [&](const auto& on) { return on[i]; });
        // Within a source no error builds up, and one of 3% in the layer at its edge is enough.
        const double allowed = in_source && rates.lasting > 0
                                   ? std::max(widest[line[i]], 0.7 / rates.lasting) + slack
                                   : widest[line[i]];
        const double deep = width / allowed;
        const double steep = rates.steepest > 0 ? width / (thickest / rates.steepest + slack) : 0;
        const double thick = width / (2 * thickest / rates.greatest_total + slack);
        for_depth[axis][i] = std::max(for_depth[axis][i], std::min(deep, most_for_depth));
        for_layers[axis][i] =
            std::max({for_layers[axis][i], steep, std::min(thick, most_for_layers)});
      }
    }
  }
};

/// By axis and cell index, the parts that give `per_cm(surface)` cells per cm across each curved
/// or oblique surface.
std::array<std::vector<double>, 3> parts_for_surfaces(const Model& model,
                                                      const StructuredGrid& grid,
                                                      double (*per_cm)(const SmearedInterface&)) {
  std::array<std::vector<double>, 3> wanted;
  for (int axis = 0; axis < 3; ++axis) {
    wanted[axis].resize(grid.cells(axis));
    for (const SmearedInterface& surface : smeared_interfaces(model, grid, axis)) {
      for (int i = surface.first_layer; i <= surface.last_layer; ++i)
        wanted[axis][i] = std::max(wanted[axis][i], per_cm(surface) * grid.width(axis, i));
    }
  }
  return wanted;
}

/// Mixing spreads a material over the cells that its surface cuts, and so enlarges an opaque body
/// by a part of their width. They should be thin beside the contrast, or beside the body.
double cells_per_cm_at_curve(const SmearedInterface& surface) {
  constexpr double thickest = 0.25;
  constexpr double cells_in_radius = 16;
  return std::min(surface.contrast / thickest, cells_in_radius / surface.size);
}

/// Neutrons fly along the mixed cells at a duct's wall, so these are opaque however thin they are.
double cells_per_cm_at_duct(const SmearedInterface& surface) {
  constexpr double cells_in_radius = 8;
  return surface.bounds_duct ? cells_in_radius / surface.size : 0;
}

bool ducts_are_resolved(const Model& model) {
  const auto wanted = parts_for_surfaces(model, model.grid, cells_per_cm_at_duct);
  return std::ranges::all_of(wanted, [](const std::vector<double>& parts) {
    return std::ranges::all_of(parts, [](double count) { return count < 1.5; });
  });
}

/// Raises `parts` towards `most_share` of `wanted`, as far as `most_cells` cells allow.
void raise_parts(const std::array<std::vector<double>, 3>& wanted, double most_cells, Cuts& parts,
                 double most_share = 1) {
  constexpr double most_parts = 1000;
  for (double share = most_share; share > 1e-6; share /= 1.1) {
    Cuts raised = parts;
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < raised[axis].size(); ++i) {
        // The margin keeps round-off from cutting equal cells differently.
        const double count = std::ceil(std::min(share * wanted[axis][i] - 1e-6, most_parts));
        raised[axis][i] = std::max(raised[axis][i], static_cast<int>(count));
      }
      cells *= std::accumulate(raised[axis].begin(), raised[axis].end(), 0.0);
    }
    if (raised == parts) return;
    if (cells > most_cells) continue;
    parts = raised;
    return;
  }
}

/// The grid with edges on the flat faces of the regions, and of sources that cannot change, so that
/// no thick cell mixes what lies on their two sides.
StructuredGrid with_edges_on_faces(const Model& model, const Options& options) {
  std::vector<Box> boxes;
  for (const Region& region : top_regions(model)) boxes.push_back(region.shape.bounds);
  for (const Source& source : model.sources) {
    if (options.mode == Mode::fixed_source && !source.point) boxes.push_back(source.shape.bounds);
  }
  StructuredGrid grid = model.grid;
  for (const Box& box : boxes) {
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      const double face = (side % 2 == 0 ? box.low : box.high)[axis];
      const int i = grid.locate(axis, face);
      std::vector<double>& edges = grid.edges[axis];
      const double margin = 1e-4 * model.grid.width(axis, model.grid.locate(axis, face));
      if (grid.active[axis] && edges[i] + margin < face && face < edges[i + 1] - margin)
        edges.insert(edges.begin() + i + 1, face);
    }
  }
  return grid;
}

/// A transient interpolates to its points, and the flux is steepest at open faces and interfaces.
/// So the cells of a slab are halved towards those, down to a twentieth of a mean free path.
StructuredGrid graded_at_faces(const Model& model, StructuredGrid grid) {
  constexpr double thinnest = 0.05;
  constexpr int most_halvings = 4;
  const int axis = grid.active[0] ? 0 : grid.active[1] ? 1 : 2;
  std::vector<double> edges = grid.edges[axis];
  for (int i = 0; i < grid.cells(axis); ++i) {
    for (const int side : {0, 1}) {
      const double inwards = (side == 0 ? 1 : -1) * grid.width(axis, i);
      const double thickness = thickness_at_face(model, grid, axis, i, side, Vector3{});
      for (int n = 0; n < most_halvings && std::ldexp(thickness, -n) > thinnest; ++n)
        edges.push_back(grid.edges[axis][i + side] + std::ldexp(inwards, -n - 1));
    }
  }
  std::ranges::sort(edges);
  // A cell between two faces has been halved from both.
  const double margin = 1e-12 * (edges.back() - edges.front());
  edges.erase(
      std::unique(edges.begin(), edges.end(), [&](double a, double b) { return b - a < margin; }),
      edges.end());
  grid.edges[axis] = std::move(edges);
  return grid;
}

}  // namespace

StructuredGrid cut_into_parts(StructuredGrid grid, const Cuts& parts) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> edges;
    for (int i = 0; i < grid.cells(axis); ++i) {
      for (int part = 0; part < parts[axis][i]; ++part)
        edges.push_back(grid.edges[axis][i] + grid.width(axis, i) * part / parts[axis][i]);
    }
    edges.push_back(grid.edges[axis].back());
    grid.edges[axis] = std::move(edges);
  }
  return grid;
}

SchemeChoice choose_scheme(const Model& model, const Options& options) {
  const int dimensions = model.grid.dimensions();
  if (model.elements || dimensions == 0) return {false, model.grid};
  if (options.scheme != Scheme::automatic) return {options.scheme == Scheme::nodal, model.grid};
  if (ducts_are_resolved(model) &&
      diamond_is_good(model, OpticalSurvey(model, options, model.grid)))
    return {false, model.grid};

  // Cuts stop at so many values of the scalar flux. A transient stores every direction, and solves
  // many times, so its cells count tenfold.
  const double values_per_cell =
      std::ldexp(model.groups, dimensions) * (options.mode == Mode::transient ? 10 : 1);
  const double most_for_depth = 4e6 / values_per_cell;
  const double most_for_layers = 2e5 / values_per_cell;
  // Cuts that add little also stop at so many unknowns in a sweep. They are counted with the
  // default directions, so that a change of quadrature leaves the grid alone.
  const auto directions = static_cast<double>(
      first_octant(default_quadrature(model, 0), dimensions).size() << dimensions);
  const double affordable = 1e8 / (directions * std::ldexp(model.groups, dimensions));
  // So many of the parts wanted for depth leave three times the error.
  constexpr double needed_share = 0.7;
  const auto count = [](const StructuredGrid& grid) {
    return 1.0 * grid.cells(0) * grid.cells(1) * grid.cells(2);
  };
  StructuredGrid grid = with_edges_on_faces(model, options);
  if (count(grid) > std::max(2 * count(model.grid), most_for_layers)) grid = model.grid;
  Cuts parts;
  for (int axis = 0; axis < 3; ++axis) parts[axis].assign(grid.cells(axis), 1);
  const WantedParts wanted(grid, OpticalSurvey(model, options, grid));
  raise_parts(wanted.for_depth, most_for_depth, parts, needed_share);
  raise_parts(wanted.for_depth, std::min(most_for_depth, affordable), parts);
  raise_parts(wanted.for_layers, std::min(most_for_layers, affordable / 2), parts);
  raise_parts(parts_for_surfaces(model, grid, cells_per_cm_at_curve),
              std::min(most_for_layers, affordable / 4), parts);
  // Most of the flux behind a shield can come down a duct, so its cuts may cost more.
  raise_parts(parts_for_surfaces(model, grid, cells_per_cm_at_duct),
              std::min(most_for_depth, 2 * affordable), parts);
  grid = cut_into_parts(grid, parts);
  const bool is_graded = options.mode == Mode::transient && dimensions == 1;
  return {true, is_graded ? graded_at_faces(model, grid) : grid};
}

}  // namespace quintet::transport
