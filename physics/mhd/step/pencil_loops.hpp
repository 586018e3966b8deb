#pragma once

// The short SIMD loops over pencils (lines of cells) from which the CPU driver composes a stage.
// Each is compiled once for each method, and they pass their results through buffers that stay in
// the cache.

#include <array>

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/pointwise/methods.hpp"
#include "physics/mhd/pointwise/scalars.hpp"

namespace quintet::mhd {

/// About this many cells go through the loops together.
inline constexpr int batch_cells = 64;
/// The stride between variables in a buffer of edge states or fluxes, which are in the face's
/// frame. It has room for a batch, two more rows for the sweep along y, and one pack.
inline constexpr int buffer_stride = 3 * batch_cells + 8;

/// Rows of primitive variables, in the frame of the mesh, to be reconstructed along `axis`.
struct Pencils {
  std::array<const double*, 5> cells;  ///< the first cell, shifted by -2 to 2 along the axis
  int variable_stride;
  int row_stride;
  int rows;
  int width;        ///< the cells in a row, which runs along x
  int edge_stride;  ///< the stride between rows in the buffers of edge states
  int axis;
};

/// Applies the ScalarLimiter to both edges of the cells that have been reconstructed.
void limit_scalars(const Pencils& pencils, const Gas& gas, const ScalarLimits& limits,
                   double dt_over_width, double* lower, double* upper);

/// The low faces along `axis` of rows of cells, and along x also the high face of each row.
struct ShockFaces {
  const BlockReader& marks;
  int block;
  Index3 first;
  int rows;
  int width;
  int stride;  ///< between rows in the buffers of edge states and fluxes
  int axis;
};

/// Replaces the fluxes through those faces that cross a shock front by HLL's.
void solve_in_shocks(const ShockFaces& faces, const double* left, const double* right,
                     const Gas& gas, double cleaning_speed, double* flux);

/// Pointers to the loops that are compiled for one gas and method.
struct PencilLoops {
  PencilLoops(const Method& method, const Gas& gas);

  /// Converts `rows` rows of `width` cells from conserved to primitive variables, in whole packs.
  void (*convert)(const BlockReader::CellRef& from, int rows, int width, double* to,
                  int variable_stride, int row_stride, const Gas& gas);
  /// Reconstructs both edge states of every cell. Each row is written in whole packs, before the
  /// next.
  void (*reconstruct)(const Pencils& pencils, const Method& method, const Gas& gas, double* lower,
                      double* upper);
  /// Solves the Riemann problems at `count` faces, for their fluxes.
  void (*solve)(const double* left, const double* right, int count, const Gas& gas,
                double cleaning_speed, double* flux);
};

}  // namespace quintet::mhd
