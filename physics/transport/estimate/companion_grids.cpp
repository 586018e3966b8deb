#include "physics/transport/estimate/companion_grids.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "physics/common/element_mesh_input.hpp"
#include "physics/transport/grid/interfaces.hpp"

namespace quintet::transport {
namespace {

/// Where the flat surfaces of a model lie along one axis of a grid.
class AxisSurfaces {
 public:
  AxisSurfaces(const Model& model, const StructuredGrid& grid, int axis)
      : grid_(grid),
        axis_(axis),
        is_kept_(grid.edges[axis].size()),
        interfaces_(grid.cells(axis)),
        parts_(grid.cells(axis), 2) {
    is_kept_.front() = is_kept_.back() = true;
    for (int i = 0; i < grid.cells(axis); ++i) {
      const double growth = i > 0 ? grid.width(axis, i) / grid.width(axis, i - 1) : 1;
      if (std::max(growth, 1 / growth) > greatest_growth) is_kept_[i] = true;
    }
    for (const PlacedPart& part : parts_along(model.geometry, axis)) add_part(part);
    add_shape(model.geometry.domain);
    for (const Source& source : model.sources) add_shape(source.shape);
    for (const Tally& tally : model.tallies) add_shape(tally.shape);
  }

  /// Whether a coarser grid must have this edge.
  [[nodiscard]] bool is_kept(int edge) const { return is_kept_[edge]; }
  /// Appends the edges at which a finer grid cuts this cell.
  void add_cuts(int cell, std::vector<double>& edges) const {
    if (interfaces_[cell] && parts_[cell] == 2) {
      edges.push_back(*interfaces_[cell]);
      return;
    }
    for (int part = 1; part < parts_[cell]; ++part)
      edges.push_back(grid_.edges[axis_][cell] + grid_.width(axis_, cell) * part / parts_[cell]);
  }

 private:
  /// Neighbours whose widths differ by more than this factor are never joined.
  static constexpr double greatest_growth = 1.9;

  /// A surface keeps the edge on which it lies. An interface within a cell keeps both its edges.
  void add_plane(double position, bool is_interface) {
    constexpr double near = 1e-4;  // of the cell's width
    const int cell = grid_.locate(axis_, position);
    const double along = (position - grid_.edges[axis_][cell]) / grid_.width(axis_, cell);
    if (along < -near || along > 1 + near) return;
    if (along < near || along > 1 - near) {
      is_kept_[cell + (along < near ? 0 : 1)] = true;
    } else if (is_interface) {
      is_kept_[cell] = is_kept_[cell + 1] = true;
      interfaces_[cell] = position;
    }
  }

  /// A sphere or a cylinder that is smeared over whole cells looks no different on a coarser grid,
  /// so those cells are kept, and are cut finely enough to show it.
  void add_curved_surface(double centre, double radius) {
    constexpr double widest = 0.75;  // of the radius
    constexpr double most_parts = 4;
    const std::vector<double>& edges = grid_.edges[axis_];
    if (centre + radius < edges.front() || centre - radius > edges.back()) return;
    const int last = grid_.locate(axis_, centre + radius);
    for (int cell = grid_.locate(axis_, centre - radius); cell <= last; ++cell) {
      const double parts = std::ceil(grid_.width(axis_, cell) / (widest * radius));
      if (parts <= 1) continue;
      is_kept_[cell] = is_kept_[cell + 1] = true;
      parts_[cell] = std::max(parts_[cell], static_cast<int>(std::min(parts, most_parts)));
    }
  }

  void add_shape(const Shape& shape) {
    if (shape.radius > 0 && shape.surface_varies_along(axis_))
      add_curved_surface(shape.centre[axis_], shape.radius);
    add_plane(shape.bounds.low[axis_], /*is_interface=*/true);
    add_plane(shape.bounds.high[axis_], /*is_interface=*/true);
  }

  /// The side of a pin cell has the same moderator on both faces, but that of a homogeneous cell is
  /// an interface.
  void add_part(const PlacedPart& part) {
    for (const Region& region : part.regions) add_shape(region.shape);
    if (part.pitch == 0) return;
    for (const double side : {-0.5, 0.5})
      add_plane(part.origin + side * part.pitch, part.regions.size() == 1);
  }

  const StructuredGrid& grid_;
  int axis_;
  std::vector<bool> is_kept_;
  std::vector<std::optional<double>> interfaces_;  ///< by cell, a flat surface within it
  std::vector<int> parts_;  ///< by cell, the number that a finer grid cuts it into
};

}  // namespace

const StructuredGrid& grid_of(const Model& model) {
  if (!model.elements) return model.grid;
  const std::optional<GridElements>& generator = model.elements->generator();
  return generator ? generator->grid : model.grid;
}

StructuredGrid refined_grid(const Model& model, const StructuredGrid& grid) {
  StructuredGrid fine = grid;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.active[axis]) continue;
    const AxisSurfaces surfaces(model, grid, axis);
    std::vector<double>& edges = fine.edges[axis];
    edges.resize(1);
    for (int i = 0; i < grid.cells(axis); ++i) {
      surfaces.add_cuts(i, edges);
      edges.push_back(grid.edges[axis][i + 1]);
    }
  }
  return fine;
}

CoarsenedGrid::CoarsenedGrid(const Model& model, const StructuredGrid& fine, int ratio,
                             double order)
    : grid(fine), with_lone_cells_cut(fine) {
  double joined_cells = 0;
  double joined_error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!fine.active[axis]) continue;
    const AxisSurfaces surfaces(model, fine, axis);
    std::vector<double>& edges = grid.edges[axis];
    std::vector<double>& cut_edges = with_lone_cells_cut.edges[axis];
    edges.resize(1);
    cut_edges.resize(1);
    // The cells between two kept edges are shared as evenly as possible among the coarse ones.
    for (int first = 0, end = 1; end <= fine.cells(axis); ++end) {
      if (!surfaces.is_kept(end)) continue;
      const int count = end - first;
      const int coarse = (count + ratio - 1) / ratio;
      if (count == 1) surfaces.add_cuts(first, cut_edges);
      for (int i = 1, previous = 0; i <= coarse; ++i) {
        const auto next = static_cast<int>(std::lround(1.0 * i * count / coarse));
        edges.push_back(fine.edges[axis][first + next]);
        cut_edges.push_back(edges.back());
        if (count > 1) joined_error += std::pow(next - previous, order + 1);
        previous = next;
      }
      if (count > 1) joined_cells += count;
      first = end;
    }
  }
  if (joined_cells > 0) error_ratio = joined_error / joined_cells;
}

}  // namespace quintet::transport
