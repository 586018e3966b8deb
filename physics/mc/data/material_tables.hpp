#pragma once

#include <vector>

#include "physics/mc/data/macroscopic_sum.hpp"
#include "physics/mc/neutron/continuous.hpp"

// Chooses the materials that get a MacroscopicTable, and puts all materials on the device.
namespace quintet::mc {

/// With fewer nuclides, reading a table and then choosing one of them is no faster than looking up
/// each. Beside a bound nuclide fewer are enough, since it takes most collisions and spares them
/// the choice.
inline constexpr int min_tabulated_nuclides = 12;
inline constexpr int min_tabulated_in_moderator = 4;

/// A nuclide at one temperature, as the host knows it.
struct HostNuclide {
  const Nuclide* address = nullptr;  ///< on the device
  /// The energies of its probability tables, which apply from the first up to but not at the last.
  Numbers unresolved_edges;
  CrossSectionCurve curve;  ///< from curve_without_bands(); empty if no table can need it
  Numbers sampled_total;    ///< in barns, at DataRequest::sampled_energies
};

struct HostMaterialNuclide {
  const HostNuclide* nuclide = nullptr;
  double density = 0;  ///< atoms per barn-cm
  ThermalScattering thermal;
};
using HostMaterial = std::vector<HostMaterialNuclide>;

struct KeptMaterials {
  TableView<ContinuousEnergy::Material> materials;
  double work_bytes = 0;  ///< the most host memory that making their tables took
};

/// The tables take at most `budget` bytes, and go first to the materials with the most nuclides.
[[nodiscard]] KeptMaterials keep_materials(const std::vector<HostMaterial>& materials,
                                           double budget, TableArena& arena);

}  // namespace quintet::mc
