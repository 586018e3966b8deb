quintet_add_test(decomposition SOURCES decomposition_test.cpp LIBRARIES quintet::mesh)
quintet_add_test(geometry SOURCES geometry_test.cpp LIBRARIES quintet::mesh)
