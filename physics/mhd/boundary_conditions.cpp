#include "physics/mhd/boundary_conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/grid_axes.hpp"
#include "physics/common/read/values.hpp"
#include "physics/mhd/initial_column.hpp"

// Chooses how the ghost cells beyond each face of the domain are filled. Faces are numbered 2 *
// axis + side. A set of variables is a mask with bit v for variable v; psi is the potential of
// divergence cleaning.
namespace quintet::mhd {
namespace {

constexpr std::uint32_t bit(int v) {
  return 1U << static_cast<unsigned>(v);
}

Vector3 cell_widths(const StructuredGrid& grid) {
  return {grid.width(0, 0), grid.width(1, 0), grid.width(2, 0)};
}

/// A sample of points on a face, at most 64 evenly spaced along each of its axes.
std::vector<Vector3> points_on_face(const StructuredGrid& grid, int face) {
  const int normal = face / 2;
  IndexBox samples;
  for (int axis = 0; axis < 3; ++axis)
    samples.end[axis] = axis == normal ? 1 : std::min(grid.cells(axis), 64);
  std::vector<Vector3> points(samples.size());
  for (std::int64_t i = 0; i < samples.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t cell = std::int64_t{samples.cell(i)[axis]} * grid.cells(axis);
      points[i][axis] = grid.centre(axis, static_cast<int>(cell / samples.end[axis]));
    }
    points[i][normal] = face % 2 == 0 ? grid.edges[normal].front() : grid.edges[normal].back();
  }
  return points;
}

/// Whether the initial gas at a face is an atmosphere: one whose total pressure, between the last
/// two cells, bears more than half of its weight.
bool bears_its_weight(const StructuredGrid& grid, const Options& options, int face) {
  const Vector3 width = cell_widths(grid);
  const InitialColumns columns(options);
  double weight = 0;
  double borne = 0;
  for (Vector3 at : points_on_face(grid, face)) {
    at[face / 2] += (face % 2 == 0 ? 0.5 : -0.5) * width[face / 2];
    const Support own = columns.support(face, {.x = at[0], .y = at[1], .z = at[2]}, width);
    if (own.weight == 0) continue;
    weight += std::abs(own.weight);
    // A jump between the two cells counts as no more than their weight.
    borne += std::abs(own.weight) * std::clamp((own.gas + own.field) / own.weight, 0.0, 1.0);
  }
  return borne > 0.5 * weight;
}

/// Classifies a wall as "tangential", "normal" or "tied" (line-tied), by the direction of the
/// initial field at a sample of points on it.
std::string infer_wall_type(const StructuredGrid& grid, const GasExpressions& initial, int face) {
  const int normal = face / 2;
  const Vector3 width = cell_widths(grid);
  const std::array components{initial.field(0), initial.field(1), initial.field(2)};
  double through = 0;
  double along = 0;
  for (const Vector3& at : points_on_face(grid, face)) {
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

std::string name_of_face(int face) {
  return axis_name(face / 2) + (face % 2 == 0 ? "_low" : "_high");
}

const deck::Value* find_face_key(const Boundary& boundary, const char* key) {
  return boundary.entry != nullptr ? boundary.entry->find(key) : nullptr;
}

/// Reads which conditions a face has, and where.
FaceCondition read_face_kinds(const Boundary& boundary, const Model& model) {
  FaceCondition condition;
  if (boundary.kind == BoundaryKind::reflect) condition.kind = FaceKind::wall;
  if (boundary.kind == BoundaryKind::incoming) condition.kind = FaceKind::inflow;
  condition.elsewhere = condition.kind;
  const deck::Value* where = find_face_key(boundary, "where");
  const deck::Value* elsewhere = find_face_key(boundary, "elsewhere");
  if (where == nullptr && elsewhere == nullptr) return condition;
  if (where == nullptr) elsewhere->fail("needs `where`, the part of the face that has its type");
  if (elsewhere == nullptr) where->fail("needs `elsewhere: reflect` or `elsewhere: outflow`");
  condition.where = read::field(*where, model);
  if (condition.where->depends_on(Variable::t)) where->fail("cannot depend on t");
  condition.elsewhere = elsewhere->text() == "reflect" ? FaceKind::wall : FaceKind::outflow;
  if (condition.elsewhere == condition.kind) elsewhere->fail("must differ from the face's type");
  return condition;
}

/// Each key of a face belongs to one of its conditions.
void check_face_keys(const Boundary& boundary, const FaceCondition& condition) {
  if (boundary.entry == nullptr) return;
  for (const deck::Value& item : boundary.entry->items()) {
    const std::string& key = item.key();
    if (key == "type") continue;
    const auto require = [&](FaceKind kind, const std::string& type) {
      if (boundary.kind == BoundaryKind::periodic || !condition.has(kind))
        item.fail("belongs to a face of type " + type);
    };
    if (key == "where" || key == "elsewhere") {
      require(condition.kind, "inflow, outflow or reflect");
    } else if (key == "magnetic") {
      require(FaceKind::wall, "reflect");
    } else if (key == "hydrostatic" || key == "backflow") {
      require(FaceKind::outflow, "outflow");
    } else {
      require(FaceKind::inflow, "incoming, or inflow");
    }
  }
}

void choose_wall(const Boundary& boundary, const Model& model, int face, Options& options) {
  std::uint32_t& negated = options.faces[face].negated;
  negated = bit(variable::momentum + face / 2);
  if (!options.gas.magnetic) return;
  const deck::Value* asked = find_face_key(boundary, "magnetic");
  const std::string wall =
      asked != nullptr ? asked->text() : infer_wall_type(model.grid, options.initial, face);
  negated = negated_variables(wall, face / 2);
  if (asked != nullptr || wall == "tangential") return;
  options.notes.push_back(fmt::format("the field crosses the wall {}, so it has magnetic: {}",
                                      name_of_face(face), wall));
}

void choose_outflow(const Boundary& boundary, const Model& model, int face, Options& options) {
  FaceCondition& condition = options.faces[face];
  if (const deck::Value* backflow = find_face_key(boundary, "backflow"))
    condition.forbids_inflow = !backflow->boolean();
  if (options.gravity.empty()) return;
  const deck::Value* asked = find_face_key(boundary, "hydrostatic");
  condition.is_outflow_hydrostatic =
      asked != nullptr ? asked->boolean() : bears_its_weight(model.grid, options, face);
  if (asked != nullptr || !condition.is_outflow_hydrostatic) return;
  options.notes.push_back(
      fmt::format("the gas at {} starts as an atmosphere, so that face has hydrostatic: true",
                  name_of_face(face)));
}

bool has_gravity_along(const Options& options, int axis) {
  if (options.gravity.empty()) return false;
  if (options.gravity.size() == 1)
    return options.gravity[0].depends_on(static_cast<Variable>(axis));
  return !options.gravity[axis].is_constant() || options.gravity[axis]() != 0;
}

}  // namespace

void choose_boundary_rules(const Model& model, Options& options) {
  for (int face = 0; face < faces_per_block; ++face) {
    const Boundary& boundary = model.boundaries[face / 2][face % 2];
    FaceCondition& condition = options.faces[face];
    condition = read_face_kinds(boundary, model);
    check_face_keys(boundary, condition);
    if (boundary.kind == BoundaryKind::periodic) continue;
    if (condition.has(FaceKind::wall)) choose_wall(boundary, model, face, options);
    if (condition.has(FaceKind::outflow)) choose_outflow(boundary, model, face, options);
    condition.needs_own_ghosts =
        condition.where || condition.forbids_inflow || condition.is_outflow_hydrostatic ||
        (condition.kind == FaceKind::wall && has_gravity_along(options, face / 2));
    BoundaryRule& rule = options.boundary_rules[face];
    if (condition.kind == FaceKind::inflow) rule.kind = BoundaryRule::Kind::prescribed;
    if (condition.kind == FaceKind::wall)
      rule = {BoundaryRule::Kind::reflecting, condition.negated};
  }
}

}  // namespace quintet::mhd
