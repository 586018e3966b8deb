#pragma once

#include "mesh/geometry/geometry.hpp"
#include "physics/mc/geometry/bvh.hpp"

namespace quintet::mc {

/// A deck's regions and nested lattices, in a form for ray tracing on the device. A *part* of the
/// deck is what OpenMC and MCNP call a universe: a list of regions, each filled with a material or
/// with a lattice of further parts. A *leaf* is a lattice cell that holds no further lattice.
struct SolidGeometry {
  /// The material, or the lattice, that fills a region.
  struct RegionFill {
    int material = 0;
    int lattice = -1;  ///< an index into `lattices`; -1 if the region holds a material
    int number = -1;   ///< the region's index within its part in the deck
    /// The number of leaves in the earlier regions of its part.
    int first_leaf = 0;
  };

  /// One part. Its regions are the bodies of `bvh`.
  struct Universe {
    BoundingVolumeHierarchy bvh;
    TableView<RegionFill> region_fills;  ///< the background first, then one for each body
    bool is_leaf = false;                ///< whether it fills a lattice cell and holds no lattice
  };

  /// A lattice along one axis. Its outermost cells have no outer face; its region ends them.
  struct LatticeAxis {
    double corner = 0;
    /// In cm; zero if the lattice is infinite and uniform along this axis.
    double pitch = 0;
    double inverse_pitch = 0;
    double last = 0;    ///< the index of its last cell
    double stride = 0;  ///< between neighbours along this axis, in RectLattice::entries
  };

  struct RectLattice {
    std::array<LatticeAxis, 3> axes{};
    TableView<LatticeEntry> entries;  ///< with x fastest; each one's `part` indexes `parts`
  };

  /// One level of the nesting: a part that the ray is in, with the ray in that part's coordinates.
  struct CoordinateLevel {
    Vector3 origin{};          ///< of the ray, relative to the centre of the lattice cell
    double exit_distance = 0;  ///< at which the ray leaves this level
    int part = 0;
    /// The number, in the whole model, of the first leaf within this level.
    int first_leaf = 0;
  };

  /// The two innermost levels at which a ray was last found. They spare most searches a descent
  /// from the root.
  struct NavigationState {
    CoordinateLevel inner;
    CoordinateLevel outer;  ///< the part that holds the innermost lattice
    int region = -1;        ///< the region of the root part that the ray is in
    /// If the inner part has a single body, as a pin cell does: where the ray is inside it.
    RayInterval sole_body;

    KOKKOS_FORCEINLINE_FUNCTION void invalidate() { inner.exit_distance = outer.exit_distance = 0; }
  };

  TableView<Universe> parts;
  TableView<RectLattice> lattices;
  int root = 0;  ///< the outermost part

  /// Sets `fill` to what lies at `distance` along the ray, and returns the distance of the next
  /// boundary, which is greater.
  KOKKOS_FORCEINLINE_FUNCTION double distance_to_boundary(const Ray& ray, double distance,
                                                          NavigationState& navigation,
                                                          Fill& fill) const {
    CoordinateLevel& level = navigation.inner;
    // Start from the innermost level that the ray has not left, and descend to a material.
    bool is_new_level = distance >= level.exit_distance;
    if (is_new_level) {
      level = distance < navigation.outer.exit_distance
                  ? navigation.outer
                  : CoordinateLevel{ray.origin, unbounded, root};
    }
    for (;; is_new_level = true) {
      const Universe& part = parts[level.part];
      const Ray local{level.origin, ray.direction, ray.inverse};
      BoundingVolumeHierarchy::Hit hit;
      if (part.bvh.bodies.size == 1) {
        if (is_new_level) navigation.sole_body = part.bvh.bodies[0].intersect(local);
        hit.overlay(0, navigation.sole_body, distance);
      } else {
        hit = part.bvh.locate(local, distance);
      }
      const RegionFill& region_fill = part.region_fills[hit.body + 1];
      if (level.part == root) navigation.region = region_fill.number;
      const double end = math::min(level.exit_distance, hit.end);
      if (region_fill.lattice < 0) {
        fill = {region_fill.material, navigation.region, part.is_leaf ? level.first_leaf : -1};
        return end;
      }
      const RectLattice& lattice = lattices[region_fill.lattice];
      navigation.outer = level;
      level.exit_distance = end;
      double number = enter_lattice_cell(lattice.axes[0], local, 0, distance, level);
      number += enter_lattice_cell(lattice.axes[1], local, 1, distance, level);
      number += enter_lattice_cell(lattice.axes[2], local, 2, distance, level);
      const LatticeEntry& entry = lattice.entries[static_cast<int>(number)];
      level.part = entry.part;
      level.first_leaf += region_fill.first_leaf + entry.first_leaf;
    }
  }

  /// A distance from a point within which no region of the root part begins or ends. It is zero if
  /// there are too many to try.
  [[nodiscard]] QUINTET_OUT_OF_LINE double clearance(const Vector3& point) const {
    constexpr int max_bodies = 16;
    const TableView<ConvexBody>& bodies = parts[root].bvh.bodies;
    if (bodies.size > max_bodies) return 0;
    double least = unbounded;
    for (const ConvexBody& body : bodies) least = math::min(least, body.least_distance(point));
    return least;
  }

 private:
  /// Finds the lattice cell along one axis, and updates the origin and exit distance of `level`.
  /// Returns this axis's term of the index into RectLattice::entries.
  KOKKOS_FORCEINLINE_FUNCTION static double enter_lattice_cell(const LatticeAxis& lattice_axis,
                                                               const Ray& ray, int axis,
                                                               double distance,
                                                               CoordinateLevel& level) {
    if (lattice_axis.pitch == 0) return 0;
    const double start = ray.origin[axis] - lattice_axis.corner;
    // `ahead` is 1 for a ray that goes up the axis and 0 otherwise. copysign() would read the
    // direction as a wider value than was stored, which stalls an x86 processor.
    const auto ahead = static_cast<double>(static_cast<int>(ray.inverse[axis] > 0));
    const double sign = 2 * ahead - 1;
    // The small offset in the direction of flight puts a ray that is on a face in the next cell at
    // once.
    const double guess = lanes::fma(lanes::fma(distance, ray.direction[axis], start),
                                    lattice_axis.inverse_pitch, 1e-11 * sign);
    double index = clamp(math::floor(guess), 0, lattice_axis.last);
    // The exit face is index + ahead. The loop steps on from the guess until that face lies beyond
    // `distance`.
    const double final_index = ahead * lattice_axis.last;
    double exit = 0;
    for (;; index += sign) {
      exit = lanes::fma(index + ahead, lattice_axis.pitch, -start) * ray.inverse[axis];
      exit = index == final_index ? unbounded : exit;
      if (!(exit <= distance)) break;
    }
    level.exit_distance = math::min(level.exit_distance, exit);
    level.origin[axis] = lanes::fma(-(index + 0.5), lattice_axis.pitch, start);
    return index * lattice_axis.stride;
  }
};

/// The result is valid only within the geometry's domain.
[[nodiscard]] SolidGeometry make_solid_geometry(const Geometry& geometry, TableArena& arena);

}  // namespace quintet::mc
