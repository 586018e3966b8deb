#pragma once

#include "core/parcel.hpp"
#include "mesh/elements/partition.hpp"

namespace quintet {

/// One rank's elements, and what it must know of the rest of the mesh.
struct MeshPart {
  /// The element across a face.
  struct Neighbour {
    int rank = -1;   ///< -1 on the boundary
    int index = -1;  ///< on that rank
    ElementKind kind{};
  };

  int order = 1;         ///< of the nodes
  ElementMesh elements;  ///< whose links name neighbours by their numbers in the whole mesh
  std::vector<Neighbour> neighbours;  ///< by face number
  std::vector<int> global_element;
  std::vector<std::int64_t> global_first_node;
  int global_elements = 0;
  std::int64_t global_nodes = 0;

  void carry(Parcel& parcel);
};

/// By element, its first node of that order; and then the number of nodes.
[[nodiscard]] std::vector<std::int64_t> first_nodes(const ElementMesh& mesh, int order);

/// Collective. Only the root's `whole` and `partition` are looked at.
[[nodiscard]] MeshPart divide(const ElementMesh& whole, const Partition& partition, int order,
                              const Communicator& ranks);

}  // namespace quintet
