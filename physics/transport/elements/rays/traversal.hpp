#pragma once

// Ray tracing through an unstructured mesh, from element to element and from rank to rank.

#include <functional>
#include <span>
#include <vector>

#include "physics/transport/elements/space.hpp"
#include "physics/transport/rays/ray_bundle.hpp"

namespace quintet::transport {

/// The state of a ray. Every member is a double, so that MPI can send it as it is.
struct ElementRay {
  Vector3 position{};
  Vector3 direction{};
  double element = 0;    ///< the element's index on the rank that has it
  double travelled = 0;  ///< in cm
  double stalls = 0;     ///< how many elements in a row it has touched without moving
  /// By axis, how often it has been reflected or wrapped at the sides of the bounding box. Any
  /// other mirror makes these infinite.
  Vector3 crossings{};
  /// The rest are for the visitor's use. `target` is the ray's starting weight for a
  /// first-collision source, and the index of the sum that it scores in for a point flux.
  double target = 0;
  /// The ray scores between the distances `entry` and `exit`, and ends at `max_distance`.
  double entry = 0;
  double exit = unbounded;
  double max_distance = unbounded;
};

/// A ray's path through one element. `from` and `to` are reference coordinates, in which the path
/// is taken to be a parabola.
struct Chord {
  int element;
  double length;
  Vector3 from;
  Vector3 to;
  int face;        ///< the face by which the ray leaves
  Vector3 bend{};  ///< four times the offset of the path's midpoint from the straight line

  /// The reference coordinates at a fraction `share` of the length.
  [[nodiscard]] Vector3 point_at(double share) const {
    return sum(from, scaled(sum(difference(to, from), scaled(bend, 1 - share)), share));
  }
};

/// Scores rays as they are traced. It is called on several threads at once. A ray has a weight for
/// each group.
class RayVisitor {
 public:
  RayVisitor() = default;
  RayVisitor(const RayVisitor&) = delete;
  RayVisitor& operator=(const RayVisitor&) = delete;
  virtual ~RayVisitor() = default;

  /// Called for each element that a ray crosses. Returns whether the ray goes on.
  virtual bool cross(const ElementRay& ray, std::span<double> weights, const Chord& chord) = 0;
  /// Called when a ray leaves the mesh. `shares` are the values there of the basis functions of the
  /// open face's nodes.
  virtual void escape(const ElementRay& ray, std::span<const double> weights, int open_face,
                      std::span<const double> shares) = 0;
};

/// Follows rays through the elements on the host's threads, reflecting them at mirrors (reflecting
/// boundaries) and wrapping them at periodic faces.
class ElementTraversal {
 public:
  /// Collective. `space` must outlive the traversal. `total` is the cross section that attenuates
  /// the rays, by (group, node).
  ElementTraversal(const ElementSpace& space, const Box& bounds, const Array2<double>& total);

  [[nodiscard]] const ElementSpace& space() const { return *space_; }
  /// The bounding box, in which a mirror that is not one of its sides counts as closing them all.
  [[nodiscard]] const DomainBox& domain() const { return domain_; }
  /// The bounding box, with only those sides closed that really are.
  [[nodiscard]] const DomainBox& sides() const { return sides_; }
  /// Whether any reflecting face lies off the sides of the bounding box.
  [[nodiscard]] bool has_other_mirrors() const { return has_other_mirrors_; }
  /// The total cross sections of an element, by group.
  [[nodiscard]] std::span<const double> totals(int element) const {
    return std::span(totals_).subspan(element * groups_, groups_);
  }

  /// Rays that wait to be traced, with their weights one ray after another.
  struct Batch {
    std::vector<ElementRay> rays;
    std::vector<double> weights;
  };
  /// Calls `fill` to add some rays until it returns false, and follows all to their ends.
  /// Collective.
  void run(const std::function<bool(Batch&)>& fill, RayVisitor& visitor) const;

 private:
  /// The inverse of an element's map, linearised at a point: from positions to reference
  /// coordinates.
  struct LinearisedMap {
    std::array<Vector3, 3> inverse;
    Vector3 offset;

    LinearisedMap(const ElementMap& map, const Vector3& at);
    [[nodiscard]] Vector3 along(const Vector3& step) const {
      return {dot(inverse[0], step), dot(inverse[1], step), dot(inverse[2], step)};
    }
    [[nodiscard]] Vector3 reference_position(const Vector3& position) const {
      return sum(along(position), offset);
    }
  };

  /// A face of a reference element. A point x is outside it if normal . x > level.
  struct Plane {
    Vector3 normal;
    double level;
    std::vector<int> nodes;
  };

  void find_closed_sides();
  [[nodiscard]] Chord straight_chord(const LinearisedMap& linearised, int element,
                                     const ElementRay& ray, double earliest) const;
  [[nodiscard]] Chord chord_of(const ElementRay& ray) const;
  /// Traces a ray through this rank. Returns the rank on which it goes on, or -1 if it has ended.
  [[nodiscard]] int trace(ElementRay& ray, std::span<double> weights, RayVisitor& visitor) const;
  [[nodiscard]] Batch send_to_next_rank(const Batch& traced_rays,
                                        const std::vector<int>& ranks) const;

  const ElementSpace* space_;
  std::size_t groups_;
  DomainBox domain_;
  DomainBox sides_;
  bool has_other_mirrors_ = false;
  std::array<std::vector<Plane>, element_kinds> planes_;
  std::vector<LinearisedMap> linearised_maps_;  ///< at the middle of each element
  std::vector<bool> is_affine_;
  std::vector<double> totals_;
};

}  // namespace quintet::transport
