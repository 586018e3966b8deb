#pragma once

#include <cstddef>
#include <string>

#include "physics/mc/openmc/translation.hpp"

// Translates where a source's neutrons are born.
namespace quintet::mc::openmc {

/// The YAML of the `position` that a <space> describes.
[[nodiscard]] std::string position_yaml(const Element& space, const Translation& model);

[[nodiscard]] double source_cell_count(const Mesh& mesh);
/// The YAML of a `position` that fills one cell of a mesh, which is numbered as OpenMC does.
[[nodiscard]] std::string cell_position_yaml(const Mesh& mesh, std::size_t number);

}  // namespace quintet::mc::openmc
