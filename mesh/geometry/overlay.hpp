#pragma once

// Decides which of a list of overlaid shapes can be seen, without sampling: a shape counts as
// hidden only if that is proved, however thin or small it is.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mesh/geometry/shape.hpp"

namespace quintet {

/// Returns an upper bound on the distance by which the part of `inner` in a finite `box` passes the
/// curved or oblique surface of `outer`. It is not positive if that part stays inside the surface.
[[nodiscard]] double protrusion(const Shape& inner, const Box& box, const Shape& outer);

/// A list of shapes in which each covers those before it.
class Overlay {
 public:
  explicit Overlay(std::vector<Shape> shapes);

  /// Returns false if the shape with this index has no volume inside `within` that later shapes
  /// leave uncovered. The work is limited, and the answer is true if it does not suffice.
  [[nodiscard]] bool may_show(std::size_t index, const Shape& within);

 private:
  std::vector<Shape> shapes_;
  /// The shapes' bounding boxes, widened so that round-off leaves no gap between neighbours.
  std::vector<Box> boxes_;
  std::int64_t work_left_ = 20'000'000;  ///< comparisons of a shape with a box, for all calls
};

/// Returns false if two shapes are proved to share no volume.
[[nodiscard]] bool may_overlap(const Shape& first, const Shape& second);

}  // namespace quintet
