add_subdirectory(common)
add_subdirectory(mhd)
add_subdirectory(transport)
