#pragma once

#include <vector>

#include "physics/imc/material/material_state.hpp"

namespace quintet::imc {

/// What decides whether a cell is cut into subcells.
struct CellSurvey {
  double temperature = 0;  ///< keV, at the start
  /// The geometric mean of the Planck and the transport opacities at the run's highest temperature,
  /// in 1/cm. Its inverse is the depth over which radiation comes to the material's temperature.
  double thermal_opacity = 0;
  /// The larger of the transport opacities at that temperature and at the cell's own, in 1/cm.
  double transport_opacity = 0;
  bool is_mixed = false;  ///< whether it holds several materials
};

/// Surveys every cell. `hottest` is the run's highest temperature, in keV.
[[nodiscard]] std::vector<CellSurvey> survey_cells(const MaterialView& materials,
                                                   const Options& options, double hottest);

}  // namespace quintet::imc
