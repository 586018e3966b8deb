#include "physics/mhd/diagnostics.hpp"

#include <cassert>
#include <cmath>

#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/formula_inputs.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/step/cell_variation.hpp"

namespace quintet::mhd {
namespace {

constexpr int sum_count = 11;
/// The total energy is kept everywhere until the estimate of its error reaches this percentage of
/// some cell's heat.
constexpr double tolerated_percent = 2;
/// It is also kept unless this share of such cells is smooth. Among shocks, a few are so by chance.
constexpr double least_smooth_share = 0.25;

/// Reduces over a SIMD pack of cells that are consecutive along x. The sums are the mass, the three
/// momenta, the total, kinetic and magnetic energies, (div B dx)^2 / 2, the volume of nearly
/// cold gas, the cells whose heat is spoilt by the truncation error, and the smooth ones among
/// them. The maximum is the crossing rate, (|v| + fast speed) / width.
template <bool magnetic>
struct DiagnosticsKernel {
  BlockReader reader;
  const BlockInfo* blocks;
  Gas gas;
  GravityField gravity;

  /// The component of B along `axis` in the neighbours of a pack of cells, on their low (-1) or
  /// high (1) side.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack field_beside(int block, const Index3& cell,
                                                              const double* own, int axis,
                                                              int step) const {
    const int v = variable::field + axis;
    const int last = reader.layout.cells[axis] - 1;
    // Along x, only the lane at the end of the pack or the row can have a ghost cell beside it.
    // Along y or z, either all lanes do or none.
    const int lane = axis == 0 && step > 0 ? math::min(pack_width - 1, last - cell[0]) : 0;
    const Index3 other = moved(cell, axis, lane + step);
    const double* inside =
        own + v * reader.layout.variable_stride + step * reader.layout.stride[axis];
    if (other[axis] >= 0 && other[axis] <= last) return load(inside);
    const BlockReader::CellRef ghost = reader.at(block, other);
    if (axis > 0) return load(ghost.address + v * ghost.variable_stride);
    return lanes::indices() == static_cast<double>(lane) ? broadcast(ghost[v]) : load(inside);
  }

  /// A smooth flow spans many rows of cells, so every fourth along y and z is enough to find it.
  KOKKOS_INLINE_FUNCTION void count_spoilt(int block, const Index3& cell, Pack heat,
                                           SumsAndMax<Pack, sum_count>& reduction) const {
    const BlockInfo& info = blocks[block];
    if ((info.first[1] + cell[1]) % 4 != 0 || (info.first[2] + cell[2]) % 4 != 0) return;
    const CellVariation<magnetic, Pack> around{reader, info, gravity, block, cell};
    const Pack margin = tolerated_percent * heat - around.error_scale();
    if (!any_negative(margin)) return;
    const Pack spoilt = margin < 0 ? broadcast(1) : Pack{};
    reduction.sums[9] += spoilt;
    reduction.sums[10] += around.variation().smoothness(heat) >= 0 ? spoilt : Pack{};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int block, const Index3& cell,
                                              SumsAndMax<Pack, sum_count>& reduction) const {
    const BlockLayout& layout = reader.layout;
    const BlockInfo& info = blocks[block];
    const double* own = reader.cells + layout.at(block, 0, cell);
    const auto u = read_state<magnetic, Conserved, Pack>(own, layout.variable_stride);
    const Primitive<Pack> w = to_primitive<magnetic>(u, gas);
    // Rows are padded to whole packs, so the lanes past the end are masked.
    const auto in_row = lanes::indices() < static_cast<double>(layout.cells[0] - cell[0]);
    const double volume = info.cell_volume();
    const auto add = [&](int sum, Pack density) {
      reduction.sums[sum] += in_row ? volume * density : Pack{};
    };
    add(0, u.density);
    add(1, u.momentum.x);
    add(2, u.momentum.y);
    add(3, u.momentum.z);
    add(4, u.energy);
    add(5, 0.5 * dot(u.momentum, w.velocity));
    if (const Pack minor = heat_margin(w.pressure, u.energy, safe_heat_fraction, gas);
        any_negative(minor)) {
      const Pack cold = heat_margin(w.pressure, u.energy, 2 * cold_heat_fraction, gas);
      add(8, cold < 0 ? broadcast(1) : Pack{});
      const Pack heat = gas.inverse_gamma_minus_one * w.pressure;
      count_spoilt(block, cell, in_row && minor < 0 ? heat : broadcast(unbounded), reduction);
    }
    const Pack rate = crossing_rate<magnetic>(w, info.inverse_width, layout.active, gas);
    reduction.largest = lanes::max(reduction.largest, in_row ? rate : Pack{});
    if constexpr (magnetic) {
      Pack divergence{};
      for (int axis = 0; axis < 3; ++axis) {
        if (!layout.active[axis]) continue;
        divergence += info.inverse_width[axis] * (field_beside(block, cell, own, axis, 1) -
                                                  field_beside(block, cell, own, axis, -1));
      }
      divergence *= 0.5 * info.least_width;
      add(6, 0.5 * dot(u.field, u.field));
      add(7, 0.5 * divergence * divergence);
    }
  }
};

/// The largest of `quantity(inputs, block, cell)` over all cells and ranks, or zero. The `inputs`
/// are the cell's FormulaInputs, the quantities that a deck's formula may use: the density,
/// velocity, pressure, magnetic field, temperature and passive scalars.
template <class Quantity>
double find_largest(const Flow& flow, const Gas& gas, const Quantity& quantity) {
  const BlockReader reader = flow.reader(flow.state());
  BlockReduction<0> sums;
  sums.add<double>(
      "mhd::extreme", flow.mesh().cells(), all_blocks(flow.mesh()),
      KOKKOS_LAMBDA(int block, const Index3& cell, SumsAndMax<double, 0>& reduction) {
        reduction.largest = math::max(
            reduction.largest, quantity(FormulaInputs(reader.at(block, cell), gas), block, cell));
      });
  return sums.total(flow.mesh().ranks()).largest;
}

/// The largest magnitude of `count` FormulaInputs from `first` on, or its inverse if `inverted`.
struct Magnitude {
  int first;
  int count;
  bool inverted;

  KOKKOS_FUNCTION double operator()(const FormulaInputs& inputs, int /*block*/,
                                    const Index3& /*cell*/) const {
    double largest = 0;
    for (int i = first; i < first + count; ++i)
      largest = math::max(largest, math::abs(inputs.values[i]));
    return inverted ? 1 / largest : largest;
  }
};

/// A cell's id, which counts from 1, if its crossing rate is at least `rate`; otherwise zero. The
/// id is a double so that the reduction for a maximum can carry it, and is exact up to 2^53.
struct IdIfFast {
  const BlockInfo* blocks;
  std::array<bool, 3> active;
  CellIds cell_ids;
  Gas gas;
  double rate;

  KOKKOS_FUNCTION double operator()(const FormulaInputs& inputs, int block,
                                    const Index3& cell) const {
    const auto w = read_state<true, Primitive>(inputs.values.data(), 1);
    return crossing_rate<true>(w, blocks[block].inverse_width, active, gas) >= rate
               ? cell_ids(block, cell)
               : 0;
  }
};

}  // namespace

Diagnostics compute_diagnostics(Flow& flow, const Gas& gas, double time) {
  const BlockMesh& mesh = flow.mesh();
  const BlockInfo* blocks = mesh.device_blocks().data();
  flow.gravity().update(time);
  BlockReduction<sum_count> sums;
  flow.with_ghosts(flow.state(), time, [&](const BlockReader& reader, const Array1<int>& listed) {
    if (gas.magnetic) {
      sums.add<Pack>("mhd::diagnostics", mesh.cells(), listed,
                     DiagnosticsKernel<true>{reader, blocks, gas, flow.gravity().field()});
    } else {
      sums.add<Pack>("mhd::diagnostics", mesh.cells(), listed,
                     DiagnosticsKernel<false>{reader, blocks, gas, flow.gravity().field()});
    }
  });
  const auto [totals, rate] = sums.total(mesh.ranks());
  const auto [mass, along_x, along_y, along_z, energy, kinetic, magnetic, divergence, cold, spoilt,
              spoilt_and_smooth] = totals;
  // div_b is sqrt(integral of (h div B)^2 / integral of B^2), where h is a cell's least width and
  // div B is a centred difference. inflow_rate() is the largest crossing rate in the ghost cells of
  // inflow boundaries, whose gas limits the step too.
  return {.mass = mass,
          .momentum = {along_x, along_y, along_z},
          .total_energy = gas.is_isothermal() ? kinetic + magnetic : energy,
          .kinetic_energy = kinetic,
          .magnetic_energy = magnetic,
          .gravitational_energy = flow.gravity().potential_energy(),
          .div_b = magnetic > 0 ? std::sqrt(divergence / magnetic) : 0,
          .max_crossing_rate = std::max(rate, flow.inflow_rate()),
          .has_cold_gas = cold > 0 || spoilt_and_smooth > least_smooth_share * spoilt};
}

double find_fast_cell(const Flow& flow, const Gas& gas, double rate) {
  const BlockMesh& mesh = flow.mesh();
  return find_largest(
      flow, gas,
      IdIfFast{mesh.device_blocks().data(), mesh.grid().active, mesh.cell_ids(), gas, rate});
}

double max_input(const Flow& flow, const Gas& gas, int first, int count) {
  assert(first >= 0 && first + count <= FormulaInputs::first_scalar + gas.scalars);
  return find_largest(flow, gas, Magnitude{first, count, /*inverted=*/false});
}

double min_input(const Flow& flow, const Gas& gas, int input) {
  // The least magnitude is found as one over the largest of 1 / |value|.
  return 1 / find_largest(flow, gas, Magnitude{input, /*count=*/1, /*inverted=*/true});
}

}  // namespace quintet::mhd
