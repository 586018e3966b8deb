set(hot_sources
  neutron/continuous_tracking.cpp
  neutron/multigroup_tracking.cpp
)
set(kernels
  mgxs/scoring.cpp
  neutron/legendre.cpp
  source/sampler.cpp
  tallies/batch_moments.cpp
  tracking/population.cpp
)
set(host_sources
  data/arrays.cpp
  data/composition.cpp
  data/elements.cpp
  data/library.cpp
  data/nuclear_data.cpp
  data/read_law.cpp
  data/read_nuclide.cpp
  data/read_thermal.cpp
  geometry/bvh.cpp
  geometry/navigator.cpp
  geometry/solid_geometry.cpp
  geometry/volume_calculator.cpp
  mgxs/constants.cpp
  neutron/multigroup.cpp
  options.cpp
  options_schema.cpp
  package.cpp
  run/eigenvalue_run.cpp
  run/fields.cpp
  run/fixed_source_run.cpp
  run/inputs.cpp
  run/saved_tallies.cpp
  run/solver.cpp
  run/steady_run.cpp
  run/summary.cpp
  run/transient_run.cpp
  source/cadis.cpp
  source/profile.cpp
  source/source_terms.cpp
  tables/distribution.cpp
  tables/energy_grid.cpp
  tallies/layout.cpp
  tallies/statistics.cpp
  tallies/tally_setup.cpp
  tracking/secondary_loop.cpp
  weight_window_options.cpp
)
# Strict rounding gives a step the same bits in the history loop as in the event loop.
quintet_add_library(mc STRICT
  SOURCES ${kernels} HOT_SOURCES ${hot_sources} HOST_SOURCES ${host_sources}
  PUBLIC quintet::monte_carlo
  PRIVATE quintet::linear pugixml::pugixml)
