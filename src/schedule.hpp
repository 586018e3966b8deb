#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "physics/common/package.hpp"
#include "src/derived_fields.hpp"

// The deck's `output` and `checkpoint` sections, which say what is written and when.

namespace quintet {

/// Whether `time` is at or past `target`, allowing for round-off. `target` must not be negative.
[[nodiscard]] inline bool has_reached(double time, double target) {
  return time >= target * (1 - 1e-12);
}

/// How often something is written: at the multiples of a simulated time, of a number of steps, or
/// of both. It has no state, so a restarted run keeps the same schedule.
struct Cadence {
  std::optional<double> time;
  std::optional<std::int64_t> steps;

  [[nodiscard]] bool is_set() const { return time || steps; }
  /// Returns the first multiple of `time` that `now` has not reached; infinite if `time` is not
  /// set.
  [[nodiscard]] double next_time(double now) const;
  /// Whether the step from `before` to `after` reached a multiple.
  [[nodiscard]] bool is_due(const Clock& before, const Clock& after) const;
};

/// One entry of the deck's `output`: a stream of field and particle files.
struct StreamOptions {
  std::string name;  ///< the stem of its file names
  Cadence cadence;
  std::vector<std::string> fields;
  int coarsen = 1;  ///< the number of cells along each axis that are averaged into one
  ParticleSelection particles;
  std::vector<DerivedField> derived;
};

struct CheckpointOptions {
  Cadence cadence;
  double wall_interval = 0;  ///< seconds of wall-clock time between checkpoints
  int keep = 1;              ///< how many of the latest checkpoints are kept
  bool at_end = true;
};

[[nodiscard]] std::vector<schema::Key> schedule_keys();
/// `own_files` are the files that the run's packages write themselves, whose names a stream may not
/// take. Warnings are added to the model's.
[[nodiscard]] std::vector<StreamOptions> read_streams(const deck::Value& deck, const Plan& plan,
                                                      const std::vector<std::string>& own_files,
                                                      const UnitSystem& field_units, Model& model);
[[nodiscard]] CheckpointOptions read_checkpoint_options(const deck::Value& deck, const Plan& plan);

}  // namespace quintet
