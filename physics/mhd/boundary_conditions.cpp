#include "physics/mhd/boundary_conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/grid_axes.hpp"

// Chooses how the ghost cells beyond each face of the domain are filled. Faces are numbered 2 *
// axis + side. A set of variables is a mask with bit v for variable v; psi is the potential of
// divergence cleaning.
namespace quintet::mhd {
namespace {

constexpr std::uint32_t bit(int v) {
  return 1U << static_cast<unsigned>(v);
}

/// Classifies a wall as "tangential", "normal" or "tied" (line-tied), by the direction of the
/// initial field at a sample of points on it.
std::string infer_wall_type(const StructuredGrid& grid, const GasExpressions& initial, int face) {
  const int normal = face / 2;
  IndexBox samples;
  Vector3 width{};
  for (int axis = 0; axis < 3; ++axis) {
    // At most 64 evenly spaced cells along each axis of the wall.
    samples.end[axis] = axis == normal ? 1 : std::min(grid.cells(axis), 64);
    width[axis] = grid.width(axis, 0);
  }
  const std::array components{initial.field(0), initial.field(1), initial.field(2)};
  double through = 0;
  double along = 0;
  for (std::int64_t i = 0; i < samples.size(); ++i) {
    Vector3 at{};
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t cell = std::int64_t{samples.cell(i)[axis]} * grid.cells(axis);
      at[axis] = grid.centre(axis, static_cast<int>(cell / samples.end[axis]));
    }
    at[normal] = face % 2 == 0 ? grid.edges[normal].front() : grid.edges[normal].back();
    const FieldPoint point{.x = at[0], .y = at[1], .z = at[2], .inputs = width.data()};
    const Vector3 field{components[0](point), components[1](point), components[2](point)};
    through = std::max(through, std::abs(field[normal]));
    along = std::max(along, std::hypot(field[(normal + 1) % 3], field[(normal + 2) % 3]));
  }
  constexpr double negligible = 1e-6;
  if (through <= negligible * along) return "tangential";
  return along <= negligible * through ? "normal" : "tied";
}

/// The variables that change sign on reflection in a wall. None of the three kinds of wall lets
/// mass or energy through.
std::uint32_t negated_variables(const std::string& wall, int axis) {
  constexpr std::uint32_t three_components = 0b111;  // times the bit of a vector's x component
  const std::uint32_t velocity = bit(variable::momentum + axis);
  const std::uint32_t normal_field = bit(variable::field + axis);
  if (wall == "tangential") return velocity | normal_field;
  if (wall == "tied") return three_components * bit(variable::momentum) | bit(variable::psi);
  return velocity | (three_components * bit(variable::field) ^ normal_field) | bit(variable::psi);
}

}  // namespace

void choose_boundary_rules(const Model& model, Options& options) {
  for (int face = 0; face < faces_per_block; ++face) {
    const int axis = face / 2;
    const Boundary& boundary = model.boundaries[axis][face % 2];
    BoundaryRule& rule = options.boundary_rules[face];
    if (boundary.kind == BoundaryKind::incoming) rule.kind = BoundaryRule::Kind::prescribed;
    if (boundary.kind != BoundaryKind::reflect) continue;
    rule = {BoundaryRule::Kind::reflecting, bit(variable::momentum + axis)};
    if (!options.gas.magnetic) continue;
    const deck::Value* asked = boundary.entry->find("magnetic");
    const std::string wall =
        asked != nullptr ? asked->text() : infer_wall_type(model.grid, options.initial, face);
    rule.negated = negated_variables(wall, axis);
    if (asked != nullptr || wall == "tangential") continue;
    options.notes.push_back(fmt::format("the field crosses the wall {}_{}, so it has magnetic: {}",
                                        axis_name(axis), face % 2 == 0 ? "low" : "high", wall));
  }
}

}  // namespace quintet::mhd
