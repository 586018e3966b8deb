#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "physics/mc/openmc/xml.hpp"

namespace quintet::mc::openmc {

/// One of OpenMC's structured meshes.
struct Mesh {
  enum class Kind : std::uint8_t { regular, rectilinear, cylindrical, spherical };

  const Element* element = nullptr;
  Kind kind = Kind::regular;
  /// Along x, y and z; r, phi and z; or r, theta and phi. They are empty along an axis that a
  /// regular mesh lacks.
  std::array<std::vector<double>, 3> edges;
  std::array<double, 3> origin{};  ///< of a cylindrical or spherical mesh

  /// An axis that the mesh lacks has one cell.
  [[nodiscard]] std::size_t cells_along(std::size_t axis) const;
  /// The YAML of the axes, as a deck's mesh has them, without the braces around them all.
  [[nodiscard]] std::string axes() const;
};

/// The edges of equal cells between two ends.
[[nodiscard]] std::vector<double> regular_edges(double low, double high, std::int64_t cells);

[[nodiscard]] Mesh read_mesh(const Element& mesh);

}  // namespace quintet::mc::openmc
