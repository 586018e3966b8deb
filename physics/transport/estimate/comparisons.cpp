#include "physics/transport/estimate/comparisons.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "physics/common/element_mesh_input.hpp"
#include "physics/transport/angles/default_quadrature.hpp"
#include "physics/transport/estimate/companion_grids.hpp"
#include "physics/transport/grid/interfaces.hpp"
#include "physics/transport/grid/scheme_choice.hpp"
#include "physics/transport/method.hpp"

namespace quintet::transport {
namespace {

using Part = Comparison::Part;

/// A sweep of this many unknowns takes a few milliseconds, so a companion of that size is always
/// affordable, however small the run itself is.
constexpr double affordable_unknowns = 4e6;

/// Bounds on Comparisons::smear, in mean free paths.
constexpr double negligible_smear = 0.05;
constexpr double opaque_smear = 1.5;

/// Whether a mirror may lie at an angle that only the run's evenly spaced azimuths allow.
bool needs_even_azimuths(const Model& model, const QuadratureOptions& rule) {
  return (rule.type == QuadratureType::product || rule.type == QuadratureType::double_gauss) &&
         std::ranges::any_of(model.surface_boundaries, [&](const auto& surface) {
           return surface.second.kind == BoundaryKind::reflect &&
                  std::ranges::count(model.elements->surfaces_off_box, surface.first) > 0;
         });
}

/// The type of the sets that `rule` is compared with.
QuadratureType gauss_type_for(const QuadratureOptions& rule) {
  return rule.type == QuadratureType::graded ? rule.type : QuadratureType::quadruple_range;
}

/// The polar and azimuthal levels of a set.
std::pair<int, int> levels_of(const QuadratureOptions& rule) {
  if (rule.type == QuadratureType::level_symmetric) return {rule.order / 2, rule.order / 2};
  return {rule.polar, rule.azimuthal};
}

double direction_count(const QuadratureOptions& rule, int dimensions) {
  return static_cast<double>(first_octant(rule, dimensions).size() << dimensions);
}

int add_solve(Comparisons& plan, Resolution solve, int guess) {
  solve.guess = guess;
  plan.solves.push_back(std::move(solve));
  return static_cast<int>(plan.solves.size()) - 1;
}

/// Compares the solve `base`, of so many `unknowns`, with one that has more directions.
void compare_angles(Comparisons& plan, const Model& model, int base, double unknowns) {
  const int dimensions = model.grid.dimensions();
  Resolution solve = plan.solves[base];
  const QuadratureOptions own = solve.quadrature;
  solve.quadrature = finer_quadrature(model, own);
  const QuadratureOptions finest = finer_quadrature(model, solve.quadrature);
  // The inflow along an endless axis is unknown for new directions, and takes many sweeps to find.
  if (has_endless_axis(model)) unknowns *= 8;
  const bool is_cheap =
      dimensions > 1 && unknowns * direction_count(finest, dimensions) <=
                            affordable_unknowns / 2 * direction_count(own, dimensions);
  if (is_cheap) solve.quadrature = finest;
  const int finer = add_solve(plan, solve, base);
  if (dimensions == 1) {
    // Twice the order of a double-Gauss set leaves about a tenth of the error.
    plan.terms.push_back({Part::angle, base, finer, /*factor=*/1.1, direct_uncertainty});
    return;
  }
  // The next set of the run's own type keeps about a quarter of its error. Ray effects make the
  // convergence irregular, which doubles the uncertainty.
  const bool is_alike = solve.quadrature.type == own.type || needs_even_azimuths(model, own);
  plan.terms.push_back(
      {Part::angle, base, finer, is_alike && !is_cheap ? 4.0 / 3 : 1,
       2 * (base == 0 && is_cheap ? direct_uncertainty : extrapolated_uncertainty)});
  // The streaks from a source may by chance be alike with two sets. So where it costs little, the
  // solve is compared with the mean of two finer ones, whose levels interlace.
  const bool is_worthwhile = dimensions == 3 && solve.is_coarsened && has_streaming(model);
  if (!model.has_external_source() || !(is_cheap || is_worthwhile) ||
      needs_even_azimuths(model, own))
    return;
  ++solve.quadrature.polar;
  ++solve.quadrature.azimuthal;
  plan.terms.push_back(
      {Part::angle, finer, add_solve(plan, solve, finer), /*factor=*/0.5, /*uncertainty=*/2});
}

/// The nodal scheme is of fourth order in thin cells and of second in very thick ones. Mixing the
/// cells that a curved surface cuts is of second order, and tends to first once they are opaque.
double order_in_space(const Comparisons& plan) {
  if (plan.smear > opaque_smear) return 1.5;
  return plan.nodal && plan.smear <= negligible_smear ? 3 : 2;
}

/// In thick cells the errors of mixing are irregular, and those of two bodies may cancel on one
/// coarse grid by chance. So its term, the last, is averaged with that of cells joined in threes.
void add_second_coarse_grid(Comparisons& plan, const Model& model, double order) {
  const CoarsenedGrid coarse(model, plan.solves.front().grid, 3, order);
  Resolution solve = plan.solves.back();
  // If it keeps over four fifths of the cells of the first, the two grids smear alike.
  if (5 * coarse.grid.all().size() > 4 * solve.grid.all().size()) return;
  solve.grid = coarse.grid;
  plan.terms.back().factor /= 2;
  plan.terms.back().uncertainty = 1;
  plan.terms.push_back(
      {Part::space, add_solve(plan, solve, 0), 0, 0.5 / (coarse.error_ratio - 1), 1});
}

/// The fewest directions with which two meshes or orders differ about as they do with the run's.
QuadratureOptions sparse_quadrature(const Model& model, const Options& options) {
  const QuadratureOptions& own = options.quadrature;
  const int order =
      std::max(options.mode == Mode::eigenvalue ? 2 : 4, 2 * options.scattering_order);
  QuadratureOptions sparse{.order = std::min(order, 16)};
  if (needs_even_azimuths(model, own)) {
    sparse = {.type = QuadratureType::product, .polar = order / 2, .azimuthal = own.azimuthal};
  } else if (!model.elements) {
    // A grid sweeps a SIMD pack of directions at once, and gains little with fewer than eight.
    sparse = {.type = QuadratureType::quadruple_range,
              .polar = std::max(2, options.scattering_order + 1),
              .azimuthal = std::max(4, options.scattering_order + 1)};
  }
  const int dimensions = model.grid.dimensions();
  return direction_count(sparse, dimensions) < direction_count(own, dimensions) / 2 ? sparse : own;
}

/// The unknowns of a diamond-difference sweep that would cost as much as one on these elements.
double element_unknowns(const Model& model, Options options, int order) {
  options.element_order = order;
  const MethodSize size = element_method_size(model, options, 1);
  // A node costs about as much as ten cells, and one more for each node of its element.
  return (10 + size.global_cells / model.elements->count()) * size.global_cells * size.directions *
         model.groups;
}

/// The same for one cell of the run's grid.
double unknowns_of_cell(const Comparisons& plan, const Model& model, const Options& options) {
  if (model.elements) {
    return element_unknowns(model, options, options.element_order) /
           static_cast<double>(grid_of(model).all().size());
  }
  const int dimensions = model.grid.dimensions();
  // The work outside the sweep is about that of 32 directions.
  return model.groups * (direction_count(options.quadrature, dimensions) + 32) *
         (plan.nodal ? 1 << dimensions : 1);
}

/// Compares the solve `uncut` with `cut`, which differs from it only in having its cells cut.
void compare_with_cut_cells(Comparisons& plan, int uncut, const Resolution& cut,
                            double uncertainty) {
  const double factor = 1 / (1 - std::pow(0.5, order_in_space(plan)));
  plan.terms.push_back({Part::space, uncut, add_solve(plan, cut, uncut), factor, uncertainty});
}

/// Cells are joined where they can be. The *lone* ones, which cannot, are cut instead.
void compare_with_coarser_grid(Comparisons& plan, const Model& model, const Options& options) {
  const Resolution own = plan.solves.front();
  const int dimensions = own.grid.dimensions();
  const double order = order_in_space(plan);
  const double per_cell = unknowns_of_cell(plan, model, options);
  const auto unknowns = [&](const StructuredGrid& grid) {
    return per_cell * static_cast<double>(grid.all().size());
  };
  Resolution solve = own;
  const CoarsenedGrid coarse(model, own.grid, dimensions == 1 ? 4 : 2, order);
  solve.grid = coarse.grid;
  solve.is_coarsened = coarse.error_ratio > 1;
  const auto compare_lone_cells = [&](Resolution cut, int uncut) {
    cut.grid = coarse.with_lone_cells_cut;
    compare_with_cut_cells(plan, uncut, cut, extrapolated_uncertainty);
  };
  // The estimate must not be what makes a large run too large for the machine.
  constexpr double most_unknowns = 1e9;
  const double cut_unknowns = unknowns(coarse.with_lone_cells_cut);
  plan.omits_thin_regions = cut_unknowns > std::max(most_unknowns, unknowns(own.grid));
  const bool cuts =
      !plan.omits_thin_regions && coarse.with_lone_cells_cut.edges != coarse.grid.edges;
  // Many lone cells are cut with few directions, unless those would leave streaks. They come first,
  // since the other solves need be converged only beside their error.
  Resolution sparse = solve;
  if (cuts && dimensions > 1 && cut_unknowns > std::max(unknowns(own.grid), affordable_unknowns) &&
      (options.mode == Mode::eigenvalue || !has_streaming(model))) {
    sparse.quadrature = sparse_quadrature(model, options);
  }
  const bool is_sparse = sparse.quadrature != own.quadrature;
  if (is_sparse) compare_lone_cells(sparse, add_solve(plan, sparse, 0));
  int base = 0;
  if (solve.is_coarsened) {
    base = add_solve(plan, solve, 0);
    plan.terms.push_back(
        {Part::space, base, 0, 1 / (coarse.error_ratio - 1), extrapolated_uncertainty});
    if (plan.smear > (plan.nodal || model.elements ? negligible_smear : opaque_smear))
      add_second_coarse_grid(plan, model, order);
  }
  if (cuts && !is_sparse) compare_lone_cells(solve, base);
  compare_angles(plan, model, base, unknowns(coarse.grid));
}

/// Richardson extrapolation, from a finer grid if that is affordable, and else from a coarser one.
void compare_grids(Comparisons& plan, const Model& model, const Options& options) {
  Resolution solve = plan.solves.front();
  const double unknowns =
      unknowns_of_cell(plan, model, options) * static_cast<double>(solve.grid.all().size());
  if (std::ldexp(unknowns, solve.grid.dimensions()) > affordable_unknowns)
    return compare_with_coarser_grid(plan, model, options);
  solve.grid = refined_grid(model, solve.grid);
  compare_with_cut_cells(plan, /*uncut=*/0, solve, direct_uncertainty);
  compare_angles(plan, model, 0, unknowns);
}

/// Whether elements are compared with those of other grids, which alone shows the error of mixing.
/// It also costs less than the next order of many linear elements.
bool prefers_other_grids(const Model& model, const Options& options, bool has_mixed_elements) {
  const std::optional<GridElements>& generator = model.elements->generator();
  if (!generator) return false;
  // The sides of a twisted mesh move with its cells, and could leave a point outside.
  const auto has_points = [](const Tally& tally) { return !tally.points.empty(); };
  if (generator->twist != 0 && std::ranges::any_of(model.tallies, has_points)) return false;
  if (has_mixed_elements) return true;
  if (options.element_order > 1 || element_unknowns(model, options, 1) <= affordable_unknowns)
    return false;
  const CoarsenedGrid coarse(model, generator->grid, /*ratio=*/2, /*order=*/2);
  return 2 * coarse.with_lone_cells_cut.all().size() <= generator->grid.all().size();
}

/// On elements a sweep's cost is in proportion to its directions, so the solve `base` is compared
/// with a quadruple-range set of half as many. That has about twice the error of a set of its own
/// type, and a small part of the error of any other.
void compare_with_fewer_angles(Comparisons& plan, int base, int scattering_order) {
  Resolution solve = plan.solves[base];
  const QuadratureOptions own = solve.quadrature;
  const auto fewer = [&](int levels) {
    return std::max((3 * levels + 1) / 4, scattering_order + 1);
  };
  const auto [polar, azimuthal] = levels_of(own);
  solve.quadrature = {
      .type = gauss_type_for(own), .polar = fewer(polar), .azimuthal = fewer(azimuthal)};
  const int other = add_solve(plan, solve, base);
  plan.terms.push_back(own.type == solve.quadrature.type
                           ? Comparison{Part::angle, other, base, 1, 2 * extrapolated_uncertainty}
                           : Comparison{Part::angle, base, other, 1, extrapolated_uncertainty});
}

/// Elements are compared with those of the next order, and quadratures at the lower of the two.
void compare_orders(Comparisons& plan, const Model& model, const Options& options) {
  const auto unknowns = [&](int order) { return element_unknowns(model, options, order); };
  constexpr int highest_order = 3;
  // Beside interfaces and boundaries the flux is not smooth, and an order leaves about this much of
  // the error.
  constexpr double remaining = 0.15;
  const int order = options.element_order;
  const bool is_cheap = order < highest_order && unknowns(order + 1) <= affordable_unknowns;
  Resolution solve = plan.solves.front();
  int lower = 0;
  if (is_cheap || order == 1) {
    if (!is_cheap) solve.quadrature = sparse_quadrature(model, options);
    const int base = solve.quadrature == options.quadrature ? 0 : add_solve(plan, solve, 0);
    ++solve.element_order;
    plan.terms.push_back({Part::space, base, add_solve(plan, solve, base), 1 / (1 - remaining),
                          extrapolated_uncertainty});
  } else {
    --solve.element_order;
    lower = add_solve(plan, solve, 0);
    plan.terms.push_back(
        {Part::space, lower, 0, remaining / (1 - remaining), 2 * extrapolated_uncertainty});
  }
  const auto [polar, azimuthal] = levels_of(options.quadrature);
  const int order_of_angles = plan.solves[lower].element_order;
  if (unknowns(order_of_angles) <= affordable_unknowns / 2 ||
      std::min(polar, azimuthal) < std::max(3, options.scattering_order + 2) ||
      needs_even_azimuths(model, options.quadrature)) {
    compare_angles(plan, model, lower, unknowns(order_of_angles));
  } else {
    compare_with_fewer_angles(plan, lower, options.scattering_order);
  }
}

}  // namespace

Comparisons::Comparisons(const Model& model, const Options& options, bool has_mixed_elements)
    : solves{{grid_of(model), options.element_order, options.quadrature}},
      on_elements(model.elements != nullptr) {
  if (on_elements && prefers_other_grids(model, options, has_mixed_elements)) {
    smear = greatest_smear(model, grid_of(model));
    compare_grids(*this, model, options);
  } else if (on_elements) {
    omits_mixing = has_mixed_elements;
    compare_orders(*this, model, options);
  } else if (model.grid.dimensions() > 0) {
    SchemeChoice scheme = choose_scheme(model, options);
    nodal = scheme.nodal;
    smear = greatest_smear(model, scheme.grid);
    solves.front().grid = std::move(scheme.grid);
    compare_grids(*this, model, options);
  }
}

std::pair<Model, Options> Comparisons::problem(int solve, Model model, Options options) const {
  const Resolution& resolution = solves[solve];
  if (!on_elements) {
    model.grid = resolution.grid;
  } else if (resolution.grid.edges != grid_of(model).edges) {
    GridElements generator = model.elements->generator().value();
    generator.grid = resolution.grid;
    model.elements = std::make_shared<ElementMeshInput>(generator, Location{});
  }
  options.scheme = nodal ? Scheme::nodal : Scheme::diamond;
  options.element_order = resolution.element_order;
  options.quadrature = resolution.quadrature;
  return {std::move(model), std::move(options)};
}

Rays Comparisons::rays_of(int solve) const {
  const Resolution& own = solves.front();
  const Resolution& other = solves[solve];
  if (other.has_space_of(own)) return Rays::borrowed;
  if (other.element_order != own.element_order ||
      !std::ranges::equal(own.grid.edges, other.grid.edges, std::ranges::includes)) {
    return Rays::own;
  }
  return on_elements || smear > negligible_smear ? Rays::fewer : Rays::borrowed;
}

bool estimates_error(const Model& model, const Options& options) {
  return options.error_estimate && options.mode != Mode::transient &&
         (options.mode == Mode::eigenvalue || !model.tallies.empty());
}

QuadratureOptions finer_quadrature(const Model& model, const QuadratureOptions& rule) {
  const auto [polar, azimuthal] = levels_of(rule);
  if (model.grid.dimensions() == 1)
    return {.type = QuadratureType::double_gauss, .polar = std::max(2 * polar, 8)};
  const int more_polar = polar + std::max(1, polar / 3);
  if (needs_even_azimuths(model, rule))
    return {.type = QuadratureType::double_gauss, .polar = more_polar, .azimuthal = 2 * azimuthal};
  return {.type = gauss_type_for(rule),
          .polar = more_polar,
          .azimuthal = azimuthal + std::max(2, azimuthal / 2)};
}

}  // namespace quintet::transport
