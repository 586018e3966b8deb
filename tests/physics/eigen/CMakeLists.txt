quintet_add_test(eigen_forces SOURCES forces_test.cpp LIBRARIES quintet::eigen)
quintet_add_test(eigen_work_partition SOURCES work_partition_test.cpp LIBRARIES quintet::eigen)

foreach(name foreign_files formats fuzz input matrix oracle parallel references)
  quintet_add_python_test(eigen.${name} SCRIPT ${name}_test.py)
endforeach()
quintet_add_python_test(eigen.validation SCRIPT validation_test.py VALIDATION)
