quintet_add_library(mesh
  SOURCES
    decomposition.cpp
  PUBLIC
    quintet::core
)
