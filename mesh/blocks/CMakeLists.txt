quintet_add_library(blocks STRICT
  SOURCES
    balance.cpp
    block_mesh.cpp
    exchange.cpp
    face_ghosts.cpp
    flux_registers.cpp
    leaf_finder.cpp
    padded.cpp
    planner.cpp
    prolongation.cpp
    refined_box.cpp
    refinement.cpp
    remap.cpp
    tree.cpp
  PUBLIC
    quintet::mesh
)
quintet_add_library(poisson
  SOURCES poisson.cpp poisson_stencil.cpp
  PUBLIC quintet::blocks
  PRIVATE quintet::linear
)
