quintet_add_library(mc_openmc HOST
  SOURCES
    geometry.cpp
    importer.cpp
    materials.cpp
    mesh.cpp
    nodes.cpp
    settings.cpp
    sources.cpp
    tallies.cpp
    xml.cpp
  PUBLIC quintet::common
  PRIVATE pugixml::pugixml)
