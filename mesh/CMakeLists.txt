quintet_add_library(mesh
  SOURCES
    decomposition.cpp
    geometry/detail/fragments.cpp
    geometry/mixing.cpp
    geometry/overlay.cpp
    geometry/shape.cpp
  HOT_SOURCES
    geometry/cutting.cpp
    geometry/detail/slice.cpp
    geometry/geometry.cpp
  PUBLIC
    quintet::core
)

add_subdirectory(blocks)
add_subdirectory(elements)
