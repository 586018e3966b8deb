#include "physics/imc/subcells/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "io/grid_axes.hpp"
#include "physics/common/step_count.hpp"
#include "physics/imc/subcells/survey.hpp"

// An interface is a face at which heat enters or leaves a thick cell abruptly. Subcells widen
// geometrically away from it, so a heat front is resolved equally well at every depth.
namespace quintet::imc {
namespace {

/// A cell at an interface is cut if it is this many thermal mean free paths thick.
constexpr double thick_depth = 3;
/// The first subcell is about this many thick, or half that.
constexpr double first_depth = 2;
/// A cell of several materials is cut at their surface if its optical depth is above this.
constexpr double sliver_depth = 0.3;
/// A face is an interface if the opacity changes across it by this factor, or the temperature by
/// this fraction of the run's highest.
constexpr double opacity_jump = 2;
constexpr double temperature_jump = 0.3;

/// At the distance x from an interface, subcells are as wide as the first plus `slope` x. The first
/// is at least `least_share` of its cell.
struct Grading {
  double slope;
  double least_share;
};
/// The first of these that gives few enough cells is used. The first holds a wall's heat to about
/// 3%; the others give up accuracy for fewer cells.
constexpr std::array gradings{Grading{0.2, 0x1p-10}, Grading{0.25, 0x1p-6}, Grading{0.4, 0x1p-5},
                              Grading{0.7, 0x1p-4}};

/// For each axis, the highest thermal opacity at each interface, by the index of the thick cell and
/// the side of it on which the interface lies.
using Interfaces = std::array<std::map<std::pair<int, int>, double>, 3>;

/// Adds the plane faces of the regions, where they pass through cells that they make opaque.
StructuredGrid cut_at_surfaces(const Model& model, const std::vector<CellSurvey>& cells) {
  const StructuredGrid& grid = model.grid;
  StructuredGrid cut = grid;
  const Part& root = model.geometry.root();
  for (int region = 0; region < root.region_count; ++region) {
    const Shape& shape = model.geometry.regions[root.first_region + region].shape;
    const Box bounds = shape.bounding_box();
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const bool is_ring = grid.is_cylindrical && axis == 0 && shape.kind == ShapeKind::cylinder;
      if (!grid.active[axis] || (shape.surface_varies_along(axis) && !is_ring)) continue;
      Box plane = bounds;
      const double position = face % 2 == 0 ? bounds.low[axis] : bounds.high[axis];
      plane.low[axis] = plane.high[axis] = position;
      std::vector<double>& edges = cut.edges[axis];
      const auto above = std::ranges::upper_bound(edges, position);
      if (above == edges.begin() || above == edges.end()) continue;
      const double width = grid.width(axis, grid.locate(axis, position));
      // A surface within round-off of an edge is on it.
      if (std::min(*above - position, position - *(above - 1)) < 1e-7 * width) continue;
      const IndexBox near = cells_touching(grid, grid.all(), plane);
      for (std::int64_t i = 0; i < near.size(); ++i) {
        const CellSurvey& cell = cells[grid.all().number(near.cell(i))];
        if (!cell.is_mixed || cell.transport_opacity * width < sliver_depth) continue;
        edges.insert(above, position);
        break;
      }
    }
  }
  return cut;
}

/// By cell, bit 2 * axis + side is set if a black body lights that face, and `holds_source` if any
/// other source lies in the cell.
constexpr unsigned holds_source = 1U << 6U;

std::vector<unsigned> mark_sources(const Model& model, const ExternalSources& sources) {
  const std::vector<std::uint8_t> lit = sources.lit_faces();
  std::vector<unsigned> marks(lit.begin(), lit.end());
  for (std::size_t i = 0; i < model.sources.size(); ++i) {
    if (model.sources[i].face >= 0) continue;
    for (const std::int64_t cell : sources.places()[i].cells) marks[cell] |= holds_source;
  }
  return marks;
}

Interfaces find_interfaces(const Model& model, const std::vector<CellSurvey>& cells,
                           const std::vector<unsigned>& marks, double hottest) {
  const StructuredGrid& grid = model.grid;
  const auto is_interface = [&](std::int64_t number, Index3 ijk, int axis, int side) {
    const CellSurvey& own = cells[number];
    const int next = ijk[axis] + 2 * side - 1;
    const BoundaryKind kind = model.boundaries[axis][side].kind;
    if ((next < 0 || next == grid.cells(axis)) && kind != BoundaryKind::periodic) {
      const unsigned driven = holds_source | 1U << static_cast<unsigned>(2 * axis + side);
      return kind == BoundaryKind::vacuum &&
             ((marks[number] & driven) != 0 || own.temperature > temperature_jump * hottest);
    }
    ijk[axis] = (next + grid.cells(axis)) % grid.cells(axis);
    const std::int64_t other = grid.all().number(ijk);
    const auto [low, high] = std::minmax(own.thermal_opacity, cells[other].thermal_opacity);
    return high > opacity_jump * low || ((marks[number] ^ marks[other]) & holds_source) != 0 ||
           std::abs(own.temperature - cells[other].temperature) > temperature_jump * hottest;
  };
  Interfaces interfaces;
  for (const int axis : active_axes(grid)) {
    for (std::int64_t number = 0; number < std::ssize(cells); ++number) {
      const Index3 ijk = grid.all().cell(number);
      const double opacity = cells[number].thermal_opacity;
      if (opacity * grid.width(axis, ijk[axis]) <= thick_depth) continue;
      for (const int side : {0, 1}) {
        if (!is_interface(number, ijk, axis, side)) continue;
        double& highest = interfaces[axis][{ijk[axis], side}];
        highest = std::max(highest, opacity);
      }
    }
  }
  return interfaces;
}

/// Appends the edges that cut the span from edges.back() to `end`, in which subcells should be
/// `low` wide at the start and `high` at the end. Either may be infinite.
void append_graded(double end, double low, double high, double slope, std::vector<double>& edges) {
  const double start = edges.back();
  const double span = end - start;
  if (std::min(low, high) < span) {
    // The widths that grow from the two ends are equal at `middle`. The number of subcells within
    // the distance x of an end is the integral of dx / width.
    const double middle = std::clamp((span + (high - low) / slope) / 2, 0., span);
    const double rising = std::log1p(slope * middle / low) / slope;
    const double total = rising + std::log1p(slope * (span - middle) / high) / slope;
    const auto count = static_cast<int>(std::lround(total));
    for (int i = 1; i < count; ++i) {
      const double number = total * i / count;
      edges.push_back(number < rising ? start + low * std::expm1(slope * number) / slope
                                      : end - high * std::expm1(slope * (total - number)) / slope);
    }
  }
  edges.push_back(end);
}

StructuredGrid graded(const StructuredGrid& grid, const Interfaces& interfaces,
                      const Grading& grading) {
  StructuredGrid cut = grid;
  for (const int axis : active_axes(grid)) {
    const int count = grid.cells(axis);
    // By side and cell, the width of the subcell on that side.
    std::array<std::vector<double>, 2> widths;
    widths.fill(std::vector<double>(count, unbounded));
    for (const auto& [place, opacity] : interfaces[axis]) {
      const auto [cell, side] = place;
      const double width = grid.width(axis, cell);
      // A power of two makes the subcells insensitive to the estimate of the temperature.
      const double share = std::exp2(std::floor(std::log2(first_depth / (opacity * width))));
      widths[side][cell] = width * std::max(share, grading.least_share);
    }
    for (int i = 1, j = count - 2; i < count; ++i, --j) {
      widths[0][i] =
          std::min(widths[0][i], widths[0][i - 1] + grading.slope * grid.width(axis, i - 1));
      widths[1][j] =
          std::min(widths[1][j], widths[1][j + 1] + grading.slope * grid.width(axis, j + 1));
    }
    cut.edges[axis].resize(1);
    for (int i = 0; i < count; ++i)
      append_graded(grid.edges[axis][i + 1], widths[0][i], widths[1][i], grading.slope,
                    cut.edges[axis]);
  }
  return cut;
}

StructuredGrid grade_within(double limit, const StructuredGrid& grid, const Interfaces& interfaces,
                            Log& log) {
  const auto size_of = [](const StructuredGrid& cut) {
    return static_cast<double>(cut.all().size());
  };
  for (const Grading& grading : gradings) {
    StructuredGrid cut = graded(grid, interfaces, grading);
    if (size_of(cut) <= limit) return cut;
  }
  log.warn(fmt::format(
      "cells at the surfaces of opaque material are over {:g} mean free paths thick, and will take "
      "too much heat. Cutting them needs imc.photons of {:.1e}; give that, or grade the mesh",
      thick_depth, 2.1 * size_of(graded(grid, interfaces, gradings.back()))));
  return grid;
}

/// A wall that a cool drive heats may be far more opaque than it would be under the hottest. Black
/// bodies give their own temperatures; hot material only shines on a wall from afar, and cools.
DriveTemperatures drive_temperatures(const std::vector<double>& black_bodies, double initial,
                                     bool is_moving) {
  constexpr double widest_range = 16;
  constexpr double dilution = 4;
  if (black_bodies.empty()) return {is_moving ? initial : initial / dilution, initial};
  const auto [coolest, brightest] = std::ranges::minmax(black_bodies);
  const double hottest = std::max(brightest, initial);
  return {std::max(coolest, hottest / widest_range), hottest};
}

}  // namespace

double max_subcells(double cells, const Options& options) {
  // Every cell emits a photon in each step, so this many cost little beside the deck's own run.
  constexpr double always_allowed = 2000;
  constexpr double max_factor = 4;
  const double limit =
      std::max({always_allowed, max_factor * cells, 0.5 * static_cast<double>(options.photons)});
  return std::min<double>(limit, std::numeric_limits<int>::max());
}

StructuredGrid cut_thick_cells(const RunContext& run_context, const Options& options,
                               const Solver& solver, double hottest) {
  const Model& model = run_context.model;
  const TimeOptions& time = model.time.value();
  const DriveTemperatures drives =
      drive_temperatures(solver.sources().peak_temperatures(time.end.value_or(latest_end(time))),
                         hottest, options.is_moving);
  if (drives.hottest == 0) return model.grid;
  const double limit = max_subcells(static_cast<double>(model.grid.all().size()), options);
  const auto grade = [&](const Model& source, const std::vector<CellSurvey>& cells,
                         const ExternalSources& sources) {
    return grade_within(
        limit, source.grid,
        find_interfaces(source, cells, mark_sources(source, sources), drives.hottest),
        run_context.log);
  };
  const std::vector<CellSurvey> cells =
      survey_cells(solver.material_state().view(), options, drives);
  const StructuredGrid at_surfaces = cut_at_surfaces(model, cells);
  if (at_surfaces.edges == model.grid.edges ||
      static_cast<double>(at_surfaces.all().size()) > limit)
    return grade(model, cells, solver.sources());
  Model cut = model;
  cut.grid = at_surfaces;
  const MaterialState state(cut, options,
                            compute_volume_fractions(cut.geometry, cut.grid, cut.grid.all()));
  return grade(cut, survey_cells(state.view(), options, drives), ExternalSources(cut));
}

}  // namespace quintet::imc
