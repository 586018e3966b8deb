#include "physics/pic/fields/moving_window.hpp"

#include <cassert>

#include "physics/pic/fields/prescribed.hpp"

namespace quintet::pic {
namespace {

/// Fills the one layer of ghost cells ahead of each block along the window's axis.
GhostExchange exchange_from_ahead(const Plasma& plasma, const PaddedArray& array) {
  const int axis = plasma.frame.window_axis;
  return GhostExchange::faces(plasma.mesh(), array.layout, {0, array.layout.variables},
                              {.low = 0, .high = 1}, {axis == 0, axis == 1, axis == 2});
}

/// Gives each cell the value of the next one along `axis`. A slab is the contiguous values that
/// span `axis` and all faster axes, and a line is those of them that differ only along `axis`. A
/// CPU thread moves a whole slab, and a GPU thread one line.
void shift_down(const BlockMesh& mesh, int axis, const PaddedArray& array) {
  const PaddedLayout& layout = array.layout;
  const int stride = layout.stride[axis];
  const int cells = layout.cells[axis];
  const std::int64_t slab = std::int64_t{stride} * (ghost_depth.low + cells + ghost_depth.high);
  const std::int64_t slabs = layout.variable_stride / slab * layout.variables * mesh.block_count();
  const int lines = gpu_loops ? stride : 1;
  double* first = array.values.data() + std::int64_t{stride} * ghost_depth.low;
  Kokkos::parallel_for(
      "pic::moving_window_shift", Range(0, slabs * lines), KOKKOS_LAMBDA(std::int64_t number) {
        double* values = first + number / lines * slab + number % lines;
        for (int i = 0; i < cells * stride; i += gpu_loops ? stride : 1)
          values[i] = values[i + stride];
      });
}

/// Assigns the fields that have just entered the rear perfectly matched layer (PML) to the split
/// parts that it damps. Variable `count + which` holds the part of component `which` that is damped
/// along the next axis in cyclic order; the rest is damped along the one after.
void split_fields_entering_pml(const Plasma& plasma) {
  const BlockMesh& mesh = plasma.mesh();
  const int axis = plasma.frame.window_axis;
  const int index = plasma.frame.domain.begin[axis] - 1;
  if (index < 0) return;
  IndexBox plane{{}, mesh.cells()};
  plane.begin[axis] = index % mesh.cells()[axis];
  plane.end[axis] = plane.begin[axis] + 1;
  const std::array guide = guide_fields(plasma.options());
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  for_each_row(
      "pic::split_fields_entering_pml", mesh.block_count(), plane,
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        if (blocks(block).first[axis] + cell[axis] != index) return;
        for (int i = 0; i < count; ++i, ++cell[0]) {
          for (int which = 0; which < variable::count; ++which) {
            if (which % 3 == axis) continue;
            fields(block, variable::count + which, cell) =
                (which + 1) % 3 == axis ? fields(block, which, cell) - guide[which] : 0;
          }
        }
      });
}

/// Puts the guide fields, if there are any, in the mesh's last layer, which a shift has just
/// emptied.
void fill_last_layer(const Plasma& plasma) {
  const std::array guide = guide_fields(plasma.options());
  if (guide == decltype(guide){}) return;
  const BlockMesh& mesh = plasma.mesh();
  const int axis = plasma.frame.window_axis;
  const int last = plasma.options().grid.cells(axis) - 1;
  IndexBox layer{{}, mesh.cells()};
  layer.begin[axis] = layer.end[axis] - 1;
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  for_each_row(
      "pic::fill_last_layer", mesh.block_count(), layer,
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        if (blocks(block).first[axis] + cell[axis] != last) return;
        for (int i = 0; i < count; ++i, ++cell[0]) {
          for (int which = 0; which < variable::count; ++which)
            fields(block, which, cell) = guide[which];
        }
      });
}

}  // namespace

MovingWindowShift::MovingWindowShift(Plasma& plasma)
    : plasma_(plasma),
      fields_(exchange_from_ahead(plasma, plasma.fields)),
      current_(exchange_from_ahead(plasma, plasma.current)),
      residual_(exchange_from_ahead(plasma, plasma.residual)) {}

void MovingWindowShift::run() {
  assert(plasma_.options().window.has_value());
  fields_.run(plasma_.fields);
  current_.run(plasma_.current);
  residual_.run(plasma_.residual);
  shift_down(plasma_.mesh(), plasma_.frame.window_axis, plasma_.fields);
  shift_down(plasma_.mesh(), plasma_.frame.window_axis, plasma_.residual);
  shift_down(plasma_.mesh(), plasma_.frame.window_axis, plasma_.current);
  fill_last_layer(plasma_);
  split_fields_entering_pml(plasma_);
  ++plasma_.frame.window_shift;
}

}  // namespace quintet::pic
