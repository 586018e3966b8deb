#include "physics/transport/estimate/flux_snapshot.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/messages.hpp"
#include "mesh/elements/nodal_mesh.hpp"
#include "physics/transport/grid/space.hpp"

namespace quintet::transport {
namespace {

/// The boxes of all ranks, given this rank's.
std::vector<IndexBox> all_boxes(const IndexBox& own, const Communicator& ranks) {
  std::vector<double> corners(own.begin.begin(), own.begin.end());
  corners.insert(corners.end(), own.end.begin(), own.end.end());
  corners = ranks.gather_all(corners);
  std::vector<IndexBox> boxes(ranks.size());
  auto corner = corners.begin();
  for (IndexBox& box : boxes) {
    for (int& index : box.begin) index = static_cast<int>(*corner++);
    for (int& index : box.end) index = static_cast<int>(*corner++);
  }
  return boxes;
}

/// How a box of cells of one grid overlaps a box of cells of another.
struct BoxOverlap {
  /// Along one axis, a cell of each box, and the share of the second that the first covers.
  struct Share {
    int from;
    int to;
    double weight;
  };

  BoxOverlap(const StructuredGrid& from_grid, const IndexBox& from, const StructuredGrid& to_grid,
             const IndexBox& to) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double>& first = from_grid.edges[axis];
      const std::vector<double>& second = to_grid.edges[axis];
      for (int i = from.begin[axis], j = to.begin[axis]; i < from.end[axis] && j < to.end[axis];) {
        const double width = std::min(first[i + 1], second[j + 1]) - std::max(first[i], second[j]);
        if (width > 0) shares[axis].push_back({i, j, width / to_grid.width(axis, j)});
        ++(first[i + 1] < second[j + 1] ? i : j);
      }
      if (shares[axis].empty()) continue;
      touched.begin[axis] = shares[axis].front().to;
      touched.end[axis] = shares[axis].back().to + 1;
    }
  }

  /// Adds the values in the cells of `from` to the means over the cells of `touched`.
  void add(const IndexBox& from, const double* values, double* means) const {
    for (const Share& z : shares[2]) {
      for (const Share& y : shares[1]) {
        const std::int64_t source = from.number({0, y.from, z.from});
        const std::int64_t target = touched.number({0, y.to, z.to});
        for (const Share& x : shares[0])
          means[target + x.to] += z.weight * y.weight * x.weight * values[source + x.from];
      }
    }
  }

  std::array<std::vector<Share>, 3> shares;
  IndexBox touched;  ///< the cells of the second box that the first reaches
};

}  // namespace

FluxSnapshot::FluxSnapshot(const Discretisation& space, std::vector<double> values)
    : ranks_(space.communicator),
      values_(std::move(values)),
      stride_(space.layout.stride()),
      rows_(stride_ > 0 ? std::ssize(values_) / stride_ : 0) {
  if (const NodalMesh* mesh = space.nodal_mesh()) {
    element_order_ = mesh->order();
    return;
  }
  const auto& cells = dynamic_cast<const GridSpace&>(space);
  grid_ = cells.xyz_grid;
  box_ = cells.partition.local();
}

std::vector<double> FluxSnapshot::on(const Discretisation& space) const {
  if (const NodalMesh* mesh = space.nodal_mesh()) return on_elements(*mesh, space.layout.stride());
  const auto& cells = dynamic_cast<const GridSpace&>(space);
  return on_grid(cells.xyz_grid, cells.partition.local(), space.layout.stride());
}

/// The two grids are cut among the ranks at different places, so each rank sends its part of every
/// mean to the rank that holds that cell.
std::vector<double> FluxSnapshot::on_grid(const StructuredGrid& grid, const IndexBox& box,
                                          std::int64_t stride) const {
  std::vector<std::vector<double>> parts;
  for (const IndexBox& target : all_boxes(box, ranks_)) {
    const BoxOverlap overlap(grid_, box_, grid, target);
    const std::int64_t size = overlap.touched.size();
    std::vector<double>& part = parts.emplace_back(rows_ * size);
    for (std::int64_t row = 0; row < rows_ && size > 0; ++row)
      overlap.add(box_, &values_[row * stride_], &part[row * size]);
  }
  if (ranks_.size() > 1) parts = exchange_lists(ranks_, parts);

  std::vector<double> means(rows_ * stride);
  auto part = parts.begin();
  for (const IndexBox& source : all_boxes(box_, ranks_)) {
    const IndexBox touched = BoxOverlap(grid_, source, grid, box).touched;
    const std::int64_t size = touched.size();
    for (std::int64_t n = 0; n < size; n += touched.extent(0)) {
      const std::int64_t cell = box.number(touched.cell(n));
      for (std::int64_t row = 0; row < rows_; ++row) {
        for (int i = 0; i < touched.extent(0); ++i)
          means[row * stride + cell + i] += (*part)[row * size + n + i];
      }
    }
    ++part;
  }
  return means;
}

/// The partition depends on the mesh alone, so a rank has the same elements at every order.
std::vector<double> FluxSnapshot::on_elements(const NodalMesh& mesh, std::int64_t stride) const {
  std::vector<double> result(rows_ * stride);
  std::array<std::vector<double>, element_kinds> weights;  // by (new node, old node)
  std::int64_t first = 0;
  for (int element = 0; element < mesh.elements().size(); ++element) {
    const LagrangeBasis& to = mesh.basis(element);
    const LagrangeBasis& from = LagrangeBasis::get(to.kind(), element_order_);
    const auto size = static_cast<std::size_t>(from.size());
    std::vector<double>& table = weights[static_cast<int>(to.kind())];
    for (int node = static_cast<int>(table.size() / size); node < to.size(); ++node) {
      table.resize(table.size() + size);
      from.values(to.position(node), std::span(table).last(size));
    }
    assert(first + from.size() <= stride_);
    for (std::int64_t row = 0; row < rows_; ++row) {
      for (int node = 0; node < to.size(); ++node) {
        double& value = result[row * stride + mesh.first_node(element) + node];
        for (std::size_t i = 0; i < size; ++i)
          value += table[node * size + i] * values_[row * stride_ + first + i];
      }
    }
    first += from.size();
  }
  return result;
}

}  // namespace quintet::transport
