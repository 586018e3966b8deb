#pragma once

#include "mesh/csg/tracer.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/source/device_laws.hpp"

namespace quintet::mc {

/// The device's form of a SourceTerm.
struct DeviceSource {
  Shape shape;
  TableView<char> materials;  ///< whether each material may emit; empty if all may
  TableView<char> paths;      ///< the same for each path through a general geometry
  int region = -1;            ///< the one region that emits; -1 if all do
  int face_axis = -1;         ///< the normal of a face with incoming flux; else -1
  double inward = 1;          ///< the sign of the inward direction along that axis
  /// Whether it is the guess at the fission source, whose bins may hold no fissile material.
  bool is_guess = false;
  int first_strength = 0;  ///< where its groups start in SampleSourceParticles::strengths
  /// By material and group, to turn an initial flux into a density; else empty.
  TableView<double> inverse_speed;
  DeviceDistribution energy;      ///< has no parts with groups, or for a file
  DeviceDistribution birth_time;  ///< has no parts unless the deck gives one
  // Each of these is empty unless the deck gives it. The first two then have one entry.
  TableView<DevicePosition> position;
  TableView<DeviceDirection> direction;
  TableView<SourceSite> sites;
  bool kills_rejected = false;
  /// Whether its `position` has no volume, and so may lie on the boundary.
  bool is_thin = false;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool depends_on_fill() const {
    return !materials.empty() || !paths.empty() || region >= 0 || !inverse_speed.empty();
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool accepts(const Fill& fill) const {
    return (materials.empty() || materials[fill.material] != 0) &&
           (paths.empty() || paths[fill.lattice_cell] != 0) &&
           (region < 0 || region == fill.region);
  }

  /// What fills one of its sites in a general geometry.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Fill fill_in(const csg::Tracer& cells,
                                                    const Vector3& point) const {
    const Fill fill = cells.fill_at(point);
    if (fill.region != Fill::outside || !is_thin) return fill;
    return cells.fill_at(sum(point, cells.way_in(point)));
  }

  /// Samples a position in `box`, or else by the source's own law, and returns whether
  /// `is_inside(position)`. For a file it also sets `site`.
  template <class IsInside>
  KOKKOS_INLINE_FUNCTION bool try_position(const Box& box, const IsInside& is_inside,
                                           Vector3& point, const SourceSite*& site,
                                           Random& random) const {
    if (!sites.empty()) {
      // A site on a surface starts just beyond it. If it leaves the source there, it starts just
      // before it.
      constexpr double nudge = 1e-7;  // cm
      site = &sites[random.below(sites.size)];
      point = advance_point(site->position, site->direction, nudge);
      if (is_inside(point)) return true;
      point = advance_point(site->position, site->direction, -nudge);
    } else if (!position.empty()) {
      point = position[0](random);
    } else {
      for (int axis = 0; axis < 3; ++axis)
        point[axis] = interpolate_linearly(box.low[axis], box.high[axis], random());
    }
    return is_inside(point);
  }

  KOKKOS_INLINE_FUNCTION Vector3 sample_direction(Random& random) const {
    if (!direction.empty()) return direction[0](random);
    if (face_axis < 0) return isotropic(random);
    // An isotropic angular flux crosses a face by the cosine law, p(mu) = 2 mu.
    const double cosine = inward * math::sqrt(random());
    const Vector3 local = sample_direction_about_z(cosine, random);
    // The cyclic shift moves the z component to the face's axis.
    const int shift = 2 - face_axis;
    return {local[shift % 3], local[(shift + 1) % 3], local[(shift + 2) % 3]};
  }

  /// The emission per steradian in a direction, over that of an isotropic source.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double lobe(const Vector3& towards) const {
    if (!direction.empty()) return 4 * std::numbers::pi * direction[0].density(towards);
    return face_axis < 0 ? 1 : 4 * math::max(inward * towards[face_axis], 0.);
  }
};

}  // namespace quintet::mc
