#pragma once

#include "mesh/geometry/shape.hpp"

namespace quintet {

/// The direction of `vector`, which must not be zero.
[[nodiscard]] inline Vector3 unit_vector(const Vector3& vector) {
  return scaled(vector, 1 / norm(vector));
}

}  // namespace quintet
