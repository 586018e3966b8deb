#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/expression.hpp"
#include "mesh/geometry/shape.hpp"
#include "physics/common/spectrum.hpp"

namespace quintet {

/// An isotropic source: at a point, or in the part of `shape` that has the given material and
/// region.
struct Source {
  std::string name;
  Location where;
  std::optional<Vector3> point;
  Shape shape;
  int material = -1;  ///< -1 for any
  int region = -1;    ///< -1 for any
  int volume = -1;    ///< among the named ones of an unstructured mesh; -1 for any
  /// By group: particles per s from the whole source, as functions of t, if `is_total_rate` (as
  /// it is for every point); else particles per cm3 per s, as functions of position and t.
  std::vector<Expression> strength;
  bool is_total_rate = false;
  std::optional<Spectrum> energy;  ///< with continuous energy, where there is one strength
  double start = -unbounded;       ///< it is on from `start` to `end`
  double end = unbounded;

  // For thermal photons the one strength is a power, and `energy` shares that out.
  std::optional<Expression> temperature;  ///< keV, of a Planck spectrum
  int face = -1;  ///< 2 * axis + side, if it is a black body there; it then has no strength
  bool heats_material = false;

  /// Whether it has a time window or its strength uses t.
  [[nodiscard]] bool depends_on_time() const;
};

}  // namespace quintet
