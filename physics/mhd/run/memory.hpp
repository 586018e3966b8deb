#pragma once

#include "physics/mhd/gravity.hpp"
#include "physics/mhd/heating_cooling.hpp"
#include "physics/mhd/options.hpp"
#include "physics/mhd/step/balance_terms.hpp"

namespace quintet::mhd {

/// An estimate of the memory that each block takes on its rank.
[[nodiscard]] inline double bytes_per_block(const Options& options, bool is_refined) {
  const BlockLayout layout(options.block, options.roots.active, options.gas.variables());
  // The number of cell faces on the surface of a block.
  double faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (layout.active[axis]) faces += 2.0 * layout.cell_count() / layout.cells[axis];
  }
  const double copies = 4;  // the state, two work arrays and the output fields
  // The 4 are the fallback's flags, the shock marks, the pressures of cold gas and the output
  // buffer.
  // The balance of a refined mesh may keep the equilibrium too.
  const double balance =
      options.gravity.empty() ? 0 : BalanceTerms::variables + (is_refined ? layout.variables : 0);
  const double extra = 4 + balance + options.kept_diagnostic_terms +
                       Gravity::values_per_cell(options) + HeatingCooling::values_per_cell(options);
  const double face_copies = is_refined ? 4 : 1.5;  // ghost cells and flux registers
  return sizeof(double) *
         (static_cast<double>(layout.variable_stride) * (copies * layout.variables + extra) +
          face_copies * faces * layout.variables);
}

}  // namespace quintet::mhd
