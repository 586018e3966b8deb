#pragma once

#include "core/batch_expressions.hpp"
#include "physics/pic/fault.hpp"
#include "physics/pic/plasma.hpp"

// Evaluates the deck's expressions for the initial and the external fields on the Yee grid.

namespace quintet::pic {

/// Collective. Throws InputError if any rank's `report` has an invalid value of one of
/// `expressions`.
void throw_on_fault(const FaultReport& report, const Expressions& expressions,
                    const Plasma& plasma);

/// The uniform components of the initial E and B, in the solver's units, which go on beyond the
/// open faces and ahead of a moving window. One that needs no help to persist is given as zero.
[[nodiscard]] std::array<double, variable::count> guide_fields(const Options& options);

/// E and B as the deck's six expressions give them. It holds until the blocks are redistributed.
class PrescribedFields {
 public:
  /// Both arguments must outlive it.
  PrescribedFields(const Expressions& expressions, const Plasma& plasma);

  /// The doubles that it stores for each cell, ghost cells included.
  [[nodiscard]] static int values_per_cell(const Expressions& expressions,
                                           const SolverFrame& frame);

  /// Collective. Sets the first six variables of `array`, ghost cells included, to the fields at
  /// `time`, which is in s.
  void write(double time, const PaddedArray& array);

 private:
  const Expressions& expressions_;
  const Plasma& plasma_;
  BatchExpressions batches_;
  int window_shift_ = 0;  ///< that of the last write()
};

}  // namespace quintet::pic
