#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/communicator.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// Notes whether each source and incoming flux of a model has ever emitted. Only the run can tell
/// that of an expression, which may be zero in all but one cell or step.
class SourceWatch {
 public:
  /// The model must outlive the watch.
  explicit SourceWatch(const Model& model);

  /// Records the strengths that the source with this index has on this rank, in a step that ends
  /// at `end`.
  void record(std::size_t source, double end, std::span<const double> strengths);
  void record(const Boundary& boundary, std::span<const double> fluxes);

  /// Collective. Returns a warning for each that was zero whenever it was evaluated, unless the
  /// deck alone has already shown that it never acts.
  [[nodiscard]] std::vector<IdleInput> findings(const Communicator& ranks) const;

 private:
  const Model* model_;
  std::vector<const Boundary*> boundaries_;
  /// These count the evaluations, and those that were not zero, of the sources and then the
  /// boundaries.
  std::vector<double> evaluations_;
  std::vector<double> emissions_;
};

}  // namespace quintet
