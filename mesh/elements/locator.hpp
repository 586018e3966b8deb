#pragma once

#include <array>
#include <vector>

#include "mesh/elements/element_map.hpp"

namespace quintet {

/// A point within an element.
struct ElementPoint {
  int element;
  Vector3 at;  ///< the reference coordinates
};

/// Point location in an unstructured mesh, with a bounding-volume hierarchy (BVH) over the
/// elements' bounding boxes.
class ElementLocator {
 public:
  /// Searches only the given elements of `mesh`, which must outlive the locator.
  ElementLocator(const ElementMesh& mesh, const std::vector<int>& elements);
  explicit ElementLocator(const ElementMesh& mesh);

  /// All the elements that hold the point; there are several if it is on a face. `tolerance` is in
  /// reference coordinates.
  [[nodiscard]] std::vector<ElementPoint> find(const Vector3& point, double tolerance = 1e-8) const;

 private:
  /// The inverse of the linear part of a curved element's map. It gives reference coordinates to
  /// within `slack`, which rules most elements out before Newton's method is tried.
  struct LinearInverse {
    explicit LinearInverse(const ElementMap& map);
    [[nodiscard]] Vector3 operator()(const Vector3& point) const;
    [[nodiscard]] bool excludes(const Vector3& point, double tolerance) const;

    Vector3 origin;  ///< where the linear part puts the reference element's first corner
    std::array<Vector3, 3> rows{};
    double slack = 0;
    bool is_simplex;
  };

  const ElementMesh* mesh_;
  std::vector<int> elements_;
  std::vector<LinearInverse> inverses_;  ///< as elements_, if the mesh is curved
  /// The boxes of the BVH, from the leaves up. Each box encloses a few consecutive boxes of the
  /// level before. They are tight because meshes keep their elements in a spatial order.
  std::vector<std::vector<Box>> levels_;
};

}  // namespace quintet
