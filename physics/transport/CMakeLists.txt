quintet_add_library(transport
  SOURCES
    ${PROJECT_BINARY_DIR}/empty.cpp
  PUBLIC
    quintet::common
  PRIVATE
    Kokkos::kokkoskernels
)
