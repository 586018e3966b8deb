#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "mesh/geometry/shape.hpp"

namespace quintet::gmsh {

/// A Gmsh element type that the reader knows.
struct ElementType {
  int number;  ///< its code in MSH files
  int dimensions;
  int corners;
  int nodes;
};

/// The elements of one dimension, as the file has them.
struct Elements {
  std::vector<const ElementType*> types;
  std::vector<std::int64_t> tags;
  std::vector<int> groups;          ///< an index into Contents::group_sets
  std::vector<std::int64_t> nodes;  ///< their tags, element after element

  // The signs that the file holds only a part of its mesh.
  std::set<int> partitions;        ///< those that have elements, if the mesh is partitioned
  bool lacks_a_partition = false;  ///< whether the file describes one without its elements
};

/// The nodes, elements and physical groups of a Gmsh file, in a form independent of its version. A
/// *tag* is Gmsh's word for the number that identifies one of them.
struct Contents {
  std::vector<std::int64_t> node_tags;
  std::vector<Vector3> points;
  std::array<Elements, 4> by_dimension;
  std::vector<std::vector<int>> group_sets;          ///< sets of physical-group tags, each sorted
  std::map<std::pair<int, int>, std::string> names;  ///< of physical groups, by (dimension, tag)
  /// The tags of the volumes that are in a physical group but have no elements.
  std::vector<int> unmeshed_volumes;
  /// Version 2 lists an element once for each of its groups.
  bool repeats_elements = false;

  /// The index in `group_sets` of this set of physical groups, which is added if it is new.
  int set_of(std::vector<int> groups);

 private:
  std::map<std::vector<int>, int> set_index_;
};

/// Parses a Gmsh MSH file. Throws InputError.
[[nodiscard]] Contents read_contents(const std::filesystem::path& file);

}  // namespace quintet::gmsh
