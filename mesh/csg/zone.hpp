#pragma once

#include "mesh/csg/sense.hpp"

namespace quintet::csg {

/// Consecutive entries of a table.
struct Slice {
  int first = 0;
  int size = 0;

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TableView<T> of(const TableView<T>& table) const {
    return table.slice(first, size);
  }
};

/// One step in deciding whether a point is in a region. The steps run in order, and skip what can
/// no longer change the answer. The point is inside if the end is reached.
struct SenseTest {
  static constexpr int rejects = -1;

  int surface = 0;
  bool jumps_if_positive = false;  ///< on the other side, the next step follows
  int jump = rejects;              ///< the step to go on with, counted within the zone
  int next_zone = -1;              ///< the zone that is probably across this surface, or -1
};

/// A cell with few surfaces, or the part of an intricate one within a leaf of the k-d tree. It is
/// those points of a box that pass its tests.
struct Zone {
  Box box;                 ///< its faces are the cell's planes, where it has them
  bool has_faces = false;  ///< whether the box cuts off any of what passes the tests
  int cell = 0;
  int universe = 0;
  Slice tests;
  Slice boundaries;  ///< its surfaces that have boundary conditions, in Tracer::surface_lists
};

/// A node of a universe's k-d tree.
struct TreeNode {
  double position = 0;  ///< of the plane that splits it
  int axis = -1;        ///< -1 for a leaf
  int low_child = 0;    ///< the high one follows it
  Slice zones;          ///< a leaf's, in ZoneFinder::leaf_zones, from the smallest
};

/// Finds the zone of a universe that holds a point of a ray.
struct ZoneFinder {
  struct Found {
    int zone = -1;  ///< -1 in a gap
    int next_zone = -1;
    /// No test changes before this distance. The cell may go on, if it is a union.
    double end = unbounded;
  };

  TableView<Surface> surfaces;
  TableView<SenseTest> tests;
  TableView<Zone> zones;
  TableView<TreeNode> nodes;  ///< the first are the roots, by universe
  TableView<int> leaf_zones;

  /// Tries the zone `guess` first, and never the zone `left`, which the ray has just left. Either
  /// may be -1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Found find(int universe, const Ray& ray,
                                                       double distance, int guess, int left) const {
    if (guess >= 0 && zones[guess].universe == universe) {
      const Found found = test(guess, ray, distance, zones[guess].has_faces);
      if (found.zone >= 0) return found;
    }
    for (const int zone : candidates(universe, ray, distance)) {
      if (zone == left) continue;
      const Found found = test(zone, ray, distance, /*uses_box=*/true);
      if (found.zone >= 0) return found;
    }
    if (left < 0 || zones[left].universe != universe) return {};
    return test_again(left, ray, distance);
  }

  /// The zones in the leaf that holds the point.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TableView<int> candidates(int universe, const Ray& ray,
                                                                      double distance) const {
    const TreeNode* node = &nodes[universe];
    while (node->axis >= 0) {
      const bool is_past = ray.to_plane(node->axis, node->position) <= distance;
      node = &nodes[node->low_child + static_cast<int>(is_past == (ray.inverse[node->axis] > 0))];
    }
    return node->zones.of(leaf_zones);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Found test(int index, const Ray& ray, double distance,
                                                       bool uses_box) const {
    const Zone& zone = zones[index];
    Found found{.zone = index};
    if (uses_box) {
      const RayInterval inside = ray.intersect_box(zone.box);
      if (!inside.holds(distance)) return {};
      found.end = inside.exit;
    }
    for (int i = 0; i < zone.tests.size; ++i) {
      const SenseTest& step = tests[zone.tests.first + i];
      const Sense sense = sense_of(surfaces[step.surface], ray, distance);
      found.next_zone +=
          (step.next_zone - found.next_zone) * static_cast<int>(sense.until < found.end);
      found.end = math::min(found.end, sense.until);
      if (sense.is_positive != step.jumps_if_positive) continue;
      if (step.jump == SenseTest::rejects) return {};
      i = step.jump - 1;
    }
    return found;
  }

  /// A distance from a point of a zone within which none of its tests changes.
  [[nodiscard]] QUINTET_OUT_OF_LINE double clearance(int index, const Vector3& point) const {
    const Zone& zone = zones[index];
    double least = depth_in(zone.box, point);
    for (const SenseTest& step : zone.tests.of(tests))
      least = math::min(least, surfaces[step.surface].least_distance(point));
    return least;
  }

  /// A ray stays in a union when it crosses some of its surfaces.
  [[nodiscard]] QUINTET_OUT_OF_LINE Found test_again(int zone, Ray ray, double distance) const {
    return test(zone, ray, distance, /*uses_box=*/true);
  }
};

}  // namespace quintet::csg
