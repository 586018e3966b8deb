quintet_add_library(io HOST
  SOURCES
    files.cpp
  PUBLIC
    quintet::mesh
    HDF5::HDF5
  PRIVATE
    PNG::PNG
    ZLIB::ZLIB
    yaml-cpp::yaml-cpp
)
