# Targets come in three kinds. `kernel` code is optimised in full. `host` code (input, output, the
# run loop, tests) is not, which halves its compile time. `strict` code is kernel code that is rounded
# as written. Each kind has its own precompiled header, from which GCC takes that setting.

# Stops the compiler from fusing a product into a sum where it pleases. An expression then has the
# same bits in every loop that it is inlined into, and a mirror image stays exact.
function(quintet_round_strictly target)
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  if(Kokkos_DEVICES MATCHES "CUDA" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE --fmad=false)
  endif()
endfunction()

function(quintet_set_kind target kind)
  target_link_libraries(${target} PUBLIC quintet_options)
  if(kind STREQUAL "host")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  elseif(kind STREQUAL "strict")
    quintet_round_strictly(${target})
  endif()
  if(NOT target STREQUAL "quintet_${kind}_headers")
    target_precompile_headers(${target} REUSE_FROM quintet_${kind}_headers)
  endif()
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
foreach(kind kernel strict host)
  add_library(quintet_${kind}_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  quintet_set_kind(quintet_${kind}_headers ${kind})
  target_precompile_headers(quintet_${kind}_headers PRIVATE
    <algorithm> <filesystem> <map> <optional> <span> <string> <vector>
    <Kokkos_Core.hpp> <fmt/format.h> <mpi.h>)
endforeach()
target_precompile_headers(quintet_host_headers PRIVATE <fstream> <nlohmann/json.hpp>)

# quintet_add_library(NAME [HOST | STRICT] SOURCES file... [HOST_SOURCES file...]
#                     [PUBLIC library...] [PRIVATE library...])
# Makes the static library quintet_NAME, also known as quintet::NAME. HOST_SOURCES are the files with
# no hot loop in a library that has some.
function(quintet_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST;STRICT" "" "SOURCES;HOST_SOURCES;PUBLIC;PRIVATE")
  add_library(quintet_${name} STATIC ${arg_SOURCES} ${arg_HOST_SOURCES})
  set_property(SOURCE ${arg_HOST_SOURCES} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  add_library(quintet::${name} ALIAS quintet_${name})
  if(arg_HOST)
    quintet_set_kind(quintet_${name} host)
  elseif(arg_STRICT)
    quintet_set_kind(quintet_${name} strict)
  else()
    quintet_set_kind(quintet_${name} kernel)
  endif()
  target_link_libraries(quintet_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
