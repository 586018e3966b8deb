#include "physics/pic/fields/centring.hpp"

namespace quintet::pic {
namespace {

void copy_variables(const BlockMesh& mesh, const PaddedArray& from, int first,
                    const PaddedArray& to) {
  for_each_row(
      "pic::copy_for_centring", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, const Index3& cell, int count) {
        for (int which = 0; which < to.layout.variables; ++which) {
          for (int i = 0; i < count; ++i)
            (&to(block, which, cell))[i] = (&from(block, first + which, cell))[i];
        }
      });
}

/// Writes the mean of each value of a variable and of the one `step` cells further along an axis.
void average_along(const BlockMesh& mesh, int axis, int step, int which, const PaddedArray& from,
                   const PaddedArray& to) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  // No cell has the index -1, so a periodic axis has no last one.
  const int last = mesh.tree().roots().periodic[axis] ? -1 : mesh.grid().cells(axis) - 1;
  for_each_row(
      "pic::centre", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        for (int i = 0; i < count; ++i, ++cell[0]) {
          const bool is_last = blocks(block).first[axis] + cell[axis] == last;
          to(block, which, cell) =
              0.5 * (from(block, which, cell) +
                     from(block, which, moved(cell, axis, is_last ? 0 : step)));
        }
      });
}

}  // namespace

PaddedArray at_cell_centres(const Plasma& plasma, const PaddedArray& array, int first,
                            std::span<const Vector3> offsets) {
  const BlockMesh& mesh = plasma.mesh();
  const auto count = static_cast<int>(offsets.size());
  PaddedArray values = plasma.make_array("pic::centred", count);
  PaddedArray spare = plasma.make_array("pic::centred", count);
  copy_variables(mesh, array, first, values);
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis) {
    GhostExchange::faces(mesh, values.layout, {0, count}, {.low = 1, .high = 1},
                         {axis == 0, axis == 1, axis == 2})
        .run(values);
    for (int which = 0; which < count; ++which)
      average_along(mesh, axis, offsets[which][axis] == 0 ? 1 : 0, which, values, spare);
    std::swap(values, spare);
  }
  return values;
}

}  // namespace quintet::pic
