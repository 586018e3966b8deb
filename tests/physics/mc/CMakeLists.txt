quintet_add_test(mc_sampling SOURCES laws_test.cpp sampling_test.cpp thermal_test.cpp
  LIBRARIES quintet::mc)
quintet_add_test(mc_geometry SOURCES geometry_test.cpp LIBRARIES quintet::mc)
quintet_add_test(mc_population SOURCES population_test.cpp LIBRARIES quintet::mc RANKS 1 3)

foreach(name benchmarks continuous fuzz input parallel points sigmas steady stopping transient)
  quintet_add_python_test(mc.${name} SCRIPT ${name}_test.py)
endforeach()
foreach(name absent_data cells chosen_steps many_nuclides negative_scattering temperature
    written_library)
  quintet_add_python_test(mc.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(mc.filters SCRIPT filters_test.py)
quintet_add_python_test(mc.openmc SCRIPT openmc_test.py)
quintet_add_python_test(mc.sources SCRIPT sources_test.py)
quintet_add_python_test(mc.openmc_sources SCRIPT openmc_sources_test.py)
quintet_add_python_test(mc.sigmas_validation SCRIPT sigmas_validation_test.py VALIDATION)
quintet_add_python_test(mc.validation SCRIPT validation_test.py VALIDATION)
