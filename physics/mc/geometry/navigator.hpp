#pragma once

#include "mesh/csg/tracer.hpp"
#include "mesh/geometry/mixing.hpp"
#include "physics/common/model.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/geometry/solid_geometry.hpp"

namespace quintet::mc {

/// The part of a flight from the particle to the next boundary, along which the medium is uniform.
struct MaterialInterval {
  double end = 0;  ///< the distance of that boundary from the start of the flight, in cm
  Fill fill;
  /// The materials and volume fractions of a mixed mesh cell, which then replace `fill`; else
  /// empty.
  TableView<Piece> pieces;
};

/// A sphere within which there is no boundary. A neutron deep in a moderator collides many times
/// before it leaves one.
struct SafetySphere {
  Vector3 centre{};
  double radius = 0;

  /// Whether a flight from within the sphere is still there after `optical_depth` mean free paths
  /// of the cross section `total`. Multiplying through by `total` spares a division.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool holds(const Ray& ray, double optical_depth,
                                                       double total) const {
    const Vector3 end =
        advance_point(scaled(difference(ray.origin, centre), total), ray.direction, optical_depth);
    return fused_dot(end, end) < (radius * total) * (radius * total);
  }
};

/// What becomes of a particle where it may have reached the boundary. One that `wraps` comes back
/// through the opposite periodic face.
enum class BoundaryEvent : std::uint8_t { passes, leaks, returns, wraps };

/// Finds the distance to the next boundary, and applies boundary conditions. It tracks through the
/// deck's regions, its cells, or its mesh. Every distance is measured from the
/// start of the flight (docs/mc-methods.md, Geometry).
struct Navigator {
  /// Where a particle is in the geometry, kept from one segment to the next.
  struct NavigationState {
    SolidGeometry::NavigationState solid_geometry;
    csg::Tracer::State cells;
    SafetySphere safety;
    Index3 cell{};    ///< when tracking on the mesh
    double exit = 0;  ///< the flight meets no boundary condition before this distance
  };

  ConvexBody domain;
  /// By axis and side of the domain's bounding box.
  std::array<std::array<BoundaryKind, 2>, 3> boundary_conditions{};
  SolidGeometry solid_geometry;
  csg::Tracer cells;          ///< empty unless the deck has `cells`
  bool tracks_cells = false;  ///< whether it has, and the mesh does not replace them
  TrackingGrid mesh;
  /// By mesh cell, the start of its entries in `pieces`; empty for exact tracking.
  TableView<int> first_piece;
  TableView<Piece> pieces;

  /// Finds the mesh cell of a particle that is born, or that a boundary condition has moved.
  KOKKOS_FORCEINLINE_FUNCTION void locate_particle(const Vector3& point,
                                                   NavigationState& navigation) const {
    if (!first_piece.empty()) navigation.cell = mesh.cell_at(point);
  }

  /// Finds where a new flight will leave the domain. A particle that rounding has put just outside
  /// is either still within the faces that it flies towards, or leaves through them at once.
  KOKKOS_FORCEINLINE_FUNCTION void start_flight(const Ray& ray, NavigationState& navigation) const {
    if (tracks_cells) return navigation.cells.start_flight();
    navigation.exit = math::max(domain.intersect(ray).exit, 0.);
    navigation.solid_geometry.invalidate();
  }

  /// distance_to_boundary() for the deck's cells.
  KOKKOS_FORCEINLINE_FUNCTION void distance_in_cells(const Ray& ray, double distance,
                                                     NavigationState& navigation,
                                                     MaterialInterval& medium) const {
    medium.end = cells.distance_to_boundary(ray, distance, navigation.cells, medium.fill);
    navigation.exit = navigation.cells.boundary;
  }

  /// distance_to_boundary() for the deck's regions.
  KOKKOS_FORCEINLINE_FUNCTION void distance_in_regions(const Ray& ray, double distance,
                                                       NavigationState& navigation,
                                                       MaterialInterval& medium) const {
    const double end =
        solid_geometry.distance_to_boundary(ray, distance, navigation.solid_geometry, medium.fill);
    medium.end = math::min(end, navigation.exit);
  }

  /// Sets `medium` to what lies at `distance` along the ray, and to the distance at which that
  /// ends.
  KOKKOS_FORCEINLINE_FUNCTION void distance_to_boundary(const Ray& ray, double distance,
                                                        NavigationState& navigation,
                                                        MaterialInterval& medium) const {
    if (tracks_cells) {
      return search_cells(ray.origin[0], ray.origin[1], ray.origin[2], ray.direction[0],
                          ray.direction[1], ray.direction[2], distance, navigation, medium);
    }
    if (first_piece.empty()) return distance_in_regions(ray, distance, navigation, medium);
    medium.end = math::min(mesh.follow(ray, distance, navigation.cell), navigation.exit);
    const int cell = mesh.number(navigation.cell);
    const int count = first_piece[cell + 1] - first_piece[cell];
    medium.fill = pieces[first_piece[cell]].fill;
    medium.pieces = pieces.slice(first_piece[cell], count > 1 ? count : 0);
  }

  /// Puts the safety sphere around a collision, if the flight had many mean free paths still
  /// `ahead` of it. Otherwise a boundary is near, and the sphere would be too small to pay.
  KOKKOS_FORCEINLINE_FUNCTION void renew_safety(const Vector3& point, double ahead,
                                                NavigationState& navigation) const {
    constexpr double least_ahead = 6;
    navigation.safety.radius = 0;
    const bool is_in_root =
        tracks_cells
            ? navigation.cells.inner.exit == 0
            : first_piece.empty() && navigation.solid_geometry.inner.part == solid_geometry.root;
    if (!is_in_root || ahead < least_ahead) return;
    const double clearance =
        tracks_cells ? cells.finder.clearance(navigation.cells.zone, point)
                     : math::min(solid_geometry.clearance(point), domain.least_distance(point));
    // The margin is for round-off.
    navigation.safety = {point, math::max(0.999999 * clearance - 1e-9, 0.)};
  }

  /// What fills a point. It is outside if the point is beyond the domain, or in no cell.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Fill fill_at(const Vector3& point) const {
    if (!cells.empty()) return cells.fill_at(point);
    const Ray ray = Ray::from(point, {0.48, 0.6, 0.64});
    SolidGeometry::NavigationState navigation;
    Fill fill;
    solid_geometry.distance_to_boundary(ray, 0, navigation, fill);
    const RayInterval inside = domain.intersect(ray);
    if (inside.enter > 0 || inside.exit < 0) fill.region = Fill::outside;
    return fill;
  }

  /// +1 or -1 if the segment that ends at `distance` leaves a cell to that side of one of the
  /// deck's surfaces, and otherwise 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int crosses(int surface, const Ray& ray,
                                                        double distance,
                                                        const NavigationState& navigation) const {
    return cells.crosses(surface, ray, distance, navigation.cells);
  }

  /// Applies any boundary condition at the distance `navigation.exit`. For a particle that returns
  /// it sets the start and direction of `ray`, and applies the albedo.
  QUINTET_OUT_OF_LINE BoundaryEvent apply_boundary_condition(Ray& ray, NavigationState& navigation,
                                                             TransportParticle& particle) const {
    if (navigation.exit == unbounded) return BoundaryEvent::leaks;
    if (tracks_cells) return meet_surface(ray, navigation.cells, particle);
    return meet_face(ray, navigation);
  }

 private:
  /// Keeps the search of cells out of kernels that may not need it. The ray is passed as numbers,
  /// since copying it whole just after it was written in parts stalls the processor.
  QUINTET_OUT_OF_LINE void search_cells(double x, double y, double z, double u, double v, double w,
                                        double distance, NavigationState& navigation,
                                        MaterialInterval& medium) const {
    distance_in_cells(Ray::from({x, y, z}, {u, v, w}), distance, navigation, medium);
  }

  KOKKOS_FORCEINLINE_FUNCTION BoundaryEvent meet_surface(Ray& ray, const csg::Tracer::State& state,
                                                         TransportParticle& particle) const {
    using Kind = csg::BoundaryCondition::Kind;
    if (state.boundary_zone < 0) {
      ray.origin = sum(ray.origin, cells.way_in(ray.origin));
      return BoundaryEvent::returns;
    }
    int side = 0;
    const int surface = cells.boundary_surface(ray, state, side);
    if (surface < 0) return BoundaryEvent::passes;
    const csg::BoundaryCondition& condition = cells.boundary_conditions[surface];
    if (condition.kind == Kind::vacuum) return BoundaryEvent::leaks;
    particle.weight *= condition.albedo;
    ray.origin = ray.at(state.boundary);
    if (condition.kind == Kind::periodic) {
      condition.motion.apply(ray);
      ray.origin = sum(ray.origin, condition.shift);
      const csg::Surface& partner = cells.finder.surfaces[condition.partner];
      csg::step_off(partner, fused_dot(partner.linear, ray.direction) > 0, ray.origin);
      return BoundaryEvent::wraps;
    }
    const Vector3 inward = csg::step_off(cells.finder.surfaces[surface], side < 0, ray.origin);
    ray.direction =
        condition.kind == Kind::white
            ? rotate_direction(inward, math::sqrt(particle.random()), particle.random)
            : advance_point(ray.direction, inward, 2 * math::abs(fused_dot(inward, ray.direction)));
    return BoundaryEvent::returns;
  }

  /// The same at the faces of the domain.
  KOKKOS_FORCEINLINE_FUNCTION BoundaryEvent meet_face(Ray& ray, NavigationState& navigation) const {
    // Find the axis of the flat face through which the ray leaves. If there is none, it leaves
    // through a curved face, which is always vacuum.
    int axis = 0;
    while (axis < 3 && ray.intersect_slab(domain.bounds, axis).exit > navigation.exit) ++axis;
    if (axis == 3) return BoundaryEvent::leaks;
    const bool is_high = ray.inverse[axis] > 0;
    const BoundaryKind kind = boundary_conditions[axis][is_high ? 1 : 0];
    const bool reflects = kind == BoundaryKind::reflect;
    if (!reflects && kind != BoundaryKind::periodic) return BoundaryEvent::leaks;
    ray.origin = ray.at(navigation.exit);
    // A reflected ray restarts exactly on this face, and a periodic one on the opposite face.
    ray.origin[axis] = is_high == reflects ? domain.bounds.high[axis] : domain.bounds.low[axis];
    if (reflects) ray.direction[axis] = -ray.direction[axis];
    locate_particle(ray.origin, navigation);
    return reflects ? BoundaryEvent::returns : BoundaryEvent::wraps;
  }
};

/// Throws InputError for a boundary condition other than vacuum on a side where the domain has no
/// flat face.
void check_boundary_conditions(const Model& model);

[[nodiscard]] Navigator make_navigator(const Model& model, bool on_mesh, TableArena& arena);

}  // namespace quintet::mc
