#include "physics/imc/material/material_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "physics/imc/pointwise/internal_energy.hpp"

namespace quintet::imc {
namespace {

/// Computes each cell's internal energy from its temperature (docs/imc-methods.md, eq. 6).
struct FindEnergy {
  MaterialView materials;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t& fault) const {
    const auto cell = static_cast<int>(index);
    const double temperature = materials.temperature(cell);
    const HeatCapacity capacity{materials, cell, fault};
    materials.energy(cell) =
        materials.volume(cell) * (materials.has_constant_capacity
                                      ? capacity(temperature) * temperature
                                      : heat_between(capacity, 0, temperature));
  }
};

/// Adds energy to each cell, and inverts the internal energy for the new temperature.
struct AddEnergy {
  /// The fault code of a cell that passes the temperature ceiling is this plus its index. Those
  /// codes are above the ones for bad properties, so a bad property is reported first.
  static constexpr std::int64_t too_hot = MaterialView::no_fault / 2;

  MaterialView materials;
  Array1<const double> gains;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t& fault) const {
    const auto cell = static_cast<int>(index);
    if (gains(cell) == 0) return;
    const HeatCapacity capacity{materials, cell, fault};
    const double energy = materials.energy(cell) + gains(cell);
    const double volume = materials.volume(cell);
    // A constant capacity may be evaluated at any temperature; 1 keV serves.
    const double temperature =
        materials.has_constant_capacity
            ? energy / (volume * capacity(1))
            : temperature_after(capacity, materials.temperature(cell), gains(cell) / volume);
    materials.energy(cell) = energy;
    if (temperature < highest_temperature) {
      materials.temperature(cell) = math::max(temperature, double{lowest_temperature});
    } else {
      fault = math::min(fault, too_hot + cell);
    }
  }
};

/// Runs a kernel on every cell, and returns the least fault code that it reports. A code at or
/// above MaterialView::no_fault means that nothing was out of range.
template <class Kernel>
std::int64_t first_fault(const char* label, int cells, const Kernel& kernel) {
  std::int64_t fault = 0;
  Kokkos::parallel_reduce(label, Range(0, cells), kernel, Kokkos::Min<std::int64_t>(fault));
  return fault;
}

/// Returns each cell's initial temperature: the mean by volume over its materials that have a
/// specific heat.
std::vector<double> initial_temperatures(const Model& model, const Options& options,
                                         const Mixtures& mixtures) {
  std::vector<double> values(mixtures.of_cell.size());
  if (options.initial_temperature != nullptr)
    values = values_by_cell(*options.initial_temperature, model.grid, options.seed,
                            std::numeric_limits<double>::min());
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    double sum = 0;
    double share = 0;
    for (const auto& [material, fraction] : mixtures.distinct[mixtures.of_cell[cell]]) {
      const ThermalMaterialInput& thermal = options.thermal_materials[material];
      if (thermal.specific_heat.entry == nullptr) continue;
      sum += fraction * (thermal.temperature > 0 ? thermal.temperature : values[cell]);
      share += fraction;
    }
    values[cell] = share > 0 ? std::max(sum / share, lowest_temperature) : 0;
  }
  return values;
}

}  // namespace

std::vector<double> values_by_cell(const deck::Value& field, const StructuredGrid& grid,
                                   std::uint64_t seed, double least) {
  std::vector<double> values(grid.all().size());
  for (int cell = 0; cell < std::ssize(values); ++cell) {
    const Vector3 centre = cell_bounds(grid, grid.all().cell(cell)).centre();
    values[cell] =
        field.field()({centre[0], centre[1], centre[2], 0, static_cast<std::uint64_t>(cell), seed});
    if (values[cell] >= least && std::isfinite(values[cell])) continue;
    field.fail(fmt::format("is {:g} in {}, but must be finite and {}; check its expression there",
                           values[cell], describe_cell(grid, cell),
                           least > 0 ? "above 0" : "at least 0"));
  }
  return values;
}

MaterialState::MaterialState(const Model& model, const Options& options, const CellPieces& pieces)
    : model_(model), options_(options) {
  const StructuredGrid& grid = model.grid;
  const Mixtures mixtures = distinct_mixtures(pieces);
  std::vector<TableView<MaterialFraction>> shares;
  shares.reserve(mixtures.distinct.size());
  for (const Mixture& mixture : mixtures.distinct) shares.push_back(arena_.keep(mixture));
  std::vector<ThermalMaterial> thermal_materials;
  for (const ThermalMaterialInput& input : options.thermal_materials) {
    thermal_materials.push_back(input.copy_to_arena(arena_));
    const bool depends_on_temperature = input.specific_heat.uses[0];
    if (depends_on_temperature) view_.has_constant_capacity = false;
  }
  std::vector<double> volumes(pieces.cells());
  for (std::int64_t cell = 0; cell < pieces.cells(); ++cell)
    volumes[cell] = grid.volume(grid.all().cell(cell));

  view_.cells = make_tracking_mesh(model, arena_);
  view_.thermal_materials = arena_.keep(thermal_materials);
  view_.mixtures = arena_.keep(shares);
  view_.seed = options.seed;
  view_.mixture = to_device("imc::mixture", mixtures.of_cell);
  view_.volume = to_device("imc::volume", volumes);
  view_.density_factor =
      to_device("imc::density_factor", values_by_cell(*options.density_factor, grid, options.seed,
                                                      std::numeric_limits<double>::min()));
  view_.temperature = to_device("imc::temperature", initial_temperatures(model, options, mixtures));
  view_.energy = Array1<double>("imc::material_energy", volumes.size());
  arena_.sync_to_device();
  throw_if_fault(first_fault("imc::find_energy", cell_count(), FindEnergy{view_}));
}

void MaterialState::heat(const Array1<const double>& gains) {
  assert(gains.extent_int(0) == cell_count());
  const std::int64_t fault = first_fault("imc::add_energy", cell_count(), AddEnergy{view_, gains});
  if (fault >= AddEnergy::too_hot && fault < MaterialView::no_fault) {
    throw SolveError(fmt::format(
        "{} would pass {:.0e} keV; check its specific heat and the sources, and shorten the step",
        describe_cell(model_.grid, static_cast<int>(fault - AddEnergy::too_hot)),
        highest_temperature));
  }
  throw_if_fault(fault);
}

void MaterialState::set_energies(const Array1<double>& energies) {
  assert(energies.extent_int(0) == cell_count());
  throw_if_fault(first_fault("imc::find_energy", cell_count(), FindEnergy{view_}));
  // `held` is now the energy at the old temperature and the new density. Heating by the difference
  // finds the new temperature.
  const Array1<double>& held = view_.energy;
  Kokkos::parallel_for(
      "imc::energy_deficit", Range(0, cell_count()),
      KOKKOS_LAMBDA(std::int64_t cell) { energies(cell) -= held(cell); });
  heat(energies);
}

void MaterialState::throw_if_fault(std::int64_t fault) const {
  if (fault >= MaterialView::no_fault) return;
  // The code is (cell * materials + material) * 3 + property, with the properties in the order of
  // MaterialView::PropertyKind, in which 2 is the specific heat.
  const ThermalMaterialInput& thermal =
      options_.thermal_materials[fault / 3 % view_.thermal_materials.size];
  const auto cell = static_cast<int>(fault / 3 / view_.thermal_materials.size);
  const std::array properties{&thermal.absorption, &thermal.scattering, &thermal.specific_heat};
  const double temperature = to_host(view_.temperature)[cell];
  const std::string place = describe_cell(model_.grid, cell);
  properties[fault % 3]->entry->fail(
      fault % 3 == 2
          ? fmt::format("is not finite and above 0 at every temperature from 0 up to about that of "
                        "{}, {:.6g} keV; check its formula",
                        place, temperature)
          : fmt::format(
                "is negative or not finite in {}, at T = {:.6g} keV; check its formula there",
                place, temperature));
}

void MaterialState::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  checkpoint.write_list(prefix + "temperature", to_host(view_.temperature));
  checkpoint.write_list(prefix + "material_energy", to_host(view_.energy));
  if (options_.is_moving) checkpoint.write_list(prefix + "density", to_host(view_.density_factor));
}

void MaterialState::restore(const CheckpointReader& checkpoint, const std::string& prefix) {
  copy_to_device(view_.temperature, checkpoint.read_list(prefix + "temperature"));
  copy_to_device(view_.energy, checkpoint.read_list(prefix + "material_energy"));
  if (options_.is_moving)
    copy_to_device(view_.density_factor, checkpoint.read_list(prefix + "density"));
}

}  // namespace quintet::imc
