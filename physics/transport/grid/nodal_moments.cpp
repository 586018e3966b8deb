#include "physics/transport/grid/nodal_moments.hpp"

#include <algorithm>

namespace quintet::transport {
namespace {

/// The sub-cells that an emission fills, in ascending order.
std::vector<std::int64_t> filled_sub_cells(const GridSpace& space, const GridEmission& emission) {
  std::vector<std::int64_t> filled;
  for (std::size_t i = 0; i < emission.cells.size(); ++i) {
    const Box whole = cell_bounds(space.xyz_grid, space.partition.local().cell(emission.cells[i]));
    if (std::ranges::all_of(Index3{0, 1, 2}, [&](int axis) {
          return emission.bounds[i].width(axis) >= (1 - 1e-9) * whole.width(axis);
        })) {
      filled.push_back(emission.cells[i]);
    }
  }
  std::ranges::sort(filled);
  return filled;
}

/// The share of `part` in a source at `centre`, among the sub-cells of `cell`. A source at x, from
/// -1 to 1, projects onto 1 + 3 x x', of which the upper half has 1/2 + 3 x / 4.
double share_of(const StructuredGrid& grid, const IndexBox& cell, const Index3& part,
                const Vector3& centre) {
  double share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    const int upper = cell.begin[axis] + 1;
    const double x = (centre[axis] - grid.edges[axis][upper]) / grid.width(axis, upper);
    share *= std::clamp(0.5 + (part[axis] == upper ? 0.75 : -0.75) * x, 0.0, 1.0);
  }
  return share;
}

GridEmission projected(const GridSpace& space, const GridEmission& emission, bool is_smooth) {
  const IndexBox& local = space.partition.local();
  const auto filled = is_smooth ? filled_sub_cells(space, emission) : std::vector<std::int64_t>();
  GridEmission result;
  std::vector<std::pair<std::size_t, double>> origins;  // an entry of `emission`, and its share
  for (std::size_t i = 0; i < emission.cells.size(); ++i) {
    const IndexBox cell = space.sub_cells.siblings(local.cell(emission.cells[i]));
    bool is_filled = true;
    for (std::int64_t n = 0; n < cell.size(); ++n)
      is_filled = is_filled && std::ranges::binary_search(filled, local.number(cell.cell(n)));
    for (std::int64_t n = 0; n < (is_filled ? 1 : cell.size()); ++n) {
      result.cells.push_back(is_filled ? emission.cells[i] : local.number(cell.cell(n)));
      origins.emplace_back(
          i, is_filled ? 1
                       : share_of(space.xyz_grid, cell, cell.cell(n), emission.bounds[i].centre()));
    }
  }
  for (int g = 0; g < space.layout.groups(); ++g) {
    for (const auto& [i, share] : origins)
      result.rates.push_back(share * emission.rates[g * emission.cells.size() + i]);
  }
  return result;
}

}  // namespace

std::vector<GridEmission> with_linear_moments(const GridSpace& space,
                                              std::vector<GridEmission> emissions, bool is_smooth) {
  if (!space.nodal()) return emissions;
  for (GridEmission& emission : emissions) emission = projected(space, emission, is_smooth);
  return emissions;
}

/// Along each axis, the means over the halves give a quarter of the product of the slopes, where
/// the integral has a third.
Array2<double> times_mass_matrix(const GridSpace& space, const Array2<double>& rows) {
  const Array2<double> result("transport::weighted", rows.extent(0), rows.extent(1));
  copy_array(result, rows);
  std::int64_t apart = 1;
  for (int axis = 0; axis < space.dimensions; apart *= space.grid.local.extent(axis++)) {
    Kokkos::parallel_for(
        "transport::mass_matrix", Range(0, space.layout.cells() / 2),
        KOKKOS_LAMBDA(std::int64_t pair) {
          const std::int64_t low = pair / apart * 2 * apart + pair % apart;
          for (int g = 0; g < result.extent_int(0); ++g) {
            const double more = (result(g, low + apart) - result(g, low)) / 6;
            result(g, low) -= more;
            result(g, low + apart) += more;
          }
        });
  }
  return result;
}

std::vector<TallyWeight> sub_cell_weights(const SubCells& sub_cells, const Tally& tally,
                                          const CellPieces& pieces) {
  const IndexBox& local = sub_cells.partition.local();
  std::vector<TallyWeight> given = tally_weights(sub_cells.model(), tally, local, pieces);
  // Only a shape is cut anew in each sub-cell, where it may find other materials than the cell has.
  if (!sub_cells.scheme.nodal || tally.place != TallyPlace::shape) return given;
  std::vector<TallyWeight> weights;
  for (TallyWeight weight : given) {
    if (pieces.of(weight.cell).size() == 1) {
      weights.push_back(weight);
      continue;
    }
    const IndexBox cell = sub_cells.siblings(local.cell(weight.cell));
    weight.volume /= static_cast<double>(cell.size());
    for (std::int64_t n = 0; n < cell.size(); ++n) {
      weight.cell = local.number(cell.cell(n));
      weights.push_back(weight);
    }
  }
  return weights;
}

Array2<double> means_over_deck_cells(const GridSpace& space, const Array2<double>& rows) {
  const GridPartition& partition = space.partition;
  const Vector volumes = space.volumes;
  const IndexBox deck = partition.deck.local();
  const IndexBox local = partition.local();
  Kokkos::Array<Array1<int>, 3> first;
  for (int axis = 0; axis < 3; ++axis)
    first[axis] = to_device("transport::first_sub_cell", partition.first[axis]);
  const Array2<double> means("transport::field", rows.extent(0), deck.size());
  Kokkos::parallel_for(
      "transport::deck_means", Range(0, deck.size()), KOKKOS_LAMBDA(std::int64_t number) {
        const Index3 cell = deck.cell(number);
        IndexBox own;
        for (int a = 0; a < 3; ++a) {
          own.begin[a] = first[a](cell[a]) - local.begin[a];
          own.end[a] = first[a](cell[a] + 1) - local.begin[a];
        }
        double volume = 0;
        for (std::int64_t n = 0; n < own.size(); ++n) {
          const Index3 at = own.cell(n);
          const std::int64_t place =
              (std::int64_t{at[2]} * local.extent(1) + at[1]) * local.extent(0) + at[0];
          volume += volumes(place);
          for (int g = 0; g < rows.extent_int(0); ++g)
            means(g, number) += volumes(place) * rows(g, place);
        }
        for (int g = 0; g < rows.extent_int(0); ++g) means(g, number) /= volume;
      });
  return means;
}

}  // namespace quintet::transport
