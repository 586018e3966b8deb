#include "physics/mhd/thermal.hpp"

#include <fmt/format.h>

#include "mesh/blocks/block_sums.hpp"
#include "physics/mhd/cell_inputs.hpp"
#include "physics/mhd/pointwise/relax.hpp"

namespace quintet::mhd {
namespace {

struct Rates {
  DeviceExpressions formulas;  ///< heating, then cooling
  BlockReader reader;
  Array1<BlockInfo> blocks;
  Gas gas;
  double time;
  std::uint64_t seed;

  [[nodiscard]] KOKKOS_FUNCTION double pressure_rate(const FieldPoint& point) const {
    return (gas.gamma - 1) * (formulas[0](point) - formulas[1](point));
  }

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell, Reduced<double, 0>& found) const {
    const CellInputs inputs(reader.at(block, cell), gas);
    const double rate = pressure_rate(inputs.at(blocks(block).point(cell, time, seed)));
    // A rate that is not finite is for the step to refuse.
    if (!math::isfinite(rate)) return;
    found.largest = math::max(found.largest, rate / inputs.values[CellInputs::pressure]);
  }
};

struct Advance {
  Rates rates;
  Floors floors;
  double duration;
  Array1<double> state;
  CellSerials serials;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell, Reduced<double, 0>& found) const {
    const Gas& gas = rates.gas;
    CellInputs inputs(rates.reader.at(block, cell), gas);
    const FieldPoint point = inputs.at(rates.blocks(block).point(cell, rates.time, rates.seed));
    const double before = inputs.values[CellInputs::pressure];
    const double after = relax(before, duration, floors.pressure, [&](double pressure) {
      inputs.set_pressure(pressure);
      return rates.pressure_rate(point);
    });
    if (!math::isfinite(after)) found.largest = serials(block, cell);
    if (!math::isfinite(after) || after == before) return;
    double& energy = state(rates.reader.layout.at(block, variable::energy, cell));
    const double least = floors.least_energy(energy - gas.heat_per_pressure * before, gas);
    energy = math::max(energy + gas.heat_per_pressure * (after - before), math::min(least, energy));
  }
};

Rates rates_of(const DeviceExpressions& formulas, const Options& options, const Flow& flow,
               double time) {
  return {formulas,    flow.reader(flow.state()), flow.mesh().device_blocks(), options.gas, time,
          options.seed};
}

}  // namespace

Thermal::Thermal(const Options& options)
    : options_(options), rates_("mhd::thermal", options.thermal) {}

void Thermal::advance(Flow& flow, const Floors& floors, double time, double duration) const {
  if (options_.thermal.empty()) return;
  const BlockMesh& mesh = flow.mesh();
  BlockSums<0> faults;
  faults.add<double>("mhd::heat_and_cool", mesh.cells(), all_blocks(mesh),
                     Advance{rates_of(rates_, options_, flow, time + duration / 2), floors,
                             duration, flow.state(), mesh.serials()});
  flow.touch();
  if (const double serial = faults.total(mesh.ranks()).largest; serial > 0) {
    throw InputError(
        options_.thermal_place,
        fmt::format("mhd.heating or mhd.cooling is not finite, or too rough to follow, in {} at t "
                    "= {:g}; look for a division by zero or a function outside its domain",
                    mesh.name_cell(serial), time));
  }
}

double Thermal::heating_rate(const Flow& flow, double time) const {
  if (options_.thermal.empty()) return 0;
  BlockSums<0> sums;
  sums.add<double>("mhd::heating_rate", flow.mesh().cells(), all_blocks(flow.mesh()),
                   rates_of(rates_, options_, flow, time));
  return sums.total(flow.mesh().ranks()).largest;
}

}  // namespace quintet::mhd
