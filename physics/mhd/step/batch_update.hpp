#pragma once

// The CPU driver's update of a batch of rows from their fluxes (docs/mhd-methods.md, eq. 9).

#include <algorithm>

#include "physics/mhd/step/gravity_work.hpp"
#include "physics/mhd/step/pencil_loops.hpp"

namespace quintet::mhd {

/// The fluxes through the low and the high faces of a batch of cells along one axis.
struct BatchFluxes {
  double* low = nullptr;
  double* high = nullptr;
  int row_stride = 0;
  int axis = 0;

  /// The first variable's flux through the low (0) or high (1) face of one of the batch's `cells`.
  [[nodiscard]] double* at(const IndexBox& cells, const Index3& cell, int side) const {
    return (side == 0 ? low : high) + (cell[0] - cells.begin[0]) +
           std::int64_t{cell[1] - cells.begin[1]} * row_stride;
  }
};

/// Advances the batches of one tile, whose rows have `width` cells.
class BatchUpdate {
 public:
  BatchUpdate(const Stage& stage, int block, int width)
      : stage_(stage),
        layout_(stage.input.layout),
        block_(block),
        width_(width),
        factors_(stage.factors(block)) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int v = 0; v < layout_.variables; ++v) {
        in_buffer_[axis][from_face_frame(v, axis, stage.gas.magnetic)] = v * buffer_stride;
      }
    }
  }

  [[nodiscard]] double dt_over_width(int axis) const { return factors_.dt_over_width[axis]; }

  /// The first `count` of the `fluxes` are those along the mesh's axes.
  void apply(const IndexBox& cells, const std::array<BatchFluxes, 3>& fluxes, int count) const {
    for (int i = 0; i < count && stage_.boundaries.kinds != nullptr; ++i) close(cells, fluxes[i]);
    if (count == 1) update<1>(cells, fluxes);
    if (count == 2) update<2>(cells, fluxes);
    if (count == 3) update<3>(cells, fluxes);
    for (int i = 0; i < count && stage_.recorded != nullptr; ++i) record(cells, fluxes[i]);
    if (stage_.gravity.acts()) add_gravity(cells, fluxes, count);
    if (stage_.gas.magnetic) {
      complete<true>(cells);
    } else {
      complete<false>(cells);
    }
  }

 private:
  template <int dimensions>
  void update(const IndexBox& cells, const std::array<BatchFluxes, 3>& shared) const {
    const std::array<BatchFluxes, 3> fluxes = shared;
    const double weight = stage_.weight;
    const int rows = cells.extent(1);
    const int width = width_;
    const int row_stride = layout_.stride[1];
    std::array<double, dimensions> ratios{};
    for (int d = 0; d < dimensions; ++d) ratios[d] = factors_.dt_over_width[fluxes[d].axis];
    for (int v = 0; v < layout_.variables; ++v) {
      const double factor = factors_.for_variable(v, stage_.gas);
      const std::int64_t first = layout_.at(block_, v, cells.begin);
      const double* start = stage_.start + first;
      const double* input = stage_.input.cells + first;
      double* next = stage_.next + first;
      std::array<std::int64_t, dimensions> face{};
      for (int d = 0; d < dimensions; ++d) face[d] = in_buffer_[fluxes[d].axis][v];
      for (std::int64_t row = 0, cell = 0; row < rows; ++row, cell += row_stride) {
        for (std::int64_t i = 0; i < width; i += pack_width) {
          const auto along = [&](int d) {
            return ratios[d] *
                   (load(fluxes[d].high + face[d] + i) - load(fluxes[d].low + face[d] + i));
          };
          Pack outflow = along(0);
          for (int d = 1; d < dimensions; ++d) outflow += along(d);
          store(next + cell + i, runge_kutta_update(load(start + cell + i), load(input + cell + i),
                                                    outflow, weight, factor));
        }
        for (int d = 0; d < dimensions; ++d) face[d] += fluxes[d].row_stride;
      }
    }
  }

  /// Those of the `cells` that touch a face of the block.
  [[nodiscard]] IndexBox on_block_face(const IndexBox& cells, int axis, int side) const {
    IndexBox layer = cells;
    layer.begin[axis] = side == 0 ? 0 : layout_.cells[axis] - 1;
    layer.end[axis] = layer.begin[axis] + 1;
    const bool is_among =
        layer.begin[axis] >= cells.begin[axis] && layer.end[axis] <= cells.end[axis];
    return is_among ? layer : IndexBox{{}, {}};
  }

  /// Corrects the fluxes through the faces of the domain.
  void close(const IndexBox& cells, const BatchFluxes& fluxes) const {
    const int axis = fluxes.axis;
    for (const int side : {0, 1}) {
      if (!stage_.boundaries.acts_on(stage_.blocks[block_], 2 * axis + side)) continue;
      const IndexBox layer = on_block_face(cells, axis, side);
      for (Index3 cell = layer.begin; cell[1] < layer.end[1]; ++cell[1]) {
        for (cell[0] = layer.begin[0]; cell[0] < layer.end[0]; ++cell[0]) {
          double* flux = fluxes.at(cells, cell, side);
          stage_.boundaries.close(stage_.input, stage_.gas, block_, 2 * axis + side, cell,
                                  [&](int v) -> double& { return flux[in_buffer_[axis][v]]; });
        }
      }
    }
  }

  void add_gravity(const IndexBox& cells, const std::array<BatchFluxes, 3>& fluxes,
                   int count) const {
    // The stores cannot alias a copy, so its members stay in registers.
    const Stage stage = stage_;
    const Stage::Factors factors = factors_;
    const int block = block_;
    std::array<BatchFluxes, 3> by_axis;
    for (int i = 0; i < count; ++i) by_axis[fluxes[i].axis] = fluxes[i];
    for (Index3 cell = cells.begin; cell[1] < cells.end[1]; ++cell[1]) {
      for (cell[0] = cells.begin[0]; cell[0] < cells.end[0]; cell[0] += pack_width) {
        // The mass and the energy have the same index in the frames of the face and of the mesh.
        advance_energy<Pack>(stage, block, cell, factors, [&](int face, std::int64_t v) {
          return load(by_axis[face / 2].at(cells, cell, face % 2) + v * buffer_stride);
        });
        stage.add_gravity<Pack>(block, cell);
      }
    }
  }

  /// Stores the fluxes through the block's coarse-fine faces in the flux registers.
  void record(const IndexBox& cells, const BatchFluxes& fluxes) const {
    const int axis = fluxes.axis;
    for (const int side : {0, 1}) {
      if (!stage_.blocks[block_].is_coarse_fine_face(2 * axis + side)) continue;
      const IndexBox layer = on_block_face(cells, axis, side);
      if (layer.size() == 0) continue;
      const BoxIndexer to = stage_.faces.indexer(block_, 2 * axis + side).from(layer.begin);
      const double* from = fluxes.at(cells, layer.begin, side);
      for (int v = 0; v < layout_.variables; ++v) {
        for (int j = 0; j < layer.extent(1); ++j) {
          const double* row = from + in_buffer_[axis][v] + std::int64_t{j} * fluxes.row_stride;
          double* out = stage_.recorded + to.at(v, {0, j, 0});
          if (axis == 0) {
            *out = *row;
          } else {
            std::copy_n(row, width_, out);
          }
        }
      }
    }
  }

  /// Flags the block as troubled if a cell is out of bounds.
  template <bool magnetic>
  void complete(const IndexBox& cells) const {
    const Gas gas = stage_.gas;
    const Floors floors = stage_.floors;
    Pack least{};
    for (Index3 cell = cells.begin; cell[1] < cells.end[1]; ++cell[1]) {
      for (cell[0] = cells.begin[0]; cell[0] < cells.end[0]; cell[0] += pack_width) {
        const auto u = read_state<magnetic, Conserved, Pack>(
            stage_.next + layout_.at(block_, 0, cell), layout_.variable_stride);
        const auto in_row = lanes::indices() < static_cast<double>(cells.end[0] - cell[0]);
        Pack margin = floors.margin_above(to_primitive<magnetic>(u, gas));
        if (gas.scalars > 0) margin = lanes::min(margin, stage_.scalar_margin<Pack>(block_, cell));
        least = lanes::min(least, in_row ? margin : Pack{});
      }
    }
    if (any_negative(least)) stage_.flag_troubled(block_);
  }

  const Stage& stage_;
  const BlockLayout& layout_;
  int block_;
  int width_;
  Stage::Factors factors_;
  /// By axis, the offset in a buffer of each variable of the mesh.
  std::array<std::array<int, max_variables>, 3> in_buffer_{};
};

}  // namespace quintet::mhd
