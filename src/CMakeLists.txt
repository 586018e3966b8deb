# The commit is read when CMake runs, and git's log of HEAD makes it run again after each one.
set(commit unknown)
find_package(Git QUIET)
if(Git_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/.git)
  execute_process(COMMAND ${GIT_EXECUTABLE} rev-parse --path-format=absolute --git-path logs/HEAD
                          --short=12 HEAD
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE answer ERROR_QUIET)
  if(answer MATCHES "([^\n]+)\n([0-9a-f]+)\n")
    set(commit ${CMAKE_MATCH_2})
    if(EXISTS ${CMAKE_MATCH_1})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_1})
    endif()
  endif()
endif()
configure_file(build_info.hpp.in build_info.hpp @ONLY)

quintet_add_library(application HOST
  SOURCES
    application.cpp
    check.cpp
    collect.cpp
    command_line.cpp
    console.cpp
    exit_coordinator.cpp
    derived_fields.cpp
    field_streams.cpp
    geometry_figures.cpp
    idle_warnings.cpp
    ignored_input.cpp
    input_files.cpp
    output_folder.cpp
    problem.cpp
    recorder.cpp
    report.cpp
    deck_changes.cpp
    kept_defaults.cpp
    restart.cpp
    restart_compatibility.cpp
    run.cpp
    run_length.cpp
    run_loop.cpp
    schedule.cpp
    shared_sections.cpp
    stop_request.cpp
    summary.cpp
    tally_figures.cpp
    tally_file.cpp
    tally_lines.cpp
    tally_slices.cpp
    version.cpp
    written_deck.cpp
  PUBLIC
    quintet::common
  PRIVATE
    CLI11::CLI11
)
# These stay out of the batches: one is slow to compile, and the other changes with every commit.
set_source_files_properties(command_line.cpp version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(quintet_application PRIVATE ${PROJECT_BINARY_DIR})

add_executable(quintet main.cpp)
quintet_set_kind(quintet host)
target_link_libraries(quintet PRIVATE
  quintet::application quintet::coupling quintet::eigen quintet::imc quintet::mc quintet::mhd
  quintet::pic quintet::transport)
set_target_properties(quintet PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS quintet)
