quintet_add_test(mhd_pointwise SOURCES pointwise_test.cpp LIBRARIES quintet::mhd)
quintet_round_strictly(test_mhd_pointwise)
quintet_add_test(mhd_drivers SOURCES drivers_test.cpp LIBRARIES quintet::mhd_gpu_loops)
quintet_round_strictly(test_mhd_drivers)

foreach(name accuracy atmosphere carbuncle cold_gas input output parallel positivity refinement scalars sources)
  quintet_add_python_test(mhd.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(mhd.validation SCRIPT validation_test.py VALIDATION)
