#pragma once

#include <cassert>

#include "physics/imc/material/groups.hpp"
#include "physics/imc/material/material_state.hpp"
#include "physics/imc/source/external_sources.hpp"

namespace quintet::imc {

/// The tallies of the last step, summed over ranks, in erg and indexed by `layout`. The
/// track-length entries are divided by c dt, which makes them the mean radiation energy in the cell
/// during the step. The entries for noise are standard deviations.
struct RadiationTallies {
  TallyLayout layout;
  Array1<double> scores;

  /// Sums the groups in [low, high) of the tally whose group 0 is at the index `first`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double sum(std::int64_t first, int low, int high) const {
    assert(low >= 0 && high <= layout.groups);
    double total = 0;
    for (int group = low; group < high; ++group) total += scores(first + group);
    return total;
  }
  /// The radiation energy in a cell at the end of the step, from the census: the photons that are
  /// still in flight then.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double energy(std::int64_t cell) const {
    return sum(layout.census(cell, 0), 0, layout.groups);
  }
  /// The radiation energy in a cell averaged over the step, from the track-length estimator.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double mean_energy(std::int64_t cell) const {
    return sum(layout.track_length(cell, 0), 0, layout.groups);
  }

  /// Stores a step's tallies, which are counted in units of `quantum` erg, and converts them to
  /// erg.
  void record(const Array1<const double>& sums, double quantum, double dt) const;
  /// Stores the initial black-body radiation as if a step had scored it.
  void record(const std::vector<SourceSite>& sites, const Groups& groups) const;
  [[nodiscard]] double total_energy() const;
  [[nodiscard]] double total_leaked() const;
};

/// Returns the radiation at t = 0, as source sites that emit at that instant.
[[nodiscard]] std::vector<SourceSite> initial_radiation(const Model& model, const Options& options,
                                                        const MaterialState& material_state);

}  // namespace quintet::imc
