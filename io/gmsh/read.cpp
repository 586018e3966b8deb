// Builds an ElementMesh from the contents of a Gmsh file: it renumbers the nodes, completes
// serendipity elements, names the physical groups, and connects the faces.

#include "io/gmsh/read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "io/gmsh/contents.hpp"
#include "mesh/elements/checks.hpp"
#include "mesh/elements/faces.hpp"

namespace quintet::gmsh {
namespace {

/// Maps node tags, which may have gaps and come in any order, to indices into the list of points.
class NodeIndex {
 public:
  explicit NodeIndex(const std::vector<std::int64_t>& tags) {
    for (const std::int64_t tag : tags) by_tag_.emplace_back(tag, by_tag_.size());
    std::ranges::sort(by_tag_);
    const auto twice = std::ranges::adjacent_find(by_tag_, {}, &TagAndIndex::first);
    if (twice == by_tag_.end()) return;
    throw InputError(fmt::format("two nodes have the number {}; renumber them", twice->first));
  }

  [[nodiscard]] int find(std::int64_t tag, std::int64_t element) const {
    // Tags usually run 1, 2, 3, ..., and then no search is needed.
    if (tag > 0 && tag <= std::ssize(by_tag_) && by_tag_[tag - 1].first == tag) {
      return by_tag_[tag - 1].second;
    }
    const auto found = std::ranges::lower_bound(by_tag_, tag, {}, &TagAndIndex::first);
    if (found != by_tag_.end() && found->first == tag) return found->second;
    throw InputError(fmt::format(
        "element {} has the node {}, which $Nodes lacks; save the mesh again", element, tag));
  }

 private:
  using TagAndIndex = std::pair<std::int64_t, int>;
  std::vector<TagAndIndex> by_tag_;
};

ElementKind kind_of(const ElementType& type) {
  if (type.dimensions == 2) {
    return type.corners == 3 ? ElementKind::triangle : ElementKind::quadrilateral;
  }
  return type.corners == 4 ? ElementKind::tetrahedron : ElementKind::hexahedron;
}

/// The permutation from Gmsh's node order to Quintet's, for a complete second-order element.
std::vector<int> second_order_nodes(ElementKind kind) {
  // After the corners, each node lies halfway between two of them. The lists are in the order of
  // ElementKind: segment, triangle, quadrilateral, tetrahedron, hexahedron.
  static const std::array<std::vector<std::array<int, 2>>, element_kinds> between{{
      {},
      {{0, 1}, {1, 2}, {2, 0}},
      {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}},
      {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}},
      {{0, 1},
       {0, 3},
       {0, 4},
       {1, 2},
       {1, 5},
       {2, 3},
       {2, 6},
       {3, 7},
       {4, 5},
       {4, 7},
       {5, 6},
       {6, 7},
       {0, 2},
       {0, 5},
       {0, 7},
       {1, 6},
       {2, 7},
       {4, 6},
       {0, 6}},
  }};
  const std::vector<Index3>& corners = reference_of(kind).corners;
  std::vector<int> nodes;
  for (int corner = 0; corner < std::ssize(corners); ++corner) nodes.push_back(corner);
  for (const auto& [a, b] : between[static_cast<int>(kind)]) {
    nodes.push_back(LagrangeBasis::get(kind, 2).node_at({corners[a][0] + corners[b][0],
                                                         corners[a][1] + corners[b][1],
                                                         corners[a][2] + corners[b][2]}));
  }
  return nodes;
}

/// The position of a node that a serendipity element (8-node quadrilateral, 20-node hexahedron)
/// lacks, at the centre of a face or of the volume. The serendipity shape functions give it: -1/4
/// of each surrounding corner, plus 1/2 (face) or 1/4 (volume) of each surrounding mid-edge node.
Vector3 serendipity_point(const ElementMesh& mesh, const LagrangeBasis& basis,
                          const std::vector<int>& points, int node) {
  const Vector3 middle = basis.position(node);
  // Reference coordinates are 0, 1/2 or 1. A corner has no coordinate of 1/2, a mid-edge node has
  // one, the centre of a face two, and that of the volume three.
  const auto free_axes = static_cast<int>(std::ranges::count(middle, 0.5));
  Vector3 total{};
  for (int other = 0; other < basis.size(); ++other) {
    const Vector3 at = basis.position(other);
    const auto halves = std::ranges::count(at, 0.5);
    // Only the corners and mid-edge nodes of the face or volume around `middle` contribute.
    if (halves > 1 || std::ranges::count(difference(at, middle), 0.0) != 3 - free_axes + halves) {
      continue;
    }
    const double edge_share = free_axes == 2 ? 0.5 : 0.25;
    total = sum(total, scaled(mesh.points[points[other]], halves == 0 ? -0.25 : edge_share));
  }
  return total;
}

/// Merges consecutive copies of an element, which version 2 writes once for each physical group,
/// into one element that is in all those groups.
void merge_repeated_elements(Contents& contents, Elements& elements) {
  Elements joined;
  auto nodes = elements.nodes.begin();
  for (std::size_t i = 0; i < elements.tags.size(); nodes += elements.types[i++]->nodes) {
    const int count = elements.types[i]->nodes;
    if (i > 0 && elements.types[i] == joined.types.back() &&
        elements.groups[i] != joined.groups.back() &&
        std::is_permutation(nodes, nodes + count, joined.nodes.end() - count)) {
      std::vector<int> groups = contents.group_sets[joined.groups.back()];
      for (const int group : contents.group_sets[elements.groups[i]]) groups.push_back(group);
      joined.groups.back() = contents.set_of(groups);
      continue;
    }
    joined.types.push_back(elements.types[i]);
    joined.tags.push_back(elements.tags[i]);
    joined.groups.push_back(elements.groups[i]);
    joined.nodes.insert(joined.nodes.end(), nodes, nodes + count);
  }
  elements = std::move(joined);
}

/// Lists the `names` of the physical groups of one dimension, and rewrites the sets of group tags
/// as `sets` of indices into those names.
void name_groups(const Contents& contents, int dimension, std::vector<std::string>& names,
                 std::vector<std::vector<int>>& sets) {
  sets.assign(contents.group_sets.size(), {});
  for (const int set : contents.by_dimension[dimension].groups) {
    if (!sets[set].empty()) continue;
    for (const int group : contents.group_sets[set]) {
      const auto given = contents.names.find({dimension, group});
      const bool has_name = given != contents.names.end() && !given->second.empty();
      const std::string name = has_name ? given->second : std::to_string(group);
      sets[set].push_back(static_cast<int>(std::ranges::find(names, name) - names.begin()));
      if (sets[set].back() == std::ssize(names)) names.push_back(name);
    }
  }
}

void require_same_type(const Elements& elements, std::size_t i) {
  const ElementType& first = *elements.types.front();
  const ElementType& type = *elements.types[i];
  if ((type.nodes > type.corners) != (first.nodes > first.corners)) {
    throw InputError(fmt::format("the elements {} and {} differ in order; mesh all with one -order",
                                 elements.tags.front(), elements.tags[i]));
  }
  if (type.dimensions < 3 || type.corners == first.corners) return;
  throw InputError(fmt::format(
      "element {} is a {} and element {} a {}, whose faces cannot match; mesh with one kind alone",
      elements.tags.front(), reference_of(kind_of(first)).name, elements.tags[i],
      reference_of(kind_of(type)).name));
}

void add_elements(const Elements& elements, const NodeIndex& index, ElementMesh& mesh) {
  mesh.geometry_order = elements.types.front()->nodes > elements.types.front()->corners ? 2 : 1;
  std::array<std::vector<int>, element_kinds> permutations;
  std::vector<int> points;
  auto node = elements.nodes.begin();
  for (std::size_t i = 0; i < elements.tags.size(); ++i) {
    require_same_type(elements, i);
    const ElementKind kind = kind_of(*elements.types[i]);
    const LagrangeBasis& basis = LagrangeBasis::get(kind, mesh.geometry_order);
    std::vector<int>& place = permutations[static_cast<int>(kind)];
    if (place.empty()) place = second_order_nodes(kind);
    points.resize(basis.size());
    for (int k = 0; k < basis.size(); ++k) {
      // The nodes that a serendipity element lacks come last in Gmsh's order.
      if (k >= elements.types[i]->nodes) {
        mesh.points.push_back(serendipity_point(mesh, basis, points, place[k]));
      }
      points[place[k]] = k < elements.types[i]->nodes ? index.find(*node++, elements.tags[i])
                                                      : static_cast<int>(mesh.points.size()) - 1;
    }
    mesh.add(kind, points, elements.tags[i], elements.groups[i]);
  }
}

std::vector<NamedFace> named_faces(const Contents& contents, int dimension,
                                   const NodeIndex& index) {
  const Elements& elements = contents.by_dimension[dimension];
  std::vector<NamedFace> faces;
  auto nodes = elements.nodes.begin();
  for (std::size_t i = 0; i < elements.tags.size(); nodes += elements.types[i++]->nodes) {
    if (contents.group_sets[elements.groups[i]].empty()) continue;
    faces.push_back({{-1, -1, -1, -1}, elements.groups[i]});
    for (int c = 0; c < elements.types[i]->corners; ++c) {
      faces.back().points[c] = index.find(nodes[c], elements.tags[i]);
    }
  }
  return faces;
}

void flatten_to_plane(ElementMesh& mesh) {
  const Box box = mesh.bounds();
  if (box.width(2) > 1e-9 * std::max(box.width(0), box.width(1))) {
    throw InputError(
        "there are no volume elements, and the surface does not lie in one plane of constant z; "
        "mesh with gmsh -3, and put the volumes in a Physical Volume");
  }
  for (Vector3& point : mesh.points) point[2] = 0;
}

/// Refuses a file that shows itself to hold only a part of its mesh, which has these `dimensions`.
void require_whole_mesh(const Contents& contents, int dimensions) {
  const Elements& elements = contents.by_dimension[dimensions];
  // Gmsh labels no partitions unless it has made at least two.
  if (elements.lacks_a_partition || elements.partitions.size() == 1) {
    throw InputError(fmt::format(
        "this file holds only partition {} of a mesh that was split into several files; save the "
        "whole mesh, without -part_split, since Quintet makes its own partitions",
        fmt::join(elements.partitions, ", ")));
  }
  const bool names_a_volume =
      contents.names.lower_bound({3, std::numeric_limits<int>::min()}) != contents.names.end();
  if (dimensions == 2 && (names_a_volume || !contents.unmeshed_volumes.empty())) {
    throw InputError("there is a Physical Volume, but no volume elements; mesh with gmsh -3");
  }
  if (contents.unmeshed_volumes.empty()) return;
  throw InputError(
      fmt::format("volume {} is in a physical group but has no elements, which leaves a hole; look "
                  "for an error in "
                  "Gmsh's log, and mesh it again",
                  contents.unmeshed_volumes.front()));
}

ElementMesh assemble(Contents contents, double scale) {
  const int dimensions = contents.by_dimension[3].tags.empty() ? 2 : 3;
  if (contents.by_dimension[dimensions].tags.empty()) {
    throw InputError(
        "there are no surface or volume elements; mesh with gmsh -2 or -3, and put what is to be "
        "kept in physical groups");
  }
  require_whole_mesh(contents, dimensions);
  ElementMesh mesh{.dimensions = dimensions, .points = std::move(contents.points)};
  for (Vector3& point : mesh.points) point = scaled(point, scale);
  for (int d = dimensions - 1; contents.repeats_elements && d <= dimensions; ++d) {
    merge_repeated_elements(contents, contents.by_dimension[d]);
  }
  name_groups(contents, dimensions, mesh.volume_names, mesh.volume_sets);
  name_groups(contents, dimensions - 1, mesh.surface_names, mesh.surface_sets);
  const NodeIndex index(contents.node_tags);
  add_elements(contents.by_dimension[dimensions], index, mesh);
  contents.by_dimension[dimensions] = {};
  if (dimensions == 2) flatten_to_plane(mesh);
  orient_anticlockwise(mesh);
  require_positive_volumes(mesh);
  mesh.reorder(mesh.spatial_order());
  connect_faces(mesh, named_faces(contents, dimensions - 1, index));
  require_conforming(mesh);
  return mesh;
}

}  // namespace

ElementMesh read(const std::filesystem::path& file, double scale) {
  Contents contents = read_contents(file);
  try {
    return assemble(std::move(contents), scale);
  } catch (const InputError& error) {
    throw InputError({file.string()}, error.what());
  }
}

}  // namespace quintet::gmsh
