#include "physics/imc/subcells/subcells.hpp"

#include <algorithm>
#include <cassert>

namespace quintet::imc {
namespace {

/// Sums the material and the tallies of a cell's subcells.
struct CollectSubcells {
  Subcells::Map map;
  CellQuantities from;
  CellQuantities to;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    collect_material(static_cast<int>(cell));
    collect_radiation(cell);
  }

  KOKKOS_FUNCTION void collect_material(int cell) const {
    double energy = 0;
    double mass = 0;
    double warm_mass = 0;  // of the subcells that have a temperature
    double moment = 0;
    map.for_each(cell, [&](int subcell, const Index3& /*ijk*/) {
      const double own = from.materials.density(subcell) * from.materials.volume(subcell);
      const double temperature = from.materials.temperature(subcell);
      energy += from.materials.energy(subcell);
      mass += own;
      warm_mass += temperature > 0 ? own : 0;
      moment += own * temperature;
    });
    const MaterialView& materials = to.materials;
    materials.energy(cell) = energy;
    materials.temperature(cell) = warm_mass > 0 ? moment / warm_mass : 0;
    materials.density_factor(cell) = 1;
    const double plain_mass = materials.density(cell) * materials.volume(cell);
    if (plain_mass > 0) materials.density_factor(cell) = mass / plain_mass;
  }

  KOKKOS_FUNCTION void collect_radiation(std::int64_t cell) const {
    const TallyLayout& fine = from.radiation.layout;
    const TallyLayout& coarse = to.radiation.layout;
    const auto add = [&](std::int64_t target, std::int64_t source, std::int64_t count) {
      for (std::int64_t i = 0; i < count; ++i)
        to.radiation.scores(target + i) += from.radiation.scores(source + i);
    };
    const Index3 place = map.cells.cell(cell);
    map.for_each(cell, [&](int subcell, const Index3& ijk) {
      add(coarse.absorbed(cell), fine.absorbed(subcell), fine.absorbed(1));
      for (int face = 0; face < 6; ++face) {
        if (fine.leaks_through(face, ijk))
          add(coarse.leaked(face, place, 0), fine.leaked(face, ijk, 0), fine.groups);
      }
    });
  }
};

/// Gives a cell's subcells the density and the velocity of its gas. If the flow has raised the
/// energy per mass, all gain the same, so none outruns the hottest gas; if it has lowered it, all
/// lose the same fraction, so none is left without.
struct SpreadGas {
  Subcells::Map map;
  GasState gas;
  MaterialView subcells;
  Array2<double> density;
  Array2<double> pressure;
  Array2<double> velocity;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    double energy = 0;
    double mass = 0;
    const auto mass_of = [&](int subcell) {
      return subcells.density_factor(subcell) * subcells.volume(subcell);
    };
    map.for_each(cell, [&](int subcell, const Index3& /*ijk*/) {
      energy += subcells.energy(subcell);
      mass += mass_of(subcell);
    });
    const double before = energy / mass;
    const double after =
        gas.heat_unit * gas.pressure(0, cell) / (gas.density_unit * gas.density(0, cell));
    map.for_each(cell, [&](int subcell, const Index3& /*ijk*/) {
      const double excess = subcells.energy(subcell) / mass_of(subcell) - before;
      pressure(0, subcell) = gas.pressure(0, cell) * (1 + excess / math::max(before, after));
      density(0, subcell) = gas.density(0, cell);
      for (int axis = 0; axis < 3; ++axis) velocity(axis, subcell) = gas.velocity(axis, cell);
    });
  }
};

struct AverageGains {
  Subcells::Map map;
  Array2<const double> from;
  Array1<const double> from_volume;
  Array2<double> to;
  Array1<const double> to_volume;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    for (int row = 0; row < to.extent_int(0); ++row) {
      double sum = 0;
      map.for_each(cell, [&](int subcell, const Index3& /*ijk*/) {
        sum += from(row, subcell) * from_volume(subcell);
      });
      to(row, cell) = sum / to_volume(cell);
    }
  }
};

}  // namespace

Subcells::Subcells(const Model& model, const Options& options, const StructuredGrid& grid)
    : model_(model),
      options_(options),
      map_{model.grid.all(), grid.all()},
      material_state_(model, options,
                      compute_volume_fractions(model.geometry, model.grid, model.grid.all())),
      radiation_{TallyLayout(model, options.groups(), options.is_moving)} {
  model_.grid = grid;
  options_.has_subcells = true;
  radiation_.scores = Array1<double>("imc::cell_scores", radiation_.layout.size());
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& edges = grid.edges[axis];
    std::vector<int> first;
    for (const double edge : model.grid.edges[axis]) {
      first.push_back(static_cast<int>(std::ranges::lower_bound(edges, edge) - edges.begin()));
      assert(edges[first.back()] == edge);
    }
    map_.first[axis] = to_device("imc::first_subcells", first);
  }
  if (!options.is_moving) return;
  density_ = Array2<double>("imc::subcell_density", 1, grid.all().size());
  pressure_ = Array2<double>("imc::subcell_pressure", 1, grid.all().size());
  velocity_ = Array2<double>("imc::subcell_velocity", 3, grid.all().size());
  gains_ = Array2<double>("imc::cell_gains", 4, map_.cells.size());
}

void Subcells::collect(const CellQuantities& of_subcells) const {
  fill_array(radiation_.scores, 0);
  Kokkos::parallel_for("imc::collect_subcells", Range(0, map_.cells.size()),
                       CollectSubcells{map_, of_subcells, quantities()});
}

GasState Subcells::spread(const GasState& gas, const MaterialView& of_subcells) const {
  Kokkos::parallel_for("imc::spread_gas", Range(0, map_.cells.size()),
                       SpreadGas{map_, gas, of_subcells, density_, pressure_, velocity_});
  return {density_, pressure_, velocity_, gas.density_unit, gas.heat_unit, gas.speed_unit};
}

Array2<const double> Subcells::mean_gains(const Array2<const double>& gains,
                                          const MaterialView& of_subcells) const {
  Kokkos::parallel_for(
      "imc::average_gains", Range(0, map_.cells.size()),
      AverageGains{map_, gains, of_subcells.volume, gains_, material_state_.view().volume});
  return gains_;
}

}  // namespace quintet::imc
