#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/deck/value.hpp"
#include "mesh/geometry/shape.hpp"
#include "physics/common/distribution.hpp"

// The parts of a neutron source that only Monte Carlo can sample (docs/mc-sources.md).
namespace quintet {

/// Three orthogonal unit vectors. The last is the polar axis, and the azimuth runs from the first
/// towards the second.
using Frame = std::array<Vector3, 3>;

/// Independent distributions of the cosine to an axis, and of the azimuth about it.
struct DirectionLaw {
  Frame frame{};
  Distribution mu;
  Distribution phi;

  /// Whether the emission per steradian is finite, which it is not for a beam.
  [[nodiscard]] bool has_density() const {
    return !mu.has(Distribution::Kind::lines) && !phi.has(Distribution::Kind::lines);
  }
};

/// The coordinates are (x, y, z), (r, phi, z) or (r, cos_theta, phi).
enum class SourceCoordinates : std::uint8_t { cartesian, cylindrical, spherical };

/// Independent distributions of three coordinates, or weighted points, or weighted mesh cells.
struct PositionLaw {
  SourceCoordinates system = SourceCoordinates::cartesian;
  Vector3 centre{};
  Frame frame{};
  /// For a mesh, the `values` of each are its edges. They are not used for points.
  std::array<Distribution, 3> coordinates;
  std::vector<Vector3> points;
  /// By point, or by mesh cell with the last coordinate fastest; else empty.
  std::vector<double> weights;
};

/// A neutron as a file of source sites gives it.
struct SourceSite {
  Vector3 position{};
  Vector3 direction{};
  double energy = 0;  ///< eV, or in a multigroup run the number of the group
  double weight = 0;
  double time = 0;
};

struct SourceLaws {
  std::optional<PositionLaw> position;
  std::optional<DirectionLaw> direction;
  std::optional<Distribution> birth_time;  ///< s
  std::vector<SourceSite> sites;           ///< those of the `file`
  /// Whether a rejected site of the file still counts in the rate, and is not replaced.
  bool kills_rejected = false;
  const deck::Value* entry = nullptr;  ///< the source in the deck, which has the key `only`

  [[nodiscard]] bool places_sites() const { return position || !sites.empty(); }
};

}  // namespace quintet
