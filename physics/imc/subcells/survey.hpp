#pragma once

#include <vector>

#include "physics/imc/material/material_state.hpp"

namespace quintet::imc {

/// What decides whether a cell is cut into subcells.
struct CellSurvey {
  double temperature = 0;  ///< keV, at the start
  /// The larger of MeanOpacities::thermal() at the two DriveTemperatures, in 1/cm.
  double thermal_opacity = 0;
  /// The larger of the transport opacities at the hottest and at the cell's own, in 1/cm.
  double transport_opacity = 0;
  bool is_mixed = false;  ///< whether it holds several materials
};

/// The range of temperatures to which the run may heat a surface, in keV.
struct DriveTemperatures {
  double coolest = 0;
  double hottest = 0;
};

[[nodiscard]] std::vector<CellSurvey> survey_cells(const MaterialView& materials,
                                                   const Options& options,
                                                   const DriveTemperatures& drives);

}  // namespace quintet::imc
