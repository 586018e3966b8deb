quintet_add_test(hdf5 SOURCES checkpoint_test.cpp hdf5_test.cpp LIBRARIES quintet::io RANKS 1 3)
# Open MPI's other I/O layer is the one that MPICH has, and it treats gaps in a file differently.
add_test(NAME hdf5.romio
  COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test_hdf5>)
set_tests_properties(hdf5.romio PROPERTIES PROCESSORS 3 ENVIRONMENT OMPI_MCA_io=^ompio)
quintet_configure_test(hdf5.romio OFF)
quintet_add_test(report SOURCES report_test.cpp LIBRARIES quintet::io)
quintet_add_test(deck SOURCES deck_test.cpp LIBRARIES quintet::io)
quintet_add_python_test(readers SCRIPT readers_test.py)
quintet_add_python_test(report_pages SCRIPT report_pages_test.py)
