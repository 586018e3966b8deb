quintet_add_test(machine SOURCES machine_test.cpp LIBRARIES quintet::core)
