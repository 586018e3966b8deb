# Finds every library and gives each one target name, whichever version is installed.

# The Kokkos that scripts/run built is a last resort: one in CMAKE_PREFIX_PATH comes first.
set(QUINTET_KOKKOS_FALLBACK "" CACHE PATH "Where to look for Kokkos if CMAKE_PREFIX_PATH has none")
# For a project that requires it, CMake 3.25.1 marks CUDA's nvToolsExt as deprecated, and so fails
# with a toolkit that lacks that library.
set(required_cmake ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(Kokkos REQUIRED HINTS ${QUINTET_KOKKOS_FALLBACK})
find_package(KokkosKernels REQUIRED HINTS ${QUINTET_KOKKOS_FALLBACK})
set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_cmake})
message(STATUS "Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)

# FindHDF5 asks the h5pcc script, which fails if the path of the build has a space. It then searches
# for itself, and must be told where Debian keeps the parallel library.
list(APPEND CMAKE_PREFIX_PATH /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/hdf5/openmpi)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
# FindHDF5 before CMake 4.3 takes any HDF5 2 for serial, so the library's own header is asked. The
# answer is not kept, since HDF5_ROOT may change.
include(CheckSymbolExists)
block()
  set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_QUIET ON)
  unset(QUINTET_HDF5_IS_PARALLEL CACHE)
  check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h QUINTET_HDF5_IS_PARALLEL)
endblock()
if(NOT HDF5_IS_PARALLEL AND NOT QUINTET_HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Set HDF5_ROOT to a parallel one.")
endif()

# h5pcc may also repeat the flags that HDF5 itself was built with. These two would turn assertions
# off, and keep GCC from using the precompiled headers.
get_target_property(hdf5_definitions HDF5::HDF5 INTERFACE_COMPILE_DEFINITIONS)
if(hdf5_definitions)
  list(FILTER hdf5_definitions EXCLUDE REGEX "^(NDEBUG|_FORTIFY_SOURCE)(=|$)")
  set_property(TARGET HDF5::HDF5 PROPERTY INTERFACE_COMPILE_DEFINITIONS ${hdf5_definitions})
endif()

# Debian's shared HDF5 loads curl and its ciphers, for remote files, which takes 6 MB in every rank.
# Its archive does not.
set(debian_hdf5 /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/hdf5/openmpi/lib/libhdf5)
if(HDF5_C_LIBRARY_hdf5 STREQUAL "${debian_hdf5}.so" AND HDF5_C_LIBRARY_sz AND EXISTS ${debian_hdf5}.a)
  set_property(TARGET HDF5::HDF5 PROPERTY INTERFACE_LINK_LIBRARIES
    ${debian_hdf5}.a ${HDF5_C_LIBRARY_sz} ${HDF5_C_LIBRARY_z} ${CMAKE_DL_LIBS} MPI::MPI_C)
endif()

find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(pugixml 1.11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LAPACK REQUIRED)

find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
add_library(METIS::METIS INTERFACE IMPORTED)
target_include_directories(METIS::METIS INTERFACE ${METIS_INCLUDE_DIR})
target_link_libraries(METIS::METIS INTERFACE ${METIS_LIBRARY})

find_path(Random123_INCLUDE_DIR Random123/philox.h REQUIRED)
add_library(Random123::Random123 INTERFACE IMPORTED)
target_include_directories(Random123::Random123 INTERFACE ${Random123_INCLUDE_DIR})
