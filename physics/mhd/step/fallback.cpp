#include "physics/mhd/step/fallback.hpp"

#include "mesh/blocks/block_sums.hpp"
#include "physics/mhd/step/cellwise.hpp"

namespace quintet::mhd {
namespace {

struct Mark {
  Stage stage;
  BlockLayout layout;
  Array1<double> marks;
  Array1<int> has_new;  ///< by block
  double first_round;
  double round;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell, Reduced<double, 1>& found) const {
    if (is_physical(stage.outcome(block, cell))) return;
    double& mark = marks(layout.at(block, 0, cell));
    if (mark >= first_round) return;
    mark = round;
    found.sums[0] += 1;
    Kokkos::atomic_fetch_or(&has_new(block), 1);
  }
};

template <bool magnetic>
struct Redo {
  Stage stage;
  BlockReader marks;
  Array1<int> has_new;
  double first_round;
  double round;

  /// Where the cells across a face are finer, they decide, and the flux correction follows them.
  [[nodiscard]] KOKKOS_FUNCTION bool is_left_to_finer(int block, const Index3& cell,
                                                      int face) const {
    return stage.blocks[block].across[face] == Across::finer &&
           is_block_face(marks.layout, cell, face);
  }

  /// The later of the marks on the two sides of a face.
  [[nodiscard]] KOKKOS_FUNCTION double mark_of(int block, const Index3& cell, int face) const {
    return math::max(marks.at(block, cell)[0],
                     marks.at(block, moved(cell, face / 2, face % 2 == 0 ? -1 : 1))[0]);
  }

  KOKKOS_FUNCTION void redo(int block, const Index3& cell) const {
    std::array<std::array<double, max_variables>, faces_per_block> fluxes;
    for (int face = 0; face < faces_per_block; ++face) {
      const int axis = face / 2;
      if (!marks.layout.active[axis]) continue;
      if (is_left_to_finer(block, cell, face)) {
        const Window record = stage.faces.window(block, face);
        for (int v = 0; v < stage.gas.variables(); ++v)
          fluxes[face][v] = stage.recorded[record.at(v, cell)];
        continue;
      }
      FaceFlux<magnetic>(stage, block, moved(cell, axis, face % 2), axis,
                         mark_of(block, cell, face) >= first_round)
          .write(fluxes[face].data(), 1);
    }
    advance_cell(stage, block, cell, [&](int face, int v) { return fluxes[face][v]; });
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_new_face(int block, const Index3& cell) const {
    const BlockLayout& layout = marks.layout;
    const double* mark = marks.cells + layout.at(block, 0, cell);
    bool found = *mark == round;
    for (int face = 0; face < faces_per_block; ++face) {
      if (!layout.active[face / 2]) continue;
      if (!is_block_face(layout, cell, face)) {
        found |= mark[(face % 2 == 0 ? -1 : 1) * layout.stride[face / 2]] == round;
      } else if (!is_left_to_finer(block, cell, face)) {
        found |= mark_of(block, cell, face) == round;
      }
    }
    return found;
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has_new_ghost(const Team& team, int block) const {
    int total = 0;
    for (int face = 0; face < faces_per_block; ++face) {
      const int axis = face / 2;
      if (!marks.layout.active[axis]) continue;
      const Index3 extent = stage.faces.extent(face);
      const GhostWindow& ghosts = marks.ghosts[block * faces_per_block + face];
      const Window layer =
          ghosts.window.from(moved({}, axis, face % 2 == 0 ? -1 : marks.layout.cells[axis]));
      const double* values = ghosts.in_halo ? marks.halo : marks.cells;
      int count = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, extent[2]),
          [&](int k, int& sum) {
            for (int j = 0; j < extent[1]; ++j) {
              for (int i = 0; i < extent[0]; ++i)
                sum += values[layer.at(0, {i, j, k})] == round ? 1 : 0;
            }
          },
          count);
      total += count;
    }
    return total > 0;
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int block = team.league_rank();
    if (has_new(block) == 0 && !has_new_ghost(team, block)) return;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, marks.layout.cell_count()), [&](int number) {
      const Index3 cell = cell_in(marks.layout.cells, number);
      if (has_new_face(block, cell)) redo(block, cell);
    });
  }
};

}  // namespace

Fallback::Fallback(const BlockMesh& mesh)
    : mesh_(mesh),
      halo_("mhd::marks", mesh, 1, 1, {}, prolong_flatly),
      marks_("mhd::marks", mesh.layout(1).size(mesh.block_count())) {}

std::int64_t Fallback::run_round(const Stage& stage, const Array1<int>& troubled) {
  round_ += 1;
  const auto has_new = zeroed_temporary<int>("mhd::has_new_marks", mesh_.block_count());
  BlockSums<1> sums;
  sums.add<double>("mhd::mark", mesh_.cells(), troubled,
                   Mark{stage, mesh_.layout(1), marks_, has_new, first_round_, round_});
  const auto count = static_cast<std::int64_t>(sums.total(mesh_.ranks()).sums[0]);
  if (count == 0) return 0;

  halo_.fill(marks_);
  const Teams blocks = teams(mesh_.block_count(), 256);
  const BlockReader marks = halo_.reader(marks_);
  if (stage.gas.magnetic) {
    Kokkos::parallel_for("mhd::redo", blocks,
                         Redo<true>{stage, marks, has_new, first_round_, round_});
  } else {
    Kokkos::parallel_for("mhd::redo", blocks,
                         Redo<false>{stage, marks, has_new, first_round_, round_});
  }
  return count;
}

}  // namespace quintet::mhd
