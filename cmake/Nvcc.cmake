# The toolchain file of the `cuda` preset: compiles with the nvcc_wrapper of the Kokkos that is in
# CMAKE_PREFIX_PATH. Unlike the launcher that Kokkos would otherwise set, it works with ccache.
find_program(CMAKE_CXX_COMPILER nvcc_wrapper)
if(NOT CMAKE_CXX_COMPILER)
  message(FATAL_ERROR "There is no nvcc_wrapper. Put a Kokkos built for CUDA in CMAKE_PREFIX_PATH.")
endif()
