set(hot_sources
  heating_cooling.cpp
  step/internal_energy.cpp
  step/pencil_loops.cpp
  step/pencils.cpp
  step/shock_marks.cpp
)
set(kernels
  boundary_ghosts.cpp
  cell_formulas.cpp
  diagnostics.cpp
  flow.cpp
  gas_prolongation.cpp
  gravity.cpp
  prescribed.cpp
  refinement_criteria.cpp
  source_term_watch.cpp
  run/coupling.cpp
  run/fields.cpp
  step/apply_floors.cpp
  step/first_order_correction.cpp
  step/hydrostatic_balance.cpp
  step/lifted_flux.cpp
  step/reflux.cpp
  tally_kernels.cpp
)
set(host_sources
  boundary_conditions.cpp
  equilibrium.cpp
  gas_expressions.cpp
  options.cpp
  options_schema.cpp
  package.cpp
  run/checkpoint.cpp
  run/recut.cpp
  run/run.cpp
  run/step_control.cpp
  run/summary.cpp
  scalar_survey.cpp
  step/stepper.cpp
  tallies.cpp
)
quintet_add_library(mhd STRICT
  SOURCES ${kernels} HOT_SOURCES ${hot_sources} HOST_SOURCES ${host_sources}
  GPU_SOURCES step/team_pencils.cpp
  PUBLIC quintet::common quintet::blocks)
