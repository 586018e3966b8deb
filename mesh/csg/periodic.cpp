#include "mesh/csg/periodic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/csg/geometry.hpp"

namespace quintet::csg {
namespace {

using BoundaryKind = BoundaryCondition::Kind;

/// Planes whose normals differ by less than this many radians are parallel.
constexpr double parallel_angle = 1e-6;

/// Which half-spaces of a surface the cells use, in universes that have the root's coordinates.
struct Use {
  bool is_negative = false;
  bool is_positive = false;
  bool is_elsewhere = false;  ///< in a universe that is moved or repeated
};

[[noreturn]] void refuse_surface(const NamedSurface& surface, const std::string& problem) {
  throw InputError(surface.where, fmt::format("the surface '{}' {}", surface.name, problem));
}

std::vector<Use> uses_of_surfaces(const Geometry& geometry) {
  std::vector<Use> uses(geometry.shapes.size());
  for (const int universe : geometry.order) {
    for (const int cell : geometry.universes[universe].cells) {
      geometry.cells[cell].region.for_each_half_space([&](const Region& half) {
        Use& use = uses[half.surface];
        bool& side = half.is_positive ? use.is_positive : use.is_negative;
        (geometry.is_placed_once[universe] != 0 ? side : use.is_elsewhere) = true;
      });
    }
  }
  return uses;
}

bool are_parallel(const Surface& first, const Surface& second) {
  return norm(cross(first.linear, second.linear)) < parallel_angle;
}

/// Gives each periodic surface that names no partner the one that names it, or else the only one
/// that is parallel, or else the only one that is left.
void find_partners(Geometry& geometry, const std::vector<int>& periodic) {
  const auto partner_of = [&](int surface) -> int& {
    return geometry.surfaces[surface].boundary.partner;
  };
  for (const int own : periodic) {
    const int other = partner_of(own);
    if (other < 0) continue;
    if (partner_of(other) < 0) partner_of(other) = own;
    if (other != own && partner_of(other) == own &&
        geometry.surfaces[other].boundary.kind == BoundaryKind::periodic)
      continue;
    refuse_surface(geometry.surfaces[own],
                   "needs as its partner another periodic surface, which has no other partner");
  }
  for (const bool must_be_parallel : {true, false}) {
    for (const int own : periodic) {
      std::vector<int> others = periodic;
      std::erase_if(others, [&](int other) {
        return other == own || partner_of(other) >= 0 ||
               (must_be_parallel && !are_parallel(geometry.shapes[own], geometry.shapes[other]));
      });
      if (partner_of(own) >= 0 || others.size() != 1) continue;
      partner_of(own) = others[0];
      partner_of(others[0]) = own;
    }
  }
}

/// The rotation about the line in which two planes meet, which turns the direction out through the
/// first into that in through the second. `signs` turn their normals inwards.
Motion rotation_between(const Surface& first, const Surface& second, std::array<double, 2> signs) {
  const Vector3 from = scaled(first.linear, -signs[0]);
  const Vector3 to = scaled(second.linear, signs[1]);
  const Vector3 axis = cross(from, to);
  const double cosine = dot(from, to);
  Motion motion{.turns = true};
  // Rodrigues' formula, with `axis` as long as the sine.
  for (int row = 0; row < 3; ++row) {
    Vector3 unit{};
    unit[row] = 1;
    motion.rotation[row] = sum(sum(scaled(unit, cosine), cross(unit, axis)),
                               scaled(axis, axis[row] * (1 - cosine) / dot(axis, axis)));
  }
  const Vector3 line = cross(first.linear, second.linear);
  motion.translation = scaled(sum(scaled(cross(second.linear, line), -first.constant),
                                  scaled(cross(line, first.linear), -second.constant)),
                              1 / dot(line, line));
  return motion;
}

void set_periodic_motion(Geometry& geometry, int own, const std::vector<Use>& uses) {
  NamedSurface& surface = geometry.surfaces[own];
  BoundaryCondition& boundary = surface.boundary;
  if (boundary.partner < 0) refuse_surface(surface, "is periodic, but with which? Give `partner`");
  const Surface& first = geometry.shapes[own];
  const Surface& second = geometry.shapes[boundary.partner];
  if (are_parallel(first, second)) {
    const double gap = first.constant - second.constant * dot(first.linear, second.linear);
    if (std::abs(gap) < Tracer::max_sliver)
      refuse_surface(surface, "coincides with its partner; use two planes that meet at an angle");
    boundary.shift = scaled(first.linear, gap);
    return;
  }
  std::array<double, 2> signs{};
  for (const int i : {0, 1}) {
    const int each = i == 0 ? own : boundary.partner;
    if (uses[each].is_positive == uses[each].is_negative) {
      refuse_surface(geometry.surfaces[each],
                     "is periodic by a rotation, so the cells must lie on just one side of it");
    }
    signs[i] = uses[each].is_positive ? 1 : -1;
  }
  boundary.motion = rotation_between(first, second, signs);
  boundary.shift = boundary.motion.translation;
}

}  // namespace

void prepare_boundary_conditions(Geometry& geometry) {
  const std::vector<Use> uses = uses_of_surfaces(geometry);
  std::vector<int> periodic;
  for (int i = 0; i < std::ssize(uses); ++i) {
    NamedSurface& surface = geometry.surfaces[i];
    if (surface.boundary.kind == BoundaryKind::none) continue;
    if (!uses[i].is_negative && !uses[i].is_positive) {
      if (uses[i].is_elsewhere) {
        refuse_surface(surface,
                       "has a boundary condition, but lies only in universes that are moved or "
                       "repeated; let it bound a cell of the root universe");
      }
      surface.boundary = {};
    }
    if (surface.boundary.kind != BoundaryKind::periodic) continue;
    if (geometry.shapes[i].kind != Surface::Kind::plane)
      refuse_surface(surface, "is periodic, which only a plane can be");
    periodic.push_back(i);
  }
  find_partners(geometry, periodic);
  for (const int own : periodic) set_periodic_motion(geometry, own, uses);
}

}  // namespace quintet::csg
