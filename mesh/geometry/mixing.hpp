#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/geometry/geometry.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet {

/// The share of a box that has one fill.
struct Piece {
  Fill fill;
  double fraction = 0;
};

/// The space of a cell. Along an omitted axis it has no width and lies at zero.
[[nodiscard]] Box cell_bounds(const StructuredGrid& grid, const Index3& cell);

/// The cells of `box` that reach into `bounds`, or to its faces.
[[nodiscard]] IndexBox cells_touching(const StructuredGrid& grid, const IndexBox& box,
                                      const Box& bounds);

/// Replaces `pieces` by those of a finite box that lie inside `within`, as fractions of the whole
/// box. They are exact, except where the cut varies along all three axes: there they are good to
/// 1e-6. Along an axis of no width the box is a slice.
void cut_into_pieces(const Geometry& geometry, const Box& box, const Shape& within,
                     std::vector<Piece>& pieces);

/// The same for a box within a cell of `grid`. On a cylindrical grid they are fractions of a ring,
/// and good to 1e-3 of it.
void cut_into_pieces(const Geometry& geometry, const StructuredGrid& grid, const Box& box,
                     const Shape& within, std::vector<Piece>& pieces);

/// The pieces of every cell of an IndexBox, by the cell's number within it.
struct CellPieces {
  std::vector<std::size_t> offsets{0};
  std::vector<Piece> pieces;

  [[nodiscard]] std::int64_t cells() const { return static_cast<std::int64_t>(offsets.size()) - 1; }
  [[nodiscard]] std::span<const Piece> of(std::int64_t cell) const {
    return std::span(pieces).subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
  }
};

/// A cell's pieces do not depend on the box that it is mixed in.
[[nodiscard]] CellPieces mix_cells(const Geometry& geometry, const StructuredGrid& grid,
                                   const IndexBox& box);

struct MaterialShare {
  int material = 0;
  double fraction = 0;

  auto operator<=>(const MaterialShare&) const = default;
};

/// Shares in order of material, which sum to 1.
using Mixture = std::vector<MaterialShare>;

struct Mixtures {
  std::vector<Mixture> distinct;
  std::vector<int> of_cell;  ///< an index into `distinct`
};

/// Fractions are rounded to 1.5e-11, so that cells that differ by round-off share a mixture.
[[nodiscard]] Mixtures distinct_mixtures(const CellPieces& cells);

}  // namespace quintet
