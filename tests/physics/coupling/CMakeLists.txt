foreach(name equilibrium input particles radiation streaming variance)
  quintet_add_python_test(coupling.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(coupling.validation SCRIPT validation_test.py VALIDATION)
