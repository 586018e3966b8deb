#pragma once

#include <cstdint>

// The enumerations that a tally's filters on the host share with those in the kernels.

namespace quintet {

/// What a filter sorts by. The kinds from `whole` on are no property of an event: they cut a track
/// or a score into parts.
enum class FilterKind : std::uint8_t {
  place,       ///< a material, region, lattice cell, cell, universe or instance
  place_born,  ///< the place in which the neutron was born
  place_from,  ///< the place that it has last left
  surface,
  direction,  ///< the side of the surface that it crosses to
  energy,
  energy_out,
  mu,  ///< the cosine of the scattering angle
  legendre,
  polar,
  azimuthal,
  delayed_group,
  collision,  ///< the number of collisions that it has had
  whole,      ///< the single bin of a tally that has no other filter of space
  mesh,       ///< one axis of a mesh
  face,
  nuclide,
  time
};

/// A member of Fill.
enum class FillNumber : std::uint8_t { material, region, lattice_cell };

/// `rho` is the distance from the z axis, and `radius` that from the origin.
enum class MeshCoordinate : std::uint8_t { x, y, z, rho, radius, theta, phi };

/// The events at which a tally scores. The first three are in the order of the deck's words.
enum class TallyEstimator : std::uint8_t {
  track_length,
  collision,
  analog,   ///< the neutrons that come out of collisions
  surface,  ///< crossings from one place into another
  face      ///< crossings of the faces of the tally's mesh
};

}  // namespace quintet
