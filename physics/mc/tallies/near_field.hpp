#pragma once

#include <cstdint>
#include <vector>

#include "io/checkpoint.hpp"
#include "physics/common/model.hpp"
#include "physics/common/tally_restart.hpp"
#include "physics/mc/tallies/layout.hpp"

namespace quintet::mc {

/// The variance that the tracks which pass close by a point detector give it, whether or not the
/// run has met one (docs/mc-methods.md, Point detectors). The probes score it in values of its own,
/// one for each value of each tally at points.
class NearFieldVariance {
 public:
  /// Its values begin at `first` among those of a batch. The model must outlive it.
  NearFieldVariance(const Model& model, std::int64_t first);

  [[nodiscard]] static std::int64_t value_count(const Model& model);

  /// What to add to the index of a value of this tally, to get that of its variance.
  [[nodiscard]] std::int64_t offset_of(const Tally& tally) const;

  /// Adds a batch's values, in device memory, for tallies that are multiplied by `scale`.
  void add(const double* values, double scale);

  /// Raises each sigma of a score's mean over `batches` to at least that of the near field.
  void raise(const TallyScore& tally_score, std::int64_t batches,
             std::vector<double>& sigmas) const;

  void save(CheckpointWriter& checkpoint) const;
  void restore(const CheckpointReader& checkpoint, const Continuation& continuation);

 private:
  const Model* model_;
  std::int64_t first_;
  std::vector<double> deviations_;  ///< the root of the variances' sum over the batches
};

}  // namespace quintet::mc
