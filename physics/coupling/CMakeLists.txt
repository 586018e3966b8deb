quintet_add_library(coupling HOST
  SOURCES
    adjoint_model.cpp
    guided_run.cpp
    member.cpp
    pair.cpp
    radiating_gas.cpp
    test_particles.cpp
    variance_reduction.cpp
  PUBLIC quintet::common
  PRIVATE quintet::imc quintet::mc quintet::mhd quintet::pic quintet::transport
)
