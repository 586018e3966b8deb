set(hot_sources
  tracking/photon_transport.cpp
)
set(kernels
  difference/cancellation.cpp
  difference/difference_formulation.cpp
  difference/difference_photons.cpp
  difference/plateaus.cpp
  material/linearisation.cpp
  material/material_motion.cpp
  material/material_state.cpp
  material/radiation_tallies.cpp
  run/fields.cpp
  run/overheating.cpp
  run/solver.cpp
  run/tallies.cpp
  source/emission.cpp
  source/importance.cpp
  source/population_control.cpp
  subcells/subcells.cpp
  subcells/survey.cpp
)
set(host_sources
  material/property.cpp
  model_support.cpp
  options.cpp
  package.cpp
  pointwise/random_walk.cpp
  run/run.cpp
  run/step_control.cpp
  run/tally_plan.cpp
  source/external_sources.cpp
  subcells/grading.cpp
  tracking/tracking_mesh.cpp
)
quintet_add_library(imc STRICT
  SOURCES ${kernels} HOT_SOURCES ${hot_sources} HOST_SOURCES ${host_sources}
  PUBLIC quintet::monte_carlo)
