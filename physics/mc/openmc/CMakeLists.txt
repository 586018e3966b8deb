quintet_add_library(mc_openmc HOST
  SOURCES
    datasets.cpp
    distributions.cpp
    energy_function.cpp
    geometry.cpp
    importer.cpp
    materials.cpp
    mesh.cpp
    nodes.cpp
    settings.cpp
    source_space.cpp
    sources.cpp
    statepoint.cpp
    statepoint_tallies.cpp
    summary_file.cpp
    tallies.cpp
    trace_nuclides.cpp
    vocabulary.cpp
    weight_windows.cpp
    xml.cpp
  PUBLIC quintet::common
  PRIVATE pugixml::pugixml)
