#pragma once

// Evaluates the formula of a tally, as a volume integral or at points. Both functions are
// collective.

#include <vector>

#include "core/evaluator.hpp"
#include "physics/mhd/cell_formulas.hpp"

namespace quintet::mhd {

/// Entry `number` of a list of compiled formulas, and what is needed to evaluate it at one time.
struct TallyFormula {
  DeviceExpressions formulas;
  int number = 0;
  Gas gas;
  double time = 0;
  std::uint64_t seed = 0;
};

/// The integral of the formula over the part of the mesh that is in `shape`, and the volume of that
/// part.
[[nodiscard]] std::array<double, 2> integrate(CellFormulas& formula, Flow& flow, double time,
                                              const Shape& shape);

/// The formula at points, with each field interpolated by its minmod slopes. The ghost cells must
/// be filled.
[[nodiscard]] std::vector<double> sample(const TallyFormula& formula, const Flow& flow,
                                         const std::vector<Vector3>& points);

}  // namespace quintet::mhd
