#pragma once

#include <vector>

#include "physics/common/monte_carlo/ray.hpp"
#include "physics/common/monte_carlo/table_arena.hpp"

namespace quintet::mc {

/// The convex bodies of one part, with a bounding-volume hierarchy (BVH) to search them. Where
/// bodies overlap, the later one hides the earlier.
struct BoundingVolumeHierarchy {
  /// The body that is on top at some distance along a ray, and the distance at which that changes.
  struct Hit {
    int body = -1;  ///< -1 if the ray is in no body
    double end = unbounded;

    /// Takes in the next body, which the ray is inside over `span`. A body that holds the point
    /// hides all earlier ones, and so their boundaries too. Any other can end the stretch sooner,
    /// where the ray enters it.
    KOKKOS_FORCEINLINE_FUNCTION void overlay(int next, const RayInterval& span, double distance) {
      // `&` avoids a branch.
      const bool holds = static_cast<bool>(static_cast<int>(span.enter <= distance) &
                                           static_cast<int>(distance < span.exit));
      const double next_entry = math::min(end, span.entry_after(distance));
      end = holds ? span.exit : next_entry;
      body = holds ? next : body;
    }
  };

  /// A node holds a set of bodies. Its children split the set in space or, if the bodies nest like
  /// shells, by their order.
  struct Node {
    Box bounds;
    /// The set's first body if that encloses all the others, and it is then in no child; else -1.
    int enclosing_body = -1;
    int last_body = 0;  ///< the highest index in the set
    /// Along which the second child lies above the first; -1 if they are split by order.
    int axis = -1;
    std::array<int, 2> children{-1, -1};
  };

  TableView<ConvexBody> bodies;
  TableView<Node> nodes;  ///< the root first; empty if a linear search is faster

  /// Finds the body at `distance` along the ray, and the distance of the next boundary.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Hit locate(const Ray& ray, double distance) const {
    if (!nodes.empty()) return search(ray, distance);
    Hit found;
    for (int i = 0; i < bodies.size; ++i) found.overlay(i, bodies[i].intersect(ray), distance);
    return found;
  }

 private:
  /// Visits the nodes depth first, near before far. `visit` returns whether to descend to a node's
  /// children.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void traverse(const Ray& ray, const Visit& visit) const {
    // The stack holds at most one node for each level, plus one. Every split halves the bodies,
    // whose count is an int, so there are at most 32 levels.
    Kokkos::Array<int, 34> pending;
    pending[0] = 0;
    for (int count = 1; count > 0;) {
      const Node& node = nodes[pending[--count]];
      if (!visit(node)) continue;
      const int near = static_cast<int>(node.axis >= 0 && ray.inverse[node.axis] < 0);
      if (node.children[1 - near] >= 0) pending[count++] = node.children[1 - near];
      if (node.children[near] >= 0) pending[count++] = node.children[near];
    }
  }

  /// The first traversal finds the last body that contains the point. The second finds the nearest
  /// entry into a later body, which would hide it.
  [[nodiscard]] QUINTET_OUT_OF_LINE Hit search(Ray ray, double distance) const {
    Hit found;
    traverse(ray, [&](const Node& node) {
      // Skip a node whose bodies are all hidden by the one found, or whose box lacks the point.
      if (node.last_body <= found.body || !ray.intersect_box(node.bounds).holds(distance))
        return false;
      if (node.enclosing_body < 0) return true;
      const RayInterval span = bodies[node.enclosing_body].intersect(ray);
      if (!span.holds(distance)) return false;
      if (node.enclosing_body > found.body) found = {node.enclosing_body, span.exit};
      return true;
    });
    traverse(ray, [&](const Node& node) {
      if (node.last_body <= found.body) return false;
      const RayInterval reach = ray.intersect_box(node.bounds).overlap({distance, found.end});
      if (reach.exit < reach.enter) return false;
      // An enclosing body that is later than the one found is entered before any body inside it, so
      // the children need no visit.
      if (node.enclosing_body <= found.body) return true;
      found.end =
          math::min(found.end, bodies[node.enclosing_body].intersect(ray).entry_after(distance));
      return false;
    });
    return found;
  }
};

[[nodiscard]] BoundingVolumeHierarchy make_bvh(const std::vector<Shape>& shapes, TableArena& arena);

/// The smallest box that contains both.
[[nodiscard]] Box bounding_union(const Box& first, const Box& second);

/// True only if `outer` holds all of `inner`. It may miss a close fit between unlike shapes.
[[nodiscard]] bool encloses(const Shape& outer, const Shape& inner);

}  // namespace quintet::mc
