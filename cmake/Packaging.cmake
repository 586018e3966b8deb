# What is installed beside the executable, and the packages that `cpack` makes of it all.

install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY inputs scripts/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/quintet
  PATTERN "*.out" EXCLUDE)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME quintet)
set(CPACK_PACKAGE_CONTACT "The Quintet developers")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The name warns of a package that may not run on another kind of CPU.
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
if(QUINTET_NATIVE)
  string(APPEND CPACK_SYSTEM_NAME -native)
endif()
include(CPack)
