#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/common/model_support.hpp"
#include "physics/common/monte_carlo/loop_options.hpp"
#include "physics/imc/material/property.hpp"

namespace quintet::imc {

/// The deck's `imc` section and its materials, checked against the rest of the model.
struct Options {
  /// The number of photons wanted in each step, on all ranks together. It includes the census,
  /// which is the photons left from the step before.
  std::int64_t photons = 0;
  double min_photons_per_cell = 0;  ///< where radiation dominates a moving gas
  std::uint64_t seed = 0;
  int replicas = 1;  ///< the number of independent runs, whose spread gives the error bars
  int replica = 0;   ///< which of them this is
  bool has_companions = false;      ///< whether Companions give the error bars, if they can
  std::vector<double> group_edges;  ///< keV, rising; empty if the run is gray
  double implicitness = 1;          ///< the alpha in the Fleck factor
  /// The fraction of a photon's weight at which continuous absorption gives way to analog
  /// absorption.
  double weight_cutoff = 1;
  bool source_tilting = true;     ///< whether emission follows the slope of T^4 across a cell
  bool subcells = true;           ///< whether thick cells at interfaces are cut
  bool has_subcells = false;      ///< whether any are; Subcells sets it
  bool random_walk = true;        ///< whether diffusion replaces collisions in thick cells
  bool is_moving = false;         ///< whether the material is a gas that another package moves
  std::int64_t max_segments = 0;  ///< the limit on one photon's flights and walks in a step
  LoopOptions loop;

  /// These are the deck's entries for functions of position. Only `density_factor` is never null.
  const deck::Value* initial_temperature = nullptr;
  const deck::Value* initial_radiation_temperature = nullptr;
  const deck::Value* density_factor = nullptr;

  std::vector<ThermalMaterialInput> thermal_materials;  ///< one for each material of the model

  [[nodiscard]] int groups() const {
    return group_edges.empty() ? 1 : static_cast<int>(group_edges.size()) - 1;
  }
};

[[nodiscard]] schema::Schema options_schema();
/// The keys that this package accepts in the deck's common sections, such as `mesh` and `sources`.
[[nodiscard]] ModelSupport model_support();

/// Throws InputError.
[[nodiscard]] Options read_options(const deck::Value& deck, const Model& model, bool is_moving);

}  // namespace quintet::imc
