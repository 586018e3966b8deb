quintet_add_test(imc_pointwise SOURCES pointwise_test.cpp LIBRARIES quintet::imc)
quintet_add_test(imc_census SOURCES census_test.cpp LIBRARIES quintet::imc RANKS 1 3)

foreach(name answers defaults input parallel replicas)
  quintet_add_python_test(imc.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(imc.validation SCRIPT validation_test.py VALIDATION)
