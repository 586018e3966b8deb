#pragma once

#include <optional>

#include "mesh/csg/boundary.hpp"

namespace quintet::csg {

/// The coordinates of one instance of a universe.
struct Frame {
  Motion to_local;  ///< from the root's coordinates

  /// The frame that a further motion leads to.
  [[nodiscard]] Frame followed_by(const Motion& motion) const;
  [[nodiscard]] Vector3 global_direction(const Vector3& local) const;
  [[nodiscard]] Vector3 global_point(const Vector3& local) const;
  /// A box in this frame around a finite one in the root's.
  [[nodiscard]] Box local_box(const Box& global) const;
  /// The negative side of a surface in the root's coordinates, if a Shape can describe it.
  [[nodiscard]] std::optional<Shape> shape_of(const Surface& surface) const;
};

}  // namespace quintet::csg
