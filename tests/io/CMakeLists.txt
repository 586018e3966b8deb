quintet_add_test(hdf5 SOURCES checkpoint_test.cpp hdf5_test.cpp LIBRARIES quintet::io RANKS 1 3)
quintet_add_test(report SOURCES report_test.cpp LIBRARIES quintet::io)
quintet_add_test(deck SOURCES deck_test.cpp LIBRARIES quintet::io)
