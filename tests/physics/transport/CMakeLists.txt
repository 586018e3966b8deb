quintet_add_test(transport_pointwise SOURCES pointwise_test.cpp LIBRARIES quintet::transport)

foreach(name benchmarks input parallel steady transient)
  quintet_add_python_test(transport.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(transport.validation SCRIPT validation_test.py VALIDATION)
