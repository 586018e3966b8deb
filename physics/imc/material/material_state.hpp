#pragma once

#include <cassert>
#include <vector>

#include "io/checkpoint.hpp"
#include "mesh/geometry/mixing.hpp"
#include "physics/imc/options.hpp"
#include "physics/imc/tracking/tracking_mesh.hpp"

namespace quintet::imc {

/// The state and properties of the material in every cell, for kernels. A cell that holds several
/// materials is their mixture by volume, at one temperature.
struct MaterialView {
  /// A kernel reports a value that is out of range by a fault code, (cell * materials + material) *
  /// 3 + property. The least code is reported to the user.
  enum class PropertyKind : std::uint8_t { absorption, scattering, specific_heat };
  static constexpr std::int64_t no_fault = std::int64_t{1} << 62;

  TrackingMesh cells;
  TableView<ThermalMaterial> thermal_materials;
  TableView<TableView<MaterialFraction>> mixtures;
  bool has_constant_capacity = true;  ///< whether no specific heat depends on the temperature
  std::uint64_t seed = 0;             ///< of random() in the deck's formulas

  Array1<int> mixture;            ///< by cell, an index into `mixtures`
  Array1<double> volume;          ///< cm3, per cm of each omitted axis
  Array1<double> density_factor;  ///< multiplies the density of each material in the cell
  Array1<double> temperature;     ///< keV; zero where no material has a specific heat
  Array1<double> energy;          ///< the internal energy of the whole cell, in erg

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Conditions conditions(int cell, double time = 0) const {
    const Vector3 centre = cells.bounds(cells.all.cell(cell)).centre();
    return {
        .temperature = temperature(cell),
        .point = {centre[0], centre[1], centre[2], time, static_cast<std::uint64_t>(cell), seed}};
  }

  /// Sums a property over a cell's materials by volume fraction: an opacity in 1/cm, or the heat
  /// capacity in erg/(cm3 keV). If a value is out of range, it lowers `fault` to that value's fault
  /// code.
  KOKKOS_INLINE_FUNCTION double sum(PropertyKind key, int cell, Conditions state,
                                    std::int64_t& fault) const {
    assert(cell >= 0 && cell < mixture.extent_int(0));
    double total = 0;
    for (const auto& [material, fraction] : mixtures[mixture(cell)]) {
      const ThermalMaterial& thermal = thermal_materials[material];
      const bool is_heat = key == PropertyKind::specific_heat;
      const Property& opacity =
          key == PropertyKind::absorption ? thermal.absorption : thermal.scattering;
      const Property& property = is_heat ? thermal.specific_heat : opacity;
      if (property.formulas.empty() && property.values.empty()) continue;
      state.density = thermal.density * density_factor(cell);
      const double value = property(state) * (is_heat ? state.density : 1);
      // NaN fails the first test. A heat capacity may be zero at other temperatures, such as T = 0,
      // but not at the cell's own, where it is a divisor.
      if (!(value >= 0 && value < 1e100) ||
          (is_heat && value == 0 && state.temperature == temperature(cell))) {
        fault = math::min(fault, (std::int64_t{cell} * thermal_materials.size + material) * 3 +
                                     static_cast<int>(key));
      }
      total += fraction * value;
    }
    return total;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double density(int cell) const {
    double total = 0;
    for (const auto& [material, fraction] : mixtures[mixture(cell)])
      total += fraction * thermal_materials[material].density;
    return total * density_factor(cell);
  }
};

/// One cell's heat capacity as a function of its temperature.
struct HeatCapacity {
  const MaterialView& materials;
  int cell;
  std::int64_t& fault;
  Conditions base = materials.conditions(cell);

  KOKKOS_INLINE_FUNCTION double operator()(double temperature) const {
    Conditions state = base;
    state.temperature = temperature;
    return materials.sum(MaterialView::PropertyKind::specific_heat, cell, state, fault);
  }
};

/// Owns the temperature and internal energy of every cell. The mesh is replicated, so every rank
/// has all of them.
class MaterialState {
 public:
  /// Throws InputError if the initial state is out of range.
  MaterialState(const Model& model, const Options& options, const CellPieces& pieces);

  [[nodiscard]] const MaterialView& view() const { return view_; }
  [[nodiscard]] int cell_count() const { return view_.volume.extent_int(0); }

  /// Adds `gains`, in erg, to the cells, and updates their temperatures. Throws if no temperature
  /// matches a cell's energy.
  void heat(const Array1<const double>& gains);

  /// Sets the cells' internal energies, in erg, and their temperatures, after their densities have
  /// changed. It overwrites `energies`.
  void set_energies(const Array1<double>& energies);

  /// Throws the InputError for a fault code from MaterialView::sum(), unless the code is no_fault.
  void throw_if_fault(std::int64_t fault) const;

  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix);

 private:
  const Model& model_;
  const Options& options_;
  TableArena arena_;
  MaterialView view_;
};

/// Evaluates a field of the deck at the centre of each cell. Throws InputError where it is not
/// finite, or is below `least`.
[[nodiscard]] std::vector<double> values_by_cell(const deck::Value& field,
                                                 const StructuredGrid& grid, std::uint64_t seed,
                                                 double least);

}  // namespace quintet::imc
