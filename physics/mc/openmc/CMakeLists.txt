quintet_add_library(mc_openmc HOST
  SOURCES
    distributions.cpp
    geometry.cpp
    importer.cpp
    materials.cpp
    mesh.cpp
    nodes.cpp
    settings.cpp
    source_space.cpp
    sources.cpp
    tallies.cpp
    weight_windows.cpp
    xml.cpp
  PUBLIC quintet::common
  PRIVATE pugixml::pugixml)
