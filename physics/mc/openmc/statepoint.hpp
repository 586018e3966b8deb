#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "physics/common/tally_result.hpp"
#include "physics/mc/tallies/statistics.hpp"

// Writes a steady run's results in the format of OpenMC's statepoints (docs/openmc.md).
namespace quintet::mc::openmc {

/// The key `statepoint` of the `mc` section.
[[nodiscard]] schema::Key statepoint_key();

/// A steady run after some batch. Its batches are Quintet's, which are OpenMC's generations.
struct RunRecord {
  int batches = 0;            ///< done
  int inactive = 0;           ///< done or still to come
  int planned = 0;            ///< in all
  double seconds = 0;         ///< spent in the batches
  double active_seconds = 0;  ///< the part of that in which they were scored
  Mean leakage;
  std::vector<TallyResult> tallies;

  // Only an eigenvalue run has the rest. The estimators are collision, absorption and track length.
  std::array<std::vector<double>, 3> k_by_batch;
  std::array<Mean, 3> k_by_estimator;
  Mean k;
  std::vector<double> entropy;
};

/// Whether `mc.statepoint.batches` asks for a file after so many of Quintet's batches.
[[nodiscard]] bool is_statepoint_due(const deck::Value& deck, int batches);

/// Writes statepoint.N.h5 from one rank, unless the run is amid one of OpenMC's batches. Returns
/// warnings of any tallies that it leaves out.
[[nodiscard]] std::vector<std::string> write_statepoint(const std::filesystem::path& folder,
                                                        const deck::Value& deck,
                                                        const RunRecord& run);

}  // namespace quintet::mc::openmc
