quintet_add_test(transport_pointwise SOURCES element_pointwise_test.cpp nodal_test.cpp
  pointwise_test.cpp LIBRARIES quintet::transport)

foreach(name benchmarks curved_absorbers deep_flux default_quadrature elements error_estimate
    first_flights fuzz gmsh input parallel pulses ray_effects source_data speeds steady thick_cells
    time_steps transient)
  quintet_add_python_test(transport.${name} SCRIPT ${name}_test.py)
endforeach()
foreach(name element_validation error_validation validation)
  quintet_add_python_test(transport.${name} SCRIPT ${name}_test.py VALIDATION)
endforeach()
