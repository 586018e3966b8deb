#pragma once

#include "mesh/geometry/mixing.hpp"
#include "physics/common/model.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"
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

/// Finds the distance to the next boundary, and applies boundary conditions. It tracks either
/// through the exact shapes or through the cells of the mesh. Every distance is measured from the
/// start of the flight (docs/mc-methods.md, Geometry).
struct Navigator {
  /// Where a particle is in the geometry, kept from one segment to the next.
  struct NavigationState {
    SolidGeometry::NavigationState solid_geometry;
    Index3 cell{};    ///< when tracking on the mesh
    double exit = 0;  ///< the distance at which the flight leaves the domain
  };

  ConvexBody domain;
  /// By axis and side of the domain's bounding box.
  std::array<std::array<BoundaryKind, 2>, 3> boundary_conditions{};
  SolidGeometry solid_geometry;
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
    navigation.exit = math::max(domain.intersect(ray).exit, 0.);
    navigation.solid_geometry.invalidate();
  }

  /// distance_to_boundary() for the exact shapes.
  KOKKOS_FORCEINLINE_FUNCTION void distance_to_surface(const Ray& ray, double distance,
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
    if (first_piece.empty()) return distance_to_surface(ray, distance, navigation, medium);
    medium.end = math::min(mesh.follow(ray, distance, navigation.cell), navigation.exit);
    const int cell = mesh.number(navigation.cell);
    const int count = first_piece[cell + 1] - first_piece[cell];
    medium.fill = pieces[first_piece[cell]].fill;
    medium.pieces = pieces.slice(first_piece[cell], count > 1 ? count : 0);
  }

  /// Applies the boundary condition where a ray leaves the domain. At a reflecting or periodic face
  /// it restarts the ray and returns true. It returns false if the particle leaks.
  QUINTET_OUT_OF_LINE bool apply_boundary_condition(Ray& ray, NavigationState& navigation) const {
    // Find the axis of the flat face through which the ray leaves. If there is none, it leaves
    // through a curved face, which is always vacuum.
    int axis = 0;
    while (axis < 3 && ray.intersect_slab(domain.bounds, axis).exit > navigation.exit) ++axis;
    if (axis == 3 || navigation.exit == unbounded) return false;
    const bool is_high = ray.inverse[axis] > 0;
    const BoundaryKind kind = boundary_conditions[axis][is_high ? 1 : 0];
    const bool reflects = kind == BoundaryKind::reflect;
    if (!reflects && kind != BoundaryKind::periodic) return false;
    ray.origin = ray.at(navigation.exit);
    // A reflected ray restarts exactly on this face, and a periodic one on the opposite face.
    ray.origin[axis] = is_high == reflects ? domain.bounds.high[axis] : domain.bounds.low[axis];
    if (reflects) ray.direction[axis] = -ray.direction[axis];
    locate_particle(ray.origin, navigation);
    return true;
  }
};

/// Throws InputError for a boundary condition other than vacuum on a side where the domain has no
/// flat face.
void check_boundary_conditions(const Model& model);

[[nodiscard]] Navigator make_navigator(const Model& model, bool on_mesh, TableArena& arena);

}  // namespace quintet::mc
