quintet_add_test(model SOURCES mgxs_test.cpp model_test.cpp LIBRARIES quintet::common)
quintet_add_test(scoring SOURCES scoring_test.cpp LIBRARIES quintet::common RANKS 1 2 3)
