quintet_add_library(io HOST
  SOURCES
    checkpoint.cpp
    files.cpp
    hdf5/file.cpp
    hdf5/handle.cpp
    hdf5/object.cpp
  PUBLIC
    quintet::mesh
    HDF5::HDF5
  PRIVATE
    PNG::PNG
    ZLIB::ZLIB
    yaml-cpp::yaml-cpp
)
