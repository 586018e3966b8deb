set(steering
  balance.cpp block_mesh.cpp flux_registers.cpp halo.cpp leaf_finder.cpp padded.cpp planner.cpp refined_box.cpp)
quintet_add_library(blocks STRICT
  SOURCES ${steering} exchange.cpp prolongation.cpp refinement.cpp remap.cpp tree.cpp
  PUBLIC quintet::mesh
)
set_source_files_properties(${steering} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
