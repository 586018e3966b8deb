#pragma once

#include "io/checkpoint.hpp"
#include "physics/imc/difference/cancellation.hpp"
#include "physics/imc/difference/difference_photons.hpp"
#include "physics/imc/material/material_motion.hpp"

namespace quintet::imc {

/// The difference formulation for a moving gas; see reference_field.hpp. It takes the place of the
/// cells' thermal emission and of the initial radiation. Between steps, RadiationTallies holds the
/// whole radiation, and the census only its difference from the last reference.
class DifferenceFormulation {
 public:
  /// An estimate of the memory that it takes on each rank.
  [[nodiscard]] static double bytes(std::int64_t cells, int groups);

  DifferenceFormulation(const Model& model, const Options& options,
                        const RadiationTallies& radiation, const MaterialMotion& motion,
                        const Communicator& ranks);

  /// Chooses the step's reference, and returns its temperature in each cell. prepare() must have
  /// been called on `emission`. The black bodies that it takes over are removed from `sites`.
  Array1<const double> choose_reference(const PhotonEmitter& emission,
                                        std::vector<SourceSite>& sites);

  /// Collective. Completes the plan of `emission` for the other `sites`, once the cells have been
  /// linearised about the reference. It cancels photons of `census`, whose weights are in units of
  /// `quantum` erg, and stores each cell's sum of their absolute energies in `gross`.
  void plan(std::int64_t step, PhotonEmitter& emission, const std::vector<SourceSite>& sites,
            const ParticleSpan& census, double quantum, const Array1<double>& gross);

  /// These two are as in PhotonEmitter.
  [[nodiscard]] std::int64_t photons() const { return photons_.count(); }
  void emit(std::int64_t first, int stride, const ParticleSpan& destination) const {
    photons_.emit(sources_, first, stride, destination);
  }

  /// Adds the reference to the step's tallies, once they have recorded the photons' scores.
  void complete_tallies() const;

  /// All that it keeps from one step to the next.
  [[nodiscard]] const Array1<double>& momenta() const { return momenta_; }
  void save(CheckpointWriter& checkpoint, const std::string& prefix) const;
  void restore(const CheckpointReader& checkpoint, const std::string& prefix);

 private:
  void take_black_bodies(std::vector<SourceSite>& sites);

  const Model& model_;
  RadiationTallies radiation_;
  Communicator ranks_;
  double min_photons_per_cell_;
  DifferenceSources sources_;
  Cancellation cancellation_;
  DifferencePhotons photons_;
  Array1<double> incoming_;
  /// By cell and axis, the momentum times c of the last step's reference, in erg.
  Array1<double> momenta_;
};

}  // namespace quintet::imc
