quintet_add_library(coupling HOST
  SOURCES
    adjoint_model.cpp
    cadis_run.cpp
    duct_map.cpp
    duct_search.cpp
    forward_weights.cpp
    gap_probe.cpp
    importance_spreading.cpp
    line_tracer.cpp
    package_deck.cpp
    coupled_run.cpp
    radiating_gas.cpp
    solution_map.cpp
    streaming_importance.cpp
    test_particles.cpp
    undersampling.cpp
    variance_reduction.cpp
  PUBLIC quintet::common
  PRIVATE quintet::imc quintet::mc quintet::mhd quintet::pic quintet::transport
)
