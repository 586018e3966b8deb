#include "physics/mhd/step/first_order_correction.hpp"

#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/step/cellwise.hpp"
#include "physics/mhd/step/cold_cell.hpp"

// First-order flux correction. Each round flags the cells that a Runge-Kutta stage has left without
// a positive density or pressure, and redoes them and their neighbours with first-order fluxes
// through the flagged cells' faces. Faces are numbered 2 * axis + side.
namespace quintet::mhd {
namespace {

/// A flag is the number of a round, and counts for this stage if it is at least `first_round`. It
/// has this added if it is for all variables, and not only for the scalars.
constexpr double all_variables = 0.5;

KOKKOS_INLINE_FUNCTION FirstOrder order_of(double flag, double first_round) {
  if (flag < first_round) return FirstOrder::none;
  return flag == math::floor(flag) ? FirstOrder::scalars : FirstOrder::all;
}

/// Negative in those of the updated cells `w` that need no pressure from their total energy: they
/// are cold and adiabatic, and the flow is smooth or lacks little heat.
KOKKOS_INLINE_FUNCTION Pack internal_energy_margin(const Stage& stage, int block,
                                                   const Index3& cell, const Primitive<Pack>& w) {
  if (stage.cold_fraction == 0) return Pack{};
  const ColdCell<Pack> input{stage, block, cell};
  const Pack energy = load(stage.next + stage.input.layout.at(block, variable::energy, cell));
  const Pack heat = heat_margin(input.pressure(), energy, stage.cold_fraction, stage.gas);
  const auto lacks_heat = w.density > 0 && w.pressure <= 0 && 0.0 * w.pressure == 0;
  if (!any_negative(lacks_heat ? broadcast(-1) : Pack{})) return Pack{};
  const Pack cold = lacks_heat ? lanes::min(heat, input.spoilt_margin()) : Pack{};
  if (!any_negative(cold)) return Pack{};
  const ColdCell<Pack>::Update update = input.update();
  const Pack lack = heat_margin(-w.pressure, energy, stage.cold_fraction, stage.gas);
  return update.adiabatic >= 0 && (update.smoothness >= 0 || lack < 0) ? cold : Pack{};
}

/// Flags the cells that are out of bounds, and counts them as in NewFlags. A scalar changes the
/// gas's own fluxes only if first order in the scalars has not been enough.
struct FlagUnphysicalCells {
  Stage stage;
  BlockLayout layout;
  Array1<double> flags;
  Array1<int> has_new;  ///< by block, whether this round has flagged a cell
  double first_round;
  double round;

  KOKKOS_FUNCTION void operator()(int block, const Index3& first,
                                  SumsAndMax<Pack, 2>& reduction) const {
    const Primitive<Pack> w =
        read_primitive<Pack>(stage.next + stage.input.layout.at(block, 0, first),
                             stage.input.layout.variable_stride, stage.gas);
    const Pack gas_margin = is_physical(w) || internal_energy_margin(stage, block, first, w) < 0
                                ? Pack{}
                                : broadcast(-1);
    const Pack margin = stage.scalar_margin<Pack>(block, first) >= 0 ? gas_margin : broadcast(-1);
    if (!any_negative(margin)) return;
    for (int lane = 0; lane < math::min(+pack_width, layout.cells[0] - first[0]); ++lane) {
      if (lanes::lane(margin, lane) == 0) continue;
      double& flag = flags(layout.at(block, 0, moved(first, 0, lane)));
      const FirstOrder order = order_of(flag, first_round);
      if (order == FirstOrder::all) continue;
      const bool scalars_only = lanes::lane(gas_margin, lane) == 0 && order == FirstOrder::none;
      flag = scalars_only ? round : round + all_variables;
      reduction.sums[scalars_only ? 1 : 0] += lanes::indices() == 0 ? broadcast(1) : Pack{};
      Kokkos::atomic_fetch_or(&has_new(block), 1);
    }
  }
};

/// One team for each block advances again the cells that have a newly flagged cell on either side
/// of a face.
template <bool magnetic>
struct RecomputeFlaggedCells {
  Stage stage;
  BlockReader flags;
  Array1<int> has_new;
  double first_round;
  double round;

  /// Whether finer cells lie across a face. They then compute its flux, and refluxing passes it to
  /// this cell.
  [[nodiscard]] KOKKOS_FUNCTION bool is_left_to_finer(int block, const Index3& cell,
                                                      int face) const {
    return stage.blocks[block].across[face] == NeighbourKind::finer &&
           is_block_face(flags.layout, cell, face);
  }

  [[nodiscard]] KOKKOS_FUNCTION double flag_across(int block, const Index3& cell, int face) const {
    return flags.at(block, moved(cell, face / 2, face % 2 == 0 ? -1 : 1))[0];
  }

  KOKKOS_FUNCTION void recompute(int block, const Index3& cell) const {
    std::array<std::array<double, max_variables>, faces_per_block> fluxes;
    for (int face = 0; face < faces_per_block; ++face) {
      const int axis = face / 2;
      if (!flags.layout.active[axis]) continue;
      if (is_left_to_finer(block, cell, face)) {
        const BoxIndexer record = stage.faces.indexer(block, face);
        for (int v = 0; v < stage.gas.variables(); ++v)
          fluxes[face][v] = stage.recorded[record.at(v, cell)];
        continue;
      }
      const FirstOrder own = order_of(flags.at(block, cell)[0], first_round);
      const FirstOrder other = order_of(flag_across(block, cell, face), first_round);
      FaceFlux<magnetic>(stage, block, moved(cell, axis, face % 2), axis, own > other ? own : other)
          .write(fluxes[face].data(), 1);
    }
    advance_cell(stage, block, cell, [&](int face, int v) { return fluxes[face][v]; });
  }

  /// Whether this round has flagged the cell, or a neighbour whose shared flux this cell computes.
  [[nodiscard]] KOKKOS_FUNCTION bool has_new_face(int block, const Index3& cell) const {
    const BlockLayout& layout = flags.layout;
    const double* flag = flags.cells + layout.at(block, 0, cell);
    bool found = *flag >= round;
    for (int face = 0; face < faces_per_block; ++face) {
      if (!layout.active[face / 2]) continue;
      if (!is_block_face(layout, cell, face)) {
        found |= flag[(face % 2 == 0 ? -1 : 1) * layout.stride[face / 2]] >= round;
      } else if (!is_left_to_finer(block, cell, face)) {
        found |= flag_across(block, cell, face) >= round;
      }
    }
    return found;
  }

  /// Whether this round has flagged any of the block's ghost cells.
  [[nodiscard]] KOKKOS_FUNCTION bool has_new_ghost(const Team& team, int block) const {
    int total = 0;
    for (int face = 0; face < faces_per_block; ++face) {
      const int axis = face / 2;
      if (!flags.layout.active[axis]) continue;
      const Index3 extent = stage.faces.extent(face);
      const GhostLocation& ghosts = flags.ghosts[block * faces_per_block + face];
      const BoxIndexer layer =
          ghosts.indexer.from(moved({}, axis, face % 2 == 0 ? -1 : flags.layout.cells[axis]));
      const double* values = ghosts.in_buffer ? flags.ghost_buffer : flags.cells;
      int count = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, extent[2]),
          [&](int k, int& sum) {
            for (int j = 0; j < extent[1]; ++j) {
              for (int i = 0; i < extent[0]; ++i)
                sum += values[layer.at(0, {i, j, k})] >= round ? 1 : 0;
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
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, flags.layout.cell_count()), [&](int number) {
      const Index3 cell = cell_in(flags.layout.cells, number);
      if (has_new_face(block, cell)) recompute(block, cell);
    });
  }
};

}  // namespace

FirstOrderCorrection::FirstOrderCorrection(const BlockMesh& mesh)
    : mesh_(mesh),
      ghosts_("mhd::first_order_flags", mesh, /*variables=*/1, /*depth=*/1, {}, prolong_constant),
      flags_("mhd::first_order_flags", mesh.layout(1).size(mesh.block_count())) {}

NewFlags FirstOrderCorrection::run_round(const Stage& stage, const Array1<int>& troubled) {
  round_ += 1;
  const auto has_new = zeroed_temporary<int>("mhd::has_new_flags", mesh_.block_count());
  BlockReduction<2> sums;
  sums.add<Pack>(
      "mhd::flag_cells", mesh_.cells(), troubled,
      FlagUnphysicalCells{stage, mesh_.layout(1), flags_, has_new, first_round_, round_});
  const auto [all, scalars] = sums.total(mesh_.ranks()).sums;
  const NewFlags count{all, scalars};
  if (count.is_empty()) return count;

  ghosts_.fill(flags_);
  const Teams blocks = teams(mesh_.block_count(), /*width=*/256);
  const BlockReader flags = ghosts_.reader(flags_);
  if (stage.gas.magnetic) {
    Kokkos::parallel_for("mhd::first_order_update", blocks,
                         RecomputeFlaggedCells<true>{stage, flags, has_new, first_round_, round_});
  } else {
    Kokkos::parallel_for("mhd::first_order_update", blocks,
                         RecomputeFlaggedCells<false>{stage, flags, has_new, first_round_, round_});
  }
  return count;
}

}  // namespace quintet::mhd
