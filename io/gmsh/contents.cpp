// Parses the sections of a Gmsh MSH file, version 2.2 or 4.1, text or binary. In Gmsh's terms, a
// *tag* is an identifying number, an *entity* is a point, curve, surface or volume of the geometry,
// and a *physical group* is a set of entities that the user has labelled.

#include "io/gmsh/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/gmsh/scanner.hpp"

namespace quintet::gmsh {
namespace {

/// The point, and the lines, triangles, quadrilaterals, tetrahedra and hexahedra of first and
/// second order, including the serendipity types 16 and 17. Each is {number, dimensions, corners,
/// nodes}.
constexpr std::array<ElementType, 13> known_types{{{15, 0, 1, 1},
                                                   {1, 1, 2, 2},
                                                   {8, 1, 2, 3},
                                                   {2, 2, 3, 3},
                                                   {9, 2, 3, 6},
                                                   {3, 2, 4, 4},
                                                   {16, 2, 4, 8},
                                                   {10, 2, 4, 9},
                                                   {4, 3, 4, 4},
                                                   {11, 3, 4, 10},
                                                   {5, 3, 8, 8},
                                                   {17, 3, 8, 20},
                                                   {12, 3, 8, 27}}};

/// What version 4.1 says of a point, curve, surface or volume.
struct Entity {
  std::vector<int> groups;
  std::vector<int> partitions;  ///< empty unless it is a piece of a partitioned mesh
  bool has_elements = false;
};

class Parser {
 public:
  explicit Parser(const std::filesystem::path& file) : in_(file) {}

  Contents parse() {
    if (in_.begin_section() != "MeshFormat") {
      in_.fail(
          "this is no Gmsh mesh, which begins with $MeshFormat; make one with gmsh -3 FILE.geo");
    }
    format();
    in_.end_section();
    for (std::string name = in_.begin_section(); !name.empty(); name = in_.begin_section()) {
      if (section(name)) {
        in_.end_section();
      } else {
        in_.skip_section();
      }
    }
    if (!has_elements_section_) {
      in_.fail(
          "the file ends without $Elements, so it is truncated or was never meshed; write or copy "
          "it again");
    }
    for (const auto& [key, entity] : entities_) note_if_missing(key.first, key.second, entity);
    return std::move(contents_);
  }

 private:
  /// Gmsh saves the elements of every entity that is in a physical group. Those of a partitioned
  /// mesh belong to the pieces, and not to the entities that were cut.
  void note_if_missing(int dimension, int tag, const Entity& entity) {
    if (entity.has_elements || entity.groups.empty() || dimension < 2 || dimension > 3) return;
    if (!entity.partitions.empty()) {
      contents_.by_dimension[dimension].lacks_a_partition = true;
    } else if (partition_count_ == 0 && dimension == 3) {
      // Surfaces are exempt, since a thin one within a compound may be left without elements.
      contents_.unmeshed_volumes.push_back(tag);
    }
  }

  /// Reads the body of a section. Returns false, having read nothing, if it is not one that is
  /// needed.
  bool section(const std::string& name) {
    if (name == "PhysicalNames") {
      physical_names();
    } else if (name == "Entities" || name == "PartitionedEntities") {
      entities(name != "Entities");
    } else if (name == "Nodes") {
      is_version_2_ ? node_list() : node_blocks();
    } else if (name == "Elements") {
      has_elements_section_ = true;
      is_version_2_ ? element_list() : element_blocks();
    } else if (name == "ParametricNodes") {
      in_.fail("parametric nodes are read only in version 4.1; save the mesh with -format msh41");
    } else {
      return false;
    }
    return true;
  }

  void format() {
    const double version = in_.real();
    is_version_2_ = contents_.repeats_elements = version >= 2 && version < 3;
    if (!is_version_2_ && version != 4.1) {
      in_.fail(
          fmt::format("the format is version {}, but Quintet reads 2.2 and 4.1; convert it with "
                      "gmsh FILE -save -format msh41",
                      version));
    }
    const bool is_binary = in_.integer() != 0;
    const int bytes = in_.integer();
    if (!is_binary) return;
    if (bytes != 8 && (is_version_2_ || bytes != 4)) {
      in_.fail(
          fmt::format("binary numbers of {} bytes cannot be read; save the mesh as text", bytes));
    }
    // In version 2, `bytes` is the size of a real, and tags take 4. In 4.1 it is the size of a tag.
    in_.declare_binary(is_version_2_ ? 4 : bytes);
  }

  void physical_names() {
    for (std::int64_t left = in_.count(); left > 0; --left) {
      const int dimension = in_.integer();
      const int tag = in_.integer();
      contents_.names[{dimension, tag}] = in_.quoted();
    }
  }

  std::vector<int> integers(std::int64_t count) {
    std::vector<int> values;
    for (; count > 0; --count) values.push_back(in_.integer());
    return values;
  }

  void skip_reals(int count) {
    for (int i = 0; i < count; ++i) static_cast<void>(in_.real());
  }

  void entities(bool are_partitioned) {
    in_.begin_data();
    if (are_partitioned) {
      partition_count_ = in_.size();
      integers(2 * in_.count());  // skips the ghost entities
    }
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& count : counts) count = in_.count();
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::int64_t left = counts[dimension]; left > 0; --left) {
        const int tag = in_.integer();
        const int parent_dimension = are_partitioned ? integers(2).front() : dimension;
        Entity& entity = entities_[{dimension, tag}];
        if (are_partitioned) entity.partitions = integers(in_.count());
        skip_reals(dimension == 0 ? 3 : 6);  // skips a point's position, or a bounding box
        entity.groups = integers(in_.count());
        if (parent_dimension != dimension) entity.groups.clear();  // a cut between partitions
        if (dimension > 0) integers(in_.count());                  // skips its bounding entities
      }
    }
  }

  void point() {
    for (double& coordinate : contents_.points.emplace_back()) {
      coordinate = in_.real();
      if (std::abs(coordinate) < 1e50) continue;  // false for a NaN too
      in_.fail(fmt::format("the node {} has the coordinate {}; mesh it again",
                           contents_.node_tags[contents_.points.size() - 1], coordinate));
    }
  }

  void node_list() {
    std::int64_t left = in_.count();
    for (in_.begin_data(); left > 0; --left) {
      contents_.node_tags.push_back(in_.size());
      point();
    }
  }

  /// Reads the header of a section of blocks, and returns how many there are.
  std::int64_t blocks() {
    in_.begin_data();
    const std::int64_t count = in_.count();
    // The total number of items, and their least and greatest tags, are not needed.
    for (int i = 0; i < 3; ++i) static_cast<void>(in_.size());
    return count;
  }

  void node_blocks() {
    for (std::int64_t left = blocks(); left > 0; --left) {
      // The header is {the entity's dimension, its tag, whether the nodes are parametric}.
      const std::vector<int> header = integers(3);
      const std::int64_t count = in_.count();
      for (std::int64_t i = 0; i < count; ++i) contents_.node_tags.push_back(in_.size());
      for (std::int64_t i = 0; i < count; ++i) {
        point();
        if (header[2] != 0) skip_reals(header[0]);  // skips its parametric coordinates
      }
    }
  }

  const ElementType& type_of(int number, std::int64_t tag) const {
    const auto* found = std::ranges::find(known_types, number, &ElementType::number);
    if (found != known_types.end()) return *found;
    // These are Gmsh's codes for prisms and pyramids of first and second order.
    const bool is_prism = number == 6 || number == 13 || number == 18;
    if (is_prism || number == 7 || number == 14 || number == 19) {
      in_.fail(fmt::format(
          "element {} is a {}; mesh the volume with tetrahedra alone or hexahedra alone", tag,
          is_prism ? "prism" : "pyramid"));
    }
    in_.fail(fmt::format(
        "element {} has Gmsh's type {}, which is not supported; mesh with -order 1 or 2", tag,
        number));
  }

  void element(const ElementType& type, std::int64_t tag, int groups) {
    Elements& elements = contents_.by_dimension[type.dimensions];
    elements.types.push_back(&type);
    elements.tags.push_back(tag);
    elements.groups.push_back(groups);
    for (int i = 0; i < type.nodes; ++i) elements.nodes.push_back(in_.size());
  }

  /// Reads $Elements in version 2. In a binary file, a run of elements shares a header: {their
  /// type, their number, the number of labels of each}. The labels are the physical group, the
  /// entity and, in a partitioned mesh, a count of partitions, the first of which has the element.
  void element_list() {
    std::int64_t left = in_.count();
    std::vector<int> header;
    std::pair last(0, contents_.set_of({}));  // the latest physical group, and its set
    for (in_.begin_data(); left > 0; --left) {
      if (in_.in_binary() && (header.empty() || --header[1] <= 0)) header = integers(3);
      const std::int64_t tag = in_.size();
      const ElementType& type = type_of(in_.in_binary() ? header[0] : in_.integer(), tag);
      const std::vector<int> labels = integers(in_.in_binary() ? header[2] : in_.count());
      const int group = labels.empty() ? 0 : labels.front();
      if (group != last.first) last = {group, contents_.set_of({group})};
      element(type, tag, last.second);
      if (labels.size() > 3 && labels[2] > 0 && labels[3] > 0) {
        contents_.by_dimension[type.dimensions].partitions.insert(labels[3]);
      }
    }
  }

  void element_blocks() {
    for (std::int64_t left = blocks(); left > 0; --left) {
      // The header is {the entity's dimension, its tag, the type of the elements}.
      const std::vector<int> header = integers(3);
      Entity& entity = entities_[{header[0], header[1]}];
      const int groups = contents_.set_of(entity.groups);
      for (std::int64_t count = in_.count(); count > 0; --count) {
        const std::int64_t tag = in_.size();
        const ElementType& type = type_of(header[2], tag);
        element(type, tag, groups);
        if (std::exchange(entity.has_elements, true) || partition_count_ < 2) continue;
        contents_.by_dimension[type.dimensions].partitions.insert(entity.partitions.begin(),
                                                                  entity.partitions.end());
      }
    }
  }

  Scanner in_;
  Contents contents_;
  bool is_version_2_ = false;
  bool has_elements_section_ = false;
  std::int64_t partition_count_ = 0;
  std::map<std::pair<int, int>, Entity> entities_;  ///< by (dimension, tag)
};

}  // namespace

int Contents::set_of(std::vector<int> groups) {
  // A sign only tells which way an entity faces, and zero stands for no group.
  for (int& group : groups) group = std::abs(std::max(group, -INT32_MAX));
  std::erase(groups, 0);
  std::ranges::sort(groups);
  groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  const auto [entry, is_new] = set_index_.try_emplace(groups, static_cast<int>(group_sets.size()));
  if (is_new) group_sets.push_back(groups);
  return entry->second;
}

Contents read_contents(const std::filesystem::path& file) {
  return Parser(file).parse();
}

}  // namespace quintet::gmsh
