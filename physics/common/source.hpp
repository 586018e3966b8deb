#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/expression.hpp"
#include "mesh/geometry/shape.hpp"
#include "physics/common/distribution.hpp"

namespace quintet {

struct SourceLaws;

/// A source of neutrons or thermal photons, from the deck's `sources`. It lies at a
/// point, or in the part of `shape` that has the given material, region and named volume.
struct Source {
  std::string name;
  Location where;
  std::optional<Vector3> point;
  Shape shape;
  int material = -1;  ///< an index into Model::materials; -1 for any
  int region = -1;    ///< an index into Model::region_names; -1 for any
  int volume = -1;    ///< an index into the named volumes of an unstructured mesh; -1 for any
  /// The emission rate by group. If `is_total_rate`, as for every point source, it is in particles
  /// per s from the whole source, as a function of t. Otherwise it is in particles per cm3 per s,
  /// as a function of position and t.
  std::vector<Expression> strength;
  bool is_total_rate = false;
  std::optional<Spectrum> energy;  ///< for continuous energy, where `strength` has a single entry
  double start = -unbounded;       ///< the source is on from `start` to `end`
  double end = unbounded;
  /// What only Monte Carlo can sample, such as a beam; null for a plain isotropic source.
  std::shared_ptr<const SourceLaws> laws;

  // For thermal photons, `strength` has a single entry, which is a power or a power density.
  // `energy` or `temperature` gives its spectrum.
  std::optional<Expression> temperature;  ///< keV, the temperature of a Planck spectrum
  /// For a black body on a face, which has no `strength`, this is 2 * axis + side, with side 0
  /// for low and 1 for high; otherwise -1.
  int face = -1;
  /// Whether the power goes into the material instead of the radiation.
  bool heats_material = false;

  /// Whether the source has a start or an end time, or its strength uses t.
  [[nodiscard]] bool depends_on_time() const;
};

}  // namespace quintet
