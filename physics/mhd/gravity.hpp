#pragma once

#include <optional>

#include "core/evaluator.hpp"
#include "mesh/blocks/block_mesh.hpp"
#include "physics/mhd/options.hpp"

namespace quintet::mhd {

/// The external acceleration in each cell of one mesh.
class Gravity {
 public:
  Gravity(const Options& options, const BlockMesh& mesh);

  /// Collective. Evaluates it, unless it is known. Throws InputError where it is not finite.
  void update(double time);
  /// Three variables in the mesh's layout; null without gravity.
  [[nodiscard]] const double* values() const {
    return values_.size() > 0 ? values_.data() : nullptr;
  }
  /// The largest sqrt(|g| / width): one over the time in which a cell at rest would start to move.
  [[nodiscard]] double rate() const { return rate_; }

 private:
  const Options& options_;
  const BlockMesh& mesh_;
  DeviceExpressions expressions_;
  Array1<double> values_;
  bool depends_on_time_ = false;
  std::optional<double> time_;
  double rate_ = 0;
};

}  // namespace quintet::mhd
