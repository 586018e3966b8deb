set(kernels
  groups/scoring.cpp
  neutron/continuous_engine.cpp
  neutron/legendre.cpp
  neutron/multigroup_engine.cpp
  neutron/sources.cpp
  tallies/accumulator.cpp
  tallies/moments.cpp
  tracking/population.cpp
)
set(steering
  data/arrays.cpp
  data/composition.cpp
  data/elements.cpp
  data/library.cpp
  data/nuclear_data.cpp
  data/read_law.cpp
  data/read_nuclide.cpp
  data/read_thermal.cpp
  geometry/grid.cpp
  geometry/measure.cpp
  geometry/navigator.cpp
  geometry/solids.cpp
  geometry/stack.cpp
  groups/constants.cpp
  neutron/biasing.cpp
  neutron/importance.cpp
  neutron/multigroup.cpp
  neutron/origins.cpp
  options.cpp
  options_schema.cpp
  package.cpp
  run/eigenvalue_run.cpp
  run/fields.cpp
  run/fixed_source_run.cpp
  run/inputs.cpp
  run/solver.cpp
  run/steady_run.cpp
  run/summary.cpp
  run/transient_run.cpp
  tables/arena.cpp
  tables/distribution.cpp
  tables/energy_grid.cpp
  tallies/layout.cpp
  tallies/meters.cpp
  tallies/statistics.cpp
  tracking/bank.cpp
  tracking/cascade.cpp
  tracking/loop_options.cpp
  window_options.cpp
)
# Strict rounding gives a step the same bits in the history loop as in the event loop.
quintet_add_library(mc STRICT SOURCES ${kernels} ${steering}
  PUBLIC quintet::common
  PRIVATE quintet::linear pugixml::pugixml)
set_source_files_properties(${steering} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
add_subdirectory(photon)
