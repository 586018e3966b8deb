#pragma once

#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/imc/material/linearisation.hpp"
#include "physics/imc/source/external_sources.hpp"
#include "physics/imc/source/importance.hpp"
#include "physics/imc/source/photon_budget.hpp"

namespace quintet::imc {

/// The part of a deck's source that the emission kernel needs.
struct DeviceSource {
  Shape shape;
  int face = -1;               ///< 2 * axis + side for a surface source; otherwise -1
  TableView<double> spectrum;  ///< cumulative by group; empty for a Planck spectrum
};

/// Everything that emits photons in a step, for kernels. Emitters 0 to cell_count() - 1 are the
/// cells, with their thermal emission, and the rest are the sites of the external sources.
struct Emitters {
  MaterialView materials;
  Groups groups;
  OpacityTable opacity_table;
  Array1<const CellCoefficients> coefficients;
  Array1<const SourceSite> sites;
  TableView<DeviceSource> device_sources;
  Importance importance;
  double dt = 0;
  PhotonBudget budget;
  bool has_thermal_emission = true;  ///< false if DifferenceFormulation samples it

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t cell_count() const {
    return static_cast<std::int64_t>(coefficients.extent(0));
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t size() const {
    return cell_count() + static_cast<std::int64_t>(sites.extent(0));
  }

  /// The energy that an emitter should emit in the step, in erg.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double energy(std::int64_t i) const {
    if (i >= cell_count()) return sites(i - cell_count()).energy;
    return has_thermal_emission ? coefficients(i).emission : 0;
  }
  /// Energy times importance. An emitter's number of photons is proportional to this.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double weighted_energy(std::int64_t i) const {
    return energy(i) * (i < cell_count() ? importance.of_cell(i)
                                         : importance.of_source(sites(i - cell_count()).cell));
  }
  /// The energy actually emitted, in whole multiples of budget.quantum. A cell's is rounded down,
  /// so that the cell never emits more than it has.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double quanta(std::int64_t i) const {
    return math::floor(energy(i) / budget.quantum + (i < cell_count() ? 0 : 0.5));
  }
};

/// Photons that are sampled elsewhere, but share the step's budget.
struct ExtraEmission {
  double energy = 0;           ///< erg
  double weighted_energy = 0;  ///< the sum of energy times importance
  double least_photons = 0;    ///< raises the number of photons in the budget
};

/// Allocates a step's photons to the emitters (docs/imc-methods.md, eq. 7), and samples them. A new
/// photon depends only on the seed, the step and its number, and not on the rank or thread that
/// samples it.
class PhotonEmitter {
 public:
  PhotonEmitter(const Model& model, const Options& options);

  /// Starts the plan of a step, with its importances and tilts.
  void prepare(const MaterialView& materials, const Linearisation& linearisation, double dt);
  /// Completes the plan, with the budget and the photon counts. `census` is the census energy of
  /// each cell, in erg. Throws SolveError if the total energy has overflowed.
  void allocate(const std::vector<SourceSite>& sites, const Array1<const double>& census,
                const ExtraEmission& extra = {});

  [[nodiscard]] const Array1<Vector3>& slopes() const { return slopes_; }
  [[nodiscard]] const Emitters& emitters() const { return emitters_; }
  /// The number of new photons in the planned step, on all ranks together.
  [[nodiscard]] std::int64_t photons() const { return photons_; }

  /// Fills `destination` with the new photons numbered first, first + stride, and so on.
  void emit(std::int64_t step, std::int64_t first, int stride,
            const ParticleSpan& destination) const;

 private:
  const Options& options_;
  double size_ = unbounded;         ///< the mesh's diagonal in cm; infinite with no axes
  double largest_width_ratio_ = 1;  ///< of any two neighbouring cells
  TableArena arena_;
  Emitters emitters_;
  Array1<std::int64_t> offsets_;  ///< the number of each emitter's first photon
  Array1<Vector3> slopes_;        ///< the source tilt, by cell
  Array1<Vector3> curvatures_;    ///< its curvature, which is zero in thin cells
  double highest_importance_ = 1;
  std::int64_t photons_ = 0;
};

}  // namespace quintet::imc
