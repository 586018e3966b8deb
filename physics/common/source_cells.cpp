// Finds the cells of a structured grid that a source occupies, and averages its strength (its
// emission rate by group, as an Expression) over each of them and over a time interval.

#include "physics/common/source_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "core/batch_expressions.hpp"
#include "core/kokkos.hpp"
#include "core/temporary.hpp"
#include "mesh/geometry/mixing.hpp"
#include "physics/common/fail_on_all_ranks.hpp"

namespace quintet {
namespace {

/// The box within one cell over which the source strength is averaged.
struct QuadratureCell {
  Kokkos::Array<double, 3> centre;
  Kokkos::Array<double, 3> half_width;
  std::uint64_t global_index;  ///< the cell's number in the whole grid, the key of random()
  double volume;  ///< the source's volume in the cell, times the `scale` of make_quadrature_cells()
};

/// A node on [-1, 1] of the midpoint rule, or of the three-point Gauss-Legendre rule in each of
/// `nodes` / 3 equal parts. The weights sum to one, to give a mean.
struct GaussNode {
  double place = 0;
  double weight = 1;

  KOKKOS_FUNCTION GaussNode(int node, int nodes) {
    if (nodes == 1) return;
    const int parts = nodes / 3;
    const int part = node / 3;
    place = (2 * part + 1 - parts + (node % 3 - 1) * math::sqrt(0.6)) / parts;
    weight = (node % 3 == 1 ? 8.0 / 18 : 5.0 / 18) / parts;
  }
};

/// Adds to rates[group * cells + cell] the volume times the mean of the strength over the cell, at
/// one time, with its `time_weight`. On a cylindrical mesh the mean is weighted by the radius.
struct AverageStrength {
  Array1<const QuadratureCell> quadrature_cells;
  Index3 nodes;  ///< the number of Gauss points along x, y and z
  int groups;
  bool is_cylindrical;
  Array1<double> rates;
  double time_weight = 1;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    const auto cells = static_cast<std::int64_t>(quadrature_cells.extent(0));
    const std::int64_t first = number * batch.size();
    const auto count = static_cast<int>(math::min<std::int64_t>(batch.size(), cells - first));
    const double* weights = batch.spare(0);
    for (int sample = 0; sample < nodes[0] * nodes[1] * nodes[2]; ++sample) {
      write_sample(batch, &quadrature_cells(first), count, sample);
      batch.evaluate(count);
      for (int group = 0; group < groups; ++group) {
        const double* strengths = batch.result(group);
        double* sums = &rates(group * cells + first);
        for (int i = 0; i < count; ++i) sums[i] += weights[i] * strengths[i];
      }
    }
    return 0;
  }

  /// Writes the points of one Gauss node in each cell, and their weights in the spare register.
  KOKKOS_FUNCTION void write_sample(const Batch& batch, const QuadratureCell* cells, int count,
                                    int sample) const {
    double weight = time_weight;
    const double radial_place = is_cylindrical ? GaussNode(sample % nodes[0], nodes[0]).place : 0;
    for (int axis = 0, rest = sample; axis < 3; rest /= nodes[axis++]) {
      const GaussNode node(rest % nodes[axis], nodes[axis]);
      weight *= node.weight;
      double* values = batch.argument(batch_argument::position + axis);
      for (int i = 0; values != nullptr && i < count; ++i)
        values[i] = cells[i].centre[axis] + node.place * cells[i].half_width[axis];
    }
    double* weights = batch.spare(0);
    for (int i = 0; i < count; ++i) {
      const double offset = radial_place * cells[i].half_width[0];
      weights[i] = weight * cells[i].volume * (offset != 0 ? 1 + offset / cells[i].centre[0] : 1);
    }
    for (int i = 0; batch.argument(batch_argument::cell) != nullptr && i < count; ++i)
      batch.set_cell(i, cells[i].global_index);
  }
};

Array1<QuadratureCell> make_quadrature_cells(const SourceCells& cells, double scale) {
  std::vector<QuadratureCell> quadrature_cells;
  quadrature_cells.reserve(cells.cells.size());
  for (std::size_t i = 0; i < cells.cells.size(); ++i) {
    const Box& box = cells.bounds[i];
    const Vector3 centre = box.centre();
    quadrature_cells.push_back({{centre[0], centre[1], centre[2]},
                                {0.5 * box.width(0), 0.5 * box.width(1), 0.5 * box.width(2)},
                                static_cast<std::uint64_t>(cells.global_cells[i]),
                                scale * cells.volumes[i]});
  }
  return temporary_copy("source::quadrature_cells", quadrature_cells);
}

/// The cells of the whole grid that a point touches, allowing for round-off in the edges.
IndexBox cells_at(const StructuredGrid& grid, const Vector3& point) {
  Box around{point, point};
  for (int axis = 0; axis < 3; ++axis) {
    const double tolerance = 1e-9 * grid.width(axis, grid.locate(axis, point[axis]));
    around.low[axis] -= tolerance;
    around.high[axis] += tolerance;
  }
  return cells_touching(grid, grid.all(), around);
}

void add_cell(SourceCells& result, const Model& model, const IndexBox& box, const Index3& cell,
              double volume, const Box& bounds) {
  result.cells.push_back(box.number(cell));
  result.global_cells.push_back(model.grid.all().number(cell));
  result.volumes.push_back(volume);
  result.bounds.push_back(bounds);
  result.total_volume += volume;
}

SourceCells point_cells(const Model& model, const Vector3& point, const IndexBox& box) {
  SourceCells result;
  const IndexBox near = cells_at(model.grid, point);
  const double share = 1 / static_cast<double>(near.size());
  for (std::int64_t i = 0; i < near.size(); ++i) {
    if (box.contains(near.cell(i)))
      add_cell(result, model, box, near.cell(i), share, {point, point});
  }
  return result;
}

SourceCells volume_cells(const Model& model, const Source& source, const IndexBox& box) {
  SourceCells result;
  const Box extent = source.shape.bounding_box();
  const IndexBox near = cells_touching(model.grid, box, extent);
  std::vector<Piece> pieces;
  for (std::int64_t i = 0; i < near.size(); ++i) {
    const Index3 cell = near.cell(i);
    const Box bounds = cell_bounds(model.grid, cell);
    cut_into_pieces(model.geometry, model.grid, bounds, source.shape, pieces);
    double fraction = 0;
    for (const Piece& piece : pieces) {
      if (source.material >= 0 && piece.fill.material != source.material) continue;
      if (source.region >= 0 && piece.fill.region != source.region) continue;
      if (piece.fill.region != Fill::outside) fraction += piece.fraction;
    }
    if (fraction == 0) continue;
    add_cell(result, model, box, cell, fraction * model.grid.volume(cell),
             bounds.intersection(extent));
  }
  return result;
}

/// Averages with this many Gauss points along each coordinate that the strength depends on.
std::vector<double> average_with(int nodes, const Source& source, const SourceCells& cells,
                                 AverageStrength kernel, double on, double off) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto has_width = [&](const Box& box) { return box.width(axis) > 0; };
    // The first three values of Variable are x, y and z.
    const bool varies = any_depends_on(source.strength, static_cast<Variable>(axis));
    kernel.nodes[axis] = varies && std::ranges::any_of(cells.bounds, has_width) ? nodes : 1;
  }
  fill_array(kernel.rates, 0.0);
  BatchExpressions strength("source::average", source.strength, {.spare_registers = 1}, /*seed=*/0);
  const std::int64_t batches =
      (std::ssize(cells.cells) + strength.batch_size() - 1) / strength.batch_size();
  const int times = off > on && any_depends_on(source.strength, Variable::t) ? nodes : 1;
  for (int i = 0; i < times; ++i) {
    const GaussNode node(i, times);
    kernel.time_weight = node.weight;
    strength.for_each_batch(batches, 0.5 * (on + off) + node.place * 0.5 * (off - on), kernel);
  }
  return to_host(kernel.rates);
}

/// Collective. A table may have a peak within a cell or a step, so a strength that calls one is
/// averaged over more and more points, until the rates settle or would cost too much.
std::vector<double> average_strength(const Source& source, const SourceCells& cells,
                                     const AverageStrength& kernel, double on, double off) {
  std::vector<double> rates = average_with(3, source, cells, kernel, on, off);
  if (std::ranges::none_of(source.strength, &Expression::calls_table)) return rates;
  constexpr double max_samples = 1e7;
  constexpr double tolerance = 1e-3;
  double dimensions = off > on && any_depends_on(source.strength, Variable::t) ? 1 : 0;
  for (const Variable axis : {Variable::x, Variable::y, Variable::z})
    dimensions += any_depends_on(source.strength, axis) ? 1 : 0;
  const double count = cells.ranks.sum(static_cast<double>(rates.size()));
  for (int nodes = 12; nodes < 1000 && count * std::pow(nodes, dimensions) <= max_samples;
       nodes *= 4) {
    const std::vector<double> coarse =
        std::exchange(rates, average_with(nodes, source, cells, kernel, on, off));
    double change = 0;
    double total = 0;
    for (std::size_t i = 0; i < rates.size(); ++i) {
      change += std::abs(rates[i] - coarse[i]);
      total += std::abs(rates[i]);
    }
    if (cells.ranks.sum(change) < tolerance * cells.ranks.sum(total)) break;
  }
  return rates;
}

/// Returns a message about the first rate that is negative or not finite, or an empty string.
std::string invalid_rate_message(const Source& source, const SourceCells& cells,
                                 const std::vector<double>& rates, double time) {
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (std::isfinite(rates[i]) && rates[i] >= 0) continue;
    const std::size_t group = i / cells.cells.size();
    const bool is_finite = std::isfinite(rates[i]);
    // A constant may be negative here. The schema has already refused negative constants in a deck,
    // so this is an adjoint source, whose response function may have either sign.
    if (is_finite && source.strength[group].is_constant()) continue;
    const Vector3 at = cells.bounds[i % cells.cells.size()].centre();
    return fmt::format(
        "the source '{}' is {}{} near ({:g}, {:g}, {:g}) at t = {:g}; check its "
        "expression there{}",
        source.name, is_finite ? "negative" : "not finite",
        source.strength.size() > 1 ? fmt::format(" in group {}", group) : "", at[0], at[1], at[2],
        time, is_finite ? ", or cut it off with max(0, ...)" : "");
  }
  return {};
}

}  // namespace

SourceCells source_cells(const Model& model, const Source& source, const IndexBox& box,
                         const Communicator& communicator) {
  SourceCells result =
      source.point ? point_cells(model, *source.point, box) : volume_cells(model, source, box);
  result.is_cylindrical = model.grid.is_cylindrical;
  sum_source_volume(communicator, source, result);
  return result;
}

void sum_source_volume(const Communicator& ranks, const Source& source, SourceCells& cells) {
  cells.ranks = ranks;
  cells.total_volume = ranks.sum(cells.total_volume);
  if (cells.total_volume > 0) return;
  if (source.point) {
    throw InputError(
        source.where,
        fmt::format("the point of the source '{}' lies outside the mesh; move it inside",
                    source.name));
  }
  throw InputError(source.where, fmt::format("the source '{}' has no volume inside the mesh; check "
                                             "its shape, material and region",
                                             source.name));
}

std::vector<double> source_rates(const Source& source, const SourceCells& cells, double start,
                                 double end) {
  assert(cells.volumes.size() == cells.cells.size());
  assert(cells.bounds.size() == cells.cells.size());
  assert(cells.global_cells.size() == cells.cells.size());
  const std::size_t groups = source.strength.size();
  // The part of [start, end] during which the source is on.
  const double on = std::max(start, source.start);
  const double off = std::min(end, source.end);
  const bool is_instant = start == end;
  if (is_instant ? off < on : off <= on) return std::vector<double>(groups * cells.cells.size());
  const double active_fraction = is_instant ? 1 : (off - on) / (end - start);

  // A total rate is spread evenly over the source's volume, which makes it a rate density.
  const AverageStrength kernel{
      .quadrature_cells = make_quadrature_cells(
          cells, source.is_total_rate ? active_fraction / cells.total_volume : active_fraction),
      .groups = static_cast<int>(groups),
      .is_cylindrical = cells.is_cylindrical,
      .rates = temporary<double>("source::rates",
                                 std::ssize(source.strength) * std::ssize(cells.cells))};
  std::vector<double> rates = average_strength(source, cells, kernel, on, off);
  fail_on_all_ranks(cells.ranks, source.where, invalid_rate_message(source, cells, rates, on));
  return rates;
}

}  // namespace quintet
