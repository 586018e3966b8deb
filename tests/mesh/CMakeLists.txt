quintet_add_test(decomposition SOURCES decomposition_test.cpp LIBRARIES quintet::mesh)
