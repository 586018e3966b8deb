#pragma once

// Angular quadrature sets: the discrete ordinates and their weights.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace quintet::transport {

enum class QuadratureType : std::uint8_t {
  level_symmetric,
  product,
  double_gauss,
  quadruple_range,
  graded
};

struct QuadratureOptions {
  QuadratureType type = QuadratureType::level_symmetric;
  int order = 8;      ///< N of a level-symmetric S_N set: even, up to 16
  int polar = 4;      ///< polar cosines per octant, in any other set
  int azimuthal = 4;  ///< azimuths per octant, in those sets

  bool operator==(const QuadratureOptions&) const = default;
};

struct Direction {
  std::array<double, 3> cosines;  ///< the unit vector Omega
  double weight;                  ///< its share of the whole sphere
};

/// The directions of the first octant; the others are its mirror images. In fewer than three
/// dimensions, the directions that the problem cannot tell apart are merged, which leaves
/// 2^dimensions "octants". The weights of all of them sum to 1.
///
/// The polar axis of a product set is the third, or in one dimension the first.
std::vector<Direction> first_octant(const QuadratureOptions& options, int dimensions);

/// About the highest Legendre order of scattering that the quadrature integrates well enough for
/// the iteration to stay stable.
[[nodiscard]] int resolved_order(const QuadratureOptions& rule, int dimensions);

/// The quadrature's name, for a message.
[[nodiscard]] std::string quadrature_text(const QuadratureOptions& rule, int dimensions);

/// A direction's image in `octant`, whose bit a is set if the cosine along axis a is negative.
inline std::array<double, 3> in_octant(const Direction& direction, int octant) {
  std::array<double, 3> cosines = direction.cosines;
  for (int axis = 0; axis < 3; ++axis) {
    if ((octant >> axis & 1) != 0) cosines[axis] = -cosines[axis];
  }
  return cosines;
}

}  // namespace quintet::transport
