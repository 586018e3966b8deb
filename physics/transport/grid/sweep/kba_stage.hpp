#pragma once

// One stage of the KBA (Koch, Baker and Alcouffe) sweep of a structured grid: all the data that the
// CPU and GPU kernels need for it.

#include <cstdint>
#include <type_traits>

#include "core/pack.hpp"
#include "physics/transport/grid/angle_sets.hpp"

namespace quintet::transport {

/// Where the flux that enters a rank's box comes from. It is `present` if a neighbouring rank, or
/// the sweep towards a reflecting boundary, has left it in the face array; `zero` at a vacuum;
/// `incoming` if the deck gives it; and `lagged` if it is taken from the previous sweep.
enum class InflowKind : std::uint8_t { present, zero, incoming, lagged };
/// What becomes of the flux that leaves the box: it `stays` in the face array, is also counted as
/// leakage, or is stored for the next sweep.
enum class OutflowKind : std::uint8_t { stays, leaks, lagged };

/// The angular flux on the faces normal to one axis. A sweep updates it in place, from the upwind
/// side of the rank's box to the downwind side.
struct StageFace {
  Array3<double> flux;  ///< (slot, face cell, direction within the set)
  int slot_shift = 0;   ///< slot = group + slot_shift
  InflowKind entry = InflowKind::zero;
  OutflowKind exit = OutflowKind::stays;
  Array2<double> incoming;  ///< (group, face cell)
  Array2<double> leakage;   ///< (group, face cell): the outward current
  /// The flux kept from the previous sweep and for the next, by (octant and group, face cell,
  /// direction). It is stored times `lagged_scale`.
  Array3<double> lagged_in;
  Array3<double> lagged_out;
  int lagged_shift = 0;  ///< the first index of lagged_in and lagged_out is group + lagged_shift
  double lagged_scale = 1;

  /// The inflow, unless it is `present`. Here `direction` counts through all the angle sets.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Pack entering(int group, int cell, int direction) const {
    if (entry == InflowKind::zero) return Pack{};
    if (entry == InflowKind::incoming) return broadcast(incoming(group, cell));
    return load(&lagged_in(group + lagged_shift, cell, direction)) * (1 / lagged_scale);
  }
  KOKKOS_INLINE_FUNCTION void lag(int group, int cell, int direction, Pack value) const {
    store(&lagged_out(group + lagged_shift, cell, direction), value * lagged_scale);
  }
};

/// One step of the pipeline: a batch of groups, one angle set in one octant, and a chunk of cells.
/// Chunks are cut along the first axis only.
struct KbaStage {
  int dimensions = 3;
  Kokkos::Array<int, 3> cells{};  ///< the extents of the rank's box
  int chunk_begin = 0;
  int chunk_end = 0;
  int first_group = 0;
  int groups = 0;
  int octant = 0;  ///< bit a is set if the sweep goes backward along axis a
  /// The angle set: `width` directions of the octant, from this one on.
  int first_direction = 0;
  int width = 0;
  int table = 0;  ///< set * octants + octant, the first index of the harmonics

  AngleTables angles;
  /// 2 / (cell width), by axis and then local index.
  Kokkos::Array<Array1<double>, 3> streaming;
  Array2<double> total;  ///< (group, cell)
  /// By (1 if going backward, cell): how many cells from this one on, along the first axis, have
  /// the same width and mixture.
  Array2<std::uint8_t> run_length;
  Array3<double> source;  ///< (moment, group, cell)
  Array3<double> flux;    ///< (moment, group, cell); the stage adds to it
  Kokkos::Array<StageFace, 3> faces;
  /// Whether the scheme is linear nodal. The "cells" here are then its sub-cells, and a chunk has
  /// an even number of them along each axis.
  bool nodal = false;
  bool fixup = false;  ///< whether to apply negative-flux fix-up

  /// By (group, cell). In a steady state, where `time_rate` is zero, `total` stands in for it.
  Array2<double> inverse_speed;
  bool has_uniform_speeds = false;  ///< whether they are the same in all cells
  double time_rate = 0;             ///< 1 / (theta dt)
  double theta = 1;
  bool has_old_flux = false;  ///< whether `angular` is the inflow in time; if not, that is zero
  bool commit = false;        ///< whether the flux at the end of the step replaces `angular`
  Array3<double> angular;     ///< (group * tables + table, cell, direction within the set)

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool backward(int axis) const {
    return (octant >> axis & 1) != 0;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int first_index(int axis) const {
    return backward(axis) ? cells[axis] - 1 : 0;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int last_index(int axis) const {
    return backward(axis) ? 0 : cells[axis] - 1;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t cell(int i, int j, int k) const {
    return (std::int64_t{k} * cells[1] + j) * cells[0] + i;
  }
  /// The number of a cell's face among those of one plane across `axis`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int face_cell(int axis, int i, int j, int k) const {
    return axis == 0 ? k * cells[1] + j : (axis == 1 ? k : j) * cells[0] + i;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int angular_row(int group) const {
    return group * angles.harmonics.extent_int(0) + table;
  }

  /// Calls function(dimensions, has_old_flux, fixup), each as a compile-time constant.
  template <class Function>
  void dispatch(const Function& function) const {
    const auto with_flags = [&](auto dimension_count) {
      const auto with_old_flux = [&](auto old_flux_flag) {
        fixup ? function(dimension_count, old_flux_flag, std::true_type{})
              : function(dimension_count, old_flux_flag, std::false_type{});
      };
      has_old_flux ? with_old_flux(std::true_type{}) : with_old_flux(std::false_type{});
    };
    if (dimensions == 1) with_flags(std::integral_constant<int, 1>{});
    if (dimensions == 2) with_flags(std::integral_constant<int, 2>{});
    if (dimensions == 3) with_flags(std::integral_constant<int, 3>{});
  }
};

/// The CPU loop: tiles of cells that fit the cache, with directions in SIMD lanes.
void sweep_tiles(const KbaStage& stage);
/// The GPU loop: wavefronts of bricks of cells, with a thread for each direction and group.
void sweep_wavefronts(const KbaStage& stage);
/// The part of sweep_wavefronts() that solves the cells, for the linear nodal scheme.
void sweep_nodal_wavefronts(const KbaStage& stage);

}  // namespace quintet::transport
