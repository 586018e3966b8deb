quintet_add_test(model SOURCES mgxs_test.cpp model_test.cpp LIBRARIES quintet::common)
quintet_add_test(scoring SOURCES scoring_test.cpp LIBRARIES quintet::common RANKS 1 2 3)
quintet_add_test(particles SOURCES particles_test.cpp LIBRARIES quintet::particles RANKS 1 3)
quintet_add_python_test(libraries SCRIPT libraries_test.py)
