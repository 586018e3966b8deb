#pragma once

// Prolongation: the conservative interpolation of coarse cells to the next finer level.

#include <functional>

#include "core/lanes.hpp"
#include "mesh/blocks/block.hpp"

namespace quintet {

/// A box of coarse cells to be prolonged. `coarse` must also reach one cell beyond each face of the
/// box, for the slopes.
struct Prolongation {
  BoxIndexer coarse;
  BoxIndexer fine;
  Index3 extent{};                                  ///< in coarse cells
  std::array<bool, faces_per_block> at_boundary{};  ///< whether the domain ends at each face
};

/// The boxes that one kernel prolongs, and the arrays that they index.
struct ProlongationBatch {
  Array1<const Prolongation> boxes;
  const double* coarse = nullptr;
  double* fine = nullptr;
  int variables = 0;
  std::array<bool, 3> active{};
};

/// Carries out a batch of prolongations. A package supplies its own, so that it can reject
/// unphysical fine states.
using ProlongationOperator = std::function<void(const ProlongationBatch&)>;

/// The slopes of a prolongation. `centred` ones are of second order in a smooth profile, up to the
/// ends of the domain, but may put a child a little outside the range of the coarse cells.
enum class Slopes : std::uint8_t { minmod, centred };

/// The centred slope of `q` in a cell of a box, limited to 1.5 times the one-sided ones. At an end
/// of the domain it is that of the parabola through the last three cells.
KOKKOS_FORCEINLINE_FUNCTION double centred_slope(const double* q, std::int64_t step,
                                                 const Prolongation& box, const Index3& cell,
                                                 int axis) {
  constexpr double steepest = 1.5;
  int shift = 0;
  if (cell[axis] == 0 && box.at_boundary[2 * axis]) shift = 1;
  if (cell[axis] == box.extent[axis] - 1 && box.at_boundary[2 * axis + 1]) shift = -1;
  q += shift * step;
  const double down = *q - q[-step];
  const double up = q[step] - *q;
  return lanes::minmod(0.5 * (down + up) - shift * (up - down), steepest * lanes::minmod(down, up));
}

/// Limited linear prolongation (docs/mhd-methods.md, eq. 22): each child is q plus the sum over the
/// axes of +-minmod(dq-, dq+) / 4. The children have their parent's mean, and none lies outside the
/// range of the parent and its neighbours. `is_admissible(first, stride)` is given the address of a
/// child's first variable and the stride to the next. If it rejects any child, they all take the
/// parent's values.
template <class Admissibility, Slopes slopes>
struct ProlongCells {
  ProlongationBatch batch;
  Admissibility is_admissible;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Prolongation box = batch.boxes(team.league_rank());
    // Along an omitted axis the strides are zero, so both halves are the same cell.
    Index3 coarse_step{};
    Index3 fine_step{};
    for (int axis = 0; axis < 3; ++axis) {
      coarse_step[axis] = batch.active[axis] ? box.coarse.stride[axis] : 0;
      fine_step[axis] = batch.active[axis] ? box.fine.stride[axis] : 0;
    }
    // The offset of a child from the first. Bits 0, 1 and 2 of its number select the high half in
    // x, y and z.
    const auto child = [&](int number) {
      return (number & 1) * fine_step[0] + (number >> 1 & 1) * fine_step[1] +
             (number >> 2) * fine_step[2];
    };
    const int cells = box.extent[0] * box.extent[1] * box.extent[2];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells), [&](int number) {
      const Index3 cell = cell_in(box.extent, number);
      const double* parent = batch.coarse + box.coarse.at(0, cell);
      double* first = batch.fine + box.fine.at(0, {2 * cell[0], 2 * cell[1], 2 * cell[2]});
      const auto split = [&](double slope_factor) {
        for (int v = 0; v < batch.variables; ++v) {
          const double* q = parent + v * box.coarse.variable_stride;
          const auto slope = [&](int axis) {
            if (slopes == Slopes::centred)
              return slope_factor * centred_slope(q, coarse_step[axis], box, cell, axis);
            return slope_factor *
                   lanes::minmod(*q - q[-coarse_step[axis]], q[coarse_step[axis]] - *q);
          };
          const double x = slope(0);
          const double y = slope(1);
          const double z = slope(2);
          const double mean = *q;
          double* out = first + v * box.fine.variable_stride;
          for (int c = 0; c < 8; ++c) {
            out[child(c)] = mean + (((c & 1 ? x : -x) + (c & 2 ? y : -y)) + (c & 4 ? z : -z));
          }
        }
      };
      split(0.25);  // a child's centre is a quarter of a coarse cell from its parent's
      bool all_pass = true;
      for (int c = 0; c < (batch.active[2] ? 8 : 4); ++c) {
        all_pass &= is_admissible(first + child(c), box.fine.variable_stride);
      }
      if (!all_pass) split(0);
    });
  }
};

template <Slopes slopes = Slopes::minmod, class Admissibility>
void prolong(const ProlongationBatch& batch, const Admissibility& is_admissible) {
  if (batch.boxes.size() == 0) return;
  Kokkos::parallel_for("blocks::prolong",
                       teams(static_cast<std::int64_t>(batch.boxes.size()), /*width=*/64),
                       ProlongCells<Admissibility, slopes>{batch, is_admissible});
}

/// Prolongs with minmod slopes, and accepts every result.
void prolong_linear(const ProlongationBatch& batch);
/// Prolongs piecewise constantly: each child takes its parent's values.
void prolong_constant(const ProlongationBatch& batch);

}  // namespace quintet
