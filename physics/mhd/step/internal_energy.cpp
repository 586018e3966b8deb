#include "physics/mhd/step/internal_energy.hpp"

#include "mesh/blocks/block_reduction.hpp"
#include "mesh/blocks/remap.hpp"
#include "physics/mhd/gravity.hpp"
#include "physics/mhd/step/cold_cell.hpp"

namespace quintet::mhd {
namespace {

Array1<double> pressure_array(const BlockMesh& mesh) {
  return Array1<double>("mhd::pressures", mesh.layout(1).size(mesh.block_count()));
}

/// Rows are padded to whole packs, in the state as in the pressures.
struct WritePressures {
  BlockReader state;
  BlockLayout layout;
  Array1<double> pressures;
  Gas gas;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<Pack, 0>& /*unused*/) const {
    const BlockReader::CellRef u = state.inside(block, cell);
    lanes::write(&pressures(layout.at(block, 0, cell)),
                 read_primitive<Pack>(u.address, u.variable_stride, gas).pressure);
  }
};

void write_pressures(const BlockMesh& mesh, const BlockReader& state, const Gas& gas,
                     const Array1<double>& pressures) {
  BlockReduction<0>().add<Pack>("mhd::pressures", mesh.cells(), all_blocks(mesh),
                                WritePressures{state, mesh.layout(1), pressures, gas});
}

/// A pack of cells whose pressures may be replaced.
struct Cells {
  double* first;
  std::int64_t stride;
  Conserved<Pack> u;
  Primitive<Pack> w;

  KOKKOS_FORCEINLINE_FUNCTION Cells(double* values, const BlockLayout& layout, int block,
                                    const Index3& cell, const Gas& gas)
      : first(values + layout.at(block, 0, cell)),
        stride(layout.variable_stride),
        u(read_cell<Pack>(first, stride, gas)),
        w(to_primitive<true>(u, gas)) {}

  /// Sets the pressure in the lanes of `mask`, and returns the energy per volume that this adds.
  template <class Mask>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack set_pressure(Mask mask, Pack pressure,
                                                              const Gas& gas) const {
    const Pack energy =
        nonthermal_energy<true>(u, w.velocity) + gas.inverse_gamma_minus_one * pressure;
    lanes::write(first + variable::energy * stride, mask ? energy : u.energy);
    return mask ? energy - u.energy : Pack{};
  }
};

KOKKOS_FORCEINLINE_FUNCTION Pack cells_left_in_row(const BlockLayout& layout, const Index3& cell) {
  return static_cast<double>(layout.cells[0] - cell[0]) - lanes::indices();
}

/// The sum is the energy added.
struct AdvanceColdCells {
  Stage stage;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<Pack, 1>& reduction) const {
    const Gas& gas = stage.gas;
    const Cells next(stage.next, stage.input.layout, block, cell, gas);
    const ColdCell<Pack> input{stage, block, cell};
    const Pack heat = heat_margin(next.w.pressure, next.u.energy, stage.cold_fraction, gas);
    const Pack former_heat = heat_margin(input.pressure(), next.u.energy, stage.cold_fraction, gas);
    const Pack spoilt = input.spoilt_margin();
    const auto is_cold = lanes::min(heat, former_heat) <= 0;
    // A cell that is not finite or has no mass is left to the floors.
    const auto is_in_doubt = cells_left_in_row(stage.input.layout, cell) > 0 &&
                             next.w.density > 0 && 0.0 * next.w.pressure == 0 &&
                             (is_cold || spoilt < 0);
    if (!any_negative(is_in_doubt ? broadcast(-1) : Pack{})) return;
    const auto [pressure, adiabatic, fast_shock, smoothness, heat_over_errors] = input.update();
    // In a smooth flow of cold gas, any heat that the total energy gains is truncation error.
    const auto is_error =
        smoothness >= 0 && heat_margin(pressure, next.u.energy, stage.cold_fraction, gas) <= 0;
    const auto is_adiabatic = adiabatic >= 0 && (heat <= 0 || is_error);
    // Within a weak shock the heat rises far above its final value, so it must be free to fall.
    const auto is_swamped = is_cold && heat_over_errors < 0 && fast_shock >= 0 &&
                            (is_adiabatic || next.w.pressure < pressure);
    const auto is_set =
        is_in_doubt && (next.w.pressure <= 0 || is_swamped || (spoilt < 0 && adiabatic >= 0));
    reduction.sums[0] +=
        stage.blocks[block].cell_volume() * next.set_pressure(is_set, pressure, gas);
    const Pack margin =
        stage.floors.margin_above(read_primitive<Pack>(next.first, next.stride, gas));
    if (any_negative(is_set ? margin : Pack{})) stage.flag_troubled(block);
  }
};

/// The sum is the energy added.
struct RestoreColdPressures {
  BlockLayout layout;
  BlockLayout pressure_layout;
  Array1<double> state;
  Array1<double> pressures;
  Array1<BlockInfo> blocks;
  Gas gas;
  BlockReader reader;  ///< of `state`, whose energy alone is changed
  GravityField gravity;

  template <bool magnetic>
  [[nodiscard]] KOKKOS_FUNCTION Pack spoilt_margin(int block, const Index3& cell, Pack heat) const {
    return CellVariation<magnetic, Pack>{reader, blocks(block), gravity, block, cell}.spoilt_margin(
        heat);
  }

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<Pack, 1>& reduction) const {
    const Cells cells(state.data(), layout, block, cell, gas);
    const auto pressure = lanes::read<Pack>(&pressures(pressure_layout.at(block, 0, cell)));
    const auto differs = cells_left_in_row(layout, cell) > 0 && pressure != cells.w.pressure;
    if (!any_negative(differs ? broadcast(-1) : Pack{})) return;
    const Pack heat = gas.inverse_gamma_minus_one * pressure;
    const Pack spoilt = gas.magnetic ? spoilt_margin<true>(block, cell, heat)
                                     : spoilt_margin<false>(block, cell, heat);
    const auto is_set = differs && (spoilt < 0 || heat < cold_heat_fraction * cells.u.energy);
    reduction.sums[0] += blocks(block).cell_volume() * cells.set_pressure(is_set, pressure, gas);
  }
};

}  // namespace

InternalEnergy::InternalEnergy(const BlockMesh& mesh)
    : mesh_(mesh),
      pressures_(pressure_array(mesh)),
      ghosts_("mhd::pressures", mesh, /*variables=*/1, /*depth=*/2, {}, prolong_linear) {}

void InternalEnergy::begin_stage(const Stage& stage) {
  write_pressures(mesh_, stage.input, stage.gas, pressures_);
  ghosts_.fill(pressures_);
}

PositivityFixes InternalEnergy::apply(const Stage& stage, const Array1<int>& blocks) const {
  BlockReduction<1> sums;
  sums.add<Pack>("mhd::internal_energy", mesh_.cells(), blocks, AdvanceColdCells{stage});
  return {.energy = sums.total(mesh_.ranks()).sums[0]};
}

PressureRemap::PressureRemap(const Flow& flow, const Gas& gas)
    : gas_(gas), mesh_(flow.mesh()), pressures_(pressure_array(mesh_)) {
  write_pressures(mesh_, flow.reader(flow.state()), gas, pressures_);
}

PositivityFixes PressureRemap::apply(Flow& flow, double time) const {
  const BlockMesh& mesh = flow.mesh();
  const Array1<double> remapped = pressure_array(mesh);
  remap(mesh_, pressures_, mesh, remapped, /*variables=*/1, {}, prolong_linear);
  flow.gravity().update(time);
  flow.with_ghosts(flow.state(), time, [](const BlockReader&, const Array1<int>&) {});
  BlockReduction<1> sums;
  sums.add<Pack>("mhd::remap_pressures", mesh.cells(), all_blocks(mesh),
                 RestoreColdPressures{flow.layout(), mesh.layout(1), flow.state(), remapped,
                                      mesh.device_blocks(), gas_, flow.reader(flow.state()),
                                      flow.gravity().field()});
  flow.invalidate_ghosts();
  return {.energy = sums.total(mesh.ranks()).sums[0]};
}

}  // namespace quintet::mhd
