#include "physics/mhd/step/cellwise.hpp"
#include "physics/mhd/step/drivers.hpp"

namespace quintet::mhd {
namespace {

/// The fluxes of the listed blocks, by axis, place in the list, variable and face.
struct FluxArrays {
  Array1<double> values;
  std::array<Window, 3> windows;
  int variables;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double& at(int axis, std::int64_t listed, int v,
                                                       const Index3& face) const {
    const Window& window = windows[axis];
    return values(window.at(v, face) + listed * variables * window.variable_stride);
  }
};

template <bool magnetic>
struct FindFluxes {
  Stage stage;
  Array1<int> blocks;
  FluxArrays fluxes;
  int axis;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t count = fluxes.windows[axis].variable_stride;
    const Index3 face =
        cell_in(moved(stage.now.layout.cells, axis, 1), static_cast<int>(number % count));
    FaceFlux<magnetic>(stage, blocks(number / count), face, axis, false)
        .write(&fluxes.at(axis, number / count, 0, face), count);
  }
};

struct AdvanceCells {
  Stage stage;
  Array1<int> blocks;
  FluxArrays fluxes;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const int count = stage.now.layout.cell_count();
    const std::int64_t listed = number / count;
    const Index3 cell = cell_in(stage.now.layout.cells, static_cast<int>(number % count));
    advance_cell(stage, blocks(listed), cell, [&](int face, int v) {
      return fluxes.at(face / 2, listed, v, moved(cell, face / 2, face % 2));
    });
  }
};

}  // namespace

void advance_whole_blocks(const Stage& stage, const Array1<int>& blocks, Array1<double>& scratch) {
  const BlockLayout& layout = stage.now.layout;
  const auto count = static_cast<std::int64_t>(blocks.size());
  FluxArrays fluxes{.variables = layout.variables};
  std::int64_t size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!layout.active[axis]) continue;
    fluxes.windows[axis] = Window::dense(size, {{}, moved(layout.cells, axis, 1)});
    size += count * layout.variables * fluxes.windows[axis].variable_stride;
  }
  make_room(scratch, "mhd::fluxes", size);
  fluxes.values = scratch;

  for (int axis = 0; axis < 3; ++axis) {
    const Range faces(0, count * fluxes.windows[axis].variable_stride);
    if (stage.gas.magnetic) {
      Kokkos::parallel_for("mhd::fluxes", faces, FindFluxes<true>{stage, blocks, fluxes, axis});
    } else {
      Kokkos::parallel_for("mhd::fluxes", faces, FindFluxes<false>{stage, blocks, fluxes, axis});
    }
  }
  Kokkos::parallel_for("mhd::advance_cells", Range(0, count * layout.cell_count()),
                       AdvanceCells{stage, blocks, fluxes});
}

}  // namespace quintet::mhd
