#include "physics/transport/point_interpolation.hpp"

namespace quintet::transport {
namespace {

constexpr int corners = 8;

/// Two cells along one axis, and the weight of the second.
struct Bracket {
  std::array<int, 2> cells{};
  double share = 0;
};

Bracket bracket(const SweepGrid& grid, int axis, double x) {
  const StructuredGrid& whole = grid.whole;
  const int count = whole.cells(axis);
  if (count == 1) return {};
  const int own = whole.locate(axis, x);
  const double centre = whole.centre(axis, own);
  const int step = x < centre ? -1 : 1;
  const int beyond = own + step;
  if (grid.periodic(axis) || (0 <= beyond && beyond < count)) {
    const int other = (beyond + count) % count;
    return {{own, other},
            2 * step * (x - centre) / (whole.width(axis, own) + whole.width(axis, other))};
  }
  const int inner = own - step;
  const double inner_centre = whole.centre(axis, inner);
  const double linear = (x - centre) / (inner_centre - centre);
  if (!grid.mirror(axis, step > 0 ? 1 : 0)) return {{own, inner}, linear};
  const double mirror = whole.edges[axis][step > 0 ? count : 0];
  return {{own, inner}, linear * (x + centre - 2 * mirror) / (inner_centre + centre - 2 * mirror)};
}

}  // namespace

PointInterpolation::PointInterpolation(const Discretisation& space,
                                       const std::vector<Vector3>& points)
    : communicator_(space.communicator) {
  const SweepGrid& grid = space.grid;
  std::vector<std::int64_t> cells;
  std::vector<double> weights;
  for (const Vector3& point : points) {
    std::array<Bracket, 3> brackets;
    for (int axis = 0; axis < 3; ++axis)
      brackets[axis] = bracket(grid, axis, grid.reordered(point)[axis]);
    for (int corner = 0; corner < corners; ++corner) {
      Index3 cell{};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const int which = corner >> axis & 1;
        cell[axis] = brackets[axis].cells[which];
        weight *= which == 1 ? brackets[axis].share : 1 - brackets[axis].share;
      }
      const bool here = grid.local.contains(cell);
      cells.push_back(here ? grid.local.number(cell) : 0);
      weights.push_back(here ? weight : 0);
    }
  }
  cells_ = to_device("transport::point_cells", cells);
  weights_ = to_device("transport::point_weights", weights);
}

std::vector<double> PointInterpolation::operator()(const Array2<double>& flux) const {
  if (cells_.size() == 0) return {};
  const auto cells = cells_;
  const auto weights = weights_;
  const Array2<double> values("transport::point_flux", cells.size() / corners, flux.extent(0));
  Kokkos::parallel_for(
      "transport::interpolate", Range(0, values.extent(0)), KOKKOS_LAMBDA(std::int64_t point) {
        for (int g = 0; g < values.extent_int(1); ++g) {
          for (std::int64_t i = point * corners; i < (point + 1) * corners; ++i) {
            values(point, g) += weights(i) * flux(g, cells(i));
          }
        }
      });
  std::vector<double> result = to_host(values);
  communicator_.sum(result);
  return result;
}

}  // namespace quintet::transport
