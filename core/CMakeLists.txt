quintet_add_library(core
  SOURCES
    communicator.cpp
    machine.cpp
    messages.cpp
    runtime.cpp
  PUBLIC
    Random123::Random123
  PRIVATE
    LAPACK::LAPACK
)

add_subdirectory(linear)
