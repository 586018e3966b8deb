quintet_add_test(machine SOURCES machine_test.cpp LIBRARIES quintet::core)
quintet_add_test(linear SOURCES linear_test.cpp LIBRARIES quintet::linear RANKS 1 3)
quintet_add_test(expression SOURCES expression_test.cpp LIBRARIES quintet::core)
quintet_add_test(exact_sum SOURCES exact_sum_test.cpp LIBRARIES quintet::core RANKS 1 3)
