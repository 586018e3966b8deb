quintet_add_library(common HOST
  SOURCES
    ${PROJECT_BINARY_DIR}/empty.cpp
  PUBLIC
    quintet::io
)
