#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/error.hpp"
#include "mesh/elements/from_grid.hpp"

namespace quintet {

/// The input of a model's unstructured mesh, which is a Gmsh file or a grid to be cut into
/// elements. Every rank knows the summary in the public members, which is enough to check a deck
/// and to estimate its memory. Only the root rank ever holds the whole mesh.
class ElementMeshInput {
 public:
  /// The root rank reads and checks the whole file, and broadcasts the summary. `scale` multiplies
  /// the file's coordinates. Collective; throws InputError.
  ElementMeshInput(std::filesystem::path file, double scale, const Communicator& ranks);
  /// Summarises the elements that would be made from a grid, without building them.
  ElementMeshInput(const GridElements& generator, Location where);

  /// Returns the whole mesh with its face connectivity, for the root rank to partition. A mesh that
  /// the constructor has read is moved out, so that the caller can free it; a second call reads the
  /// file again. Throws InputError.
  [[nodiscard]] ElementMesh take();

  int dimensions = 3;
  Box bounds;
  std::array<double, element_kinds> count_by_kind{};  ///< the number of elements, by ElementKind
  double non_affine_fraction = 0;  ///< the fraction of the elements that are not affine
  double boundary_faces = 0;       ///< the number of faces that have no neighbour
  /// The named volumes, which are the physical groups of elements in a Gmsh file.
  std::vector<std::string> volume_names;
  /// The distinct sets of named volumes that elements lie in, as indices into `volume_names`.
  std::vector<std::vector<int>> zones{{}};
  /// For each zone, a few boxes that together hold its elements, and so outline its shape.
  std::vector<std::vector<Box>> zone_boxes;
  /// The names of the surfaces. An entry is empty if that surface is not on the boundary.
  std::vector<std::string> surface_names;
  /// The surfaces that have a boundary face in no side of `bounds`, as indices into their names.
  std::vector<int> surfaces_off_box;
  /// Whether any boundary face lies in each side of `bounds`, as [2 * axis + side].
  std::array<bool, 6> has_box_side{};

  /// Returns the number of elements.
  [[nodiscard]] double count() const;
  /// What makes the elements from a grid; empty if they come from a file.
  [[nodiscard]] const std::optional<GridElements>& generator() const { return generator_; }

 private:
  void summarise(const ElementMesh& mesh);

  std::filesystem::path file_;
  double scale_ = 1;
  std::optional<GridElements> generator_;
  Location where_;  ///< the place in the deck to blame if `generator_` fails
  std::optional<ElementMesh> cached_mesh_;
};

}  // namespace quintet
