// The schema and the reader of the deck's `cells`, which with `surfaces` and `lattices` make a
// geometry as OpenMC and MCNP have it.

#include "physics/common/read/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mesh/csg/checks.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// The matrix that takes a cell's coordinates to those of its fill.
std::array<Vector3, 3> read_rotation(const Value& list) {
  const std::vector<double> numbers = list.numbers();
  std::array<Vector3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (numbers.size() == 3) {
    // Coordinates turn against the fill. As in OpenMC, they do so about x, then y, then z.
    for (int axis = 0; axis < 3; ++axis) {
      const double angle = -numbers[axis] * std::numbers::pi / 180;
      const bool is_right = std::fmod(numbers[axis], 90) == 0;
      const double cosine = is_right ? std::round(std::cos(angle)) : std::cos(angle);
      const double sine = is_right ? std::round(std::sin(angle)) : std::sin(angle);
      const Vector3 first = rows[(axis + 1) % 3];
      const Vector3 second = rows[(axis + 2) % 3];
      rows[(axis + 1) % 3] = difference(scaled(first, cosine), scaled(second, sine));
      rows[(axis + 2) % 3] = sum(scaled(first, sine), scaled(second, cosine));
    }
    return rows;
  }
  if (numbers.size() != 9) list.fail("needs three angles, or the nine entries of a matrix");
  for (int i = 0; i < 9; ++i) rows[i / 3][i % 3] = numbers[i];
  for (int i = 0; i < 9; ++i) {
    if (std::abs(dot(rows[i / 3], rows[i % 3]) - (i / 3 == i % 3 ? 1 : 0)) > 1e-3)
      list.fail("is no rotation; the rows must be unit vectors at right angles");
  }
  return rows;
}

class CellReader {
 public:
  CellReader(const Value& deck, const Model& model, csg::Geometry& geometry)
      : geometry_(&geometry) {
    const Value none;
    const auto section = [&](const char* key) { return deck.has(key) ? &deck[key] : &none; };
    surfaces_ = surfaces(*section("surfaces"), geometry);
    for (const Material& material : model.materials) materials_.add(material.name);
    add_universe("root");
    for (const Value& entry : deck["cells"].items()) add_universe(entry["universe"].text());
    for (const Value& entry : section("lattices")->items()) {
      if (universes_.find(entry.key()) >= 0) entry.fail("a universe has this name too; rename one");
      lattices_.add(entry.key());
      geometry.lattices.push_back(lattice_of_universes(entry, universes_));
    }
    for (const Value& entry : deck["cells"].items()) add_cell(entry);
    if (geometry.universes[0].cells.empty())
      deck["cells"].fail("none is in the root universe; leave `universe` out of the outermost");
  }

 private:
  void add_universe(const std::string& name) {
    if (universes_.add(name) == std::ssize(geometry_->universes))
      geometry_->universes.push_back({name});
  }

  void add_cell(const Value& entry) {
    csg::Cell cell{.name = entry.key(),
                   .where = entry.where(),
                   .owner = universes_.at(entry["universe"].text())};
    if (const Value* region = entry.find("region")) {
      try {
        cell.region = csg::parse_region(region->text(),
                                        [&](std::string_view name) { return surfaces_.at(name); });
      } catch (const InputError& error) {
        region->fail(error.what());
      }
    }
    const Value* content = at_most_one(entry, {"material", "fill"});
    if (content == nullptr) entry.fail("has nothing in it; give a `material` or a `fill`");
    if (content->is_text()) {
      cell.lattice = lattices_.find(content->text());
      if (cell.lattice < 0) cell.universe = universes_.at(*content);
    }
    for (const Value& name : content->items()) cell.materials.push_back(materials_.at(name));
    read_motion(entry, cell);
    geometry_->universes[cell.owner].cells.push_back(static_cast<int>(geometry_->cells.size()));
    geometry_->cells.push_back(std::move(cell));
  }

  static void read_motion(const Value& entry, csg::Cell& cell) {
    for (const char* key : {"translation", "rotation"}) {
      if (entry.has(key) && !cell.materials.empty())
        entry[key].fail("moves a `fill`, but this cell holds a material; remove it");
    }
    if (const Value* translation = entry.find("translation"))
      std::ranges::copy(translation->numbers(), cell.motion.translation.begin());
    if (const Value* rotation = entry.find("rotation")) {
      cell.motion.rotation = read_rotation(*rotation);
      cell.motion.turns = cell.motion.rotation != csg::Motion().rotation;
    }
  }

  csg::Geometry* geometry_;
  Names surfaces_{"surface"};
  Names materials_{"material"};
  Names universes_{"universe"};
  Names lattices_{"lattice"};
};

/// Gives the model a region for each material cell, with that cell's bounding box. The materials of
/// its further instances go into a part that nothing holds, so that a search of all the regions
/// finds every material in use.
void add_outlines(const csg::Geometry& cells, Model& model) {
  std::vector<Region> outlines;
  std::vector<Region> of_instances;
  for (const int index : cells.material_cells) {
    const csg::Cell& cell = cells.cells[index];
    const Box& bounds = cells.cell_bounds[index];
    const Shape box = Shape::box(csg::has_volume(bounds) ? bounds : Box{{}, {}});
    outlines.push_back({box, cell.materials[0]});
    for (std::size_t i = 1; i < cell.materials.size(); ++i)
      of_instances.push_back({box, cell.materials[i]});
    model.region_names.push_back(cell.name);
    model.region_volumes.push_back(-1);
  }
  if (!of_instances.empty()) model.geometry.add_part(of_instances);
  model.geometry.add_part(outlines);
}

/// The domain is the box around the cells, which a mesh must hold. Its faces take the boundary
/// conditions of the planes that lie in them.
void add_domain(const Value& deck, const csg::Geometry& cells, Model& model) {
  Box bounds = cells.bounds;
  const Box mesh = mesh_bounds(model.grid);
  for (int axis = 0; axis < 3 && model.has_mesh; ++axis) {
    if (is_omitted(model, axis) && cells.varies_along[axis])
      deck["mesh"].fail(fmt::format("the cells vary along {0}; add {0}", axis_names[axis]));
    const double slack = 1e-3 * mesh.width(axis);
    if (mesh.low[axis] - bounds.low[axis] > slack || bounds.high[axis] - mesh.high[axis] > slack) {
      deck["mesh"].fail(fmt::format("must hold the cells, which reach from {:g} to {:g} along {}",
                                    bounds.low[axis], bounds.high[axis], axis_names[axis]));
    }
  }
  model.geometry.domain = Shape::box(bounds);
  for (std::size_t i = 0; i < cells.shapes.size(); ++i) {
    using Kind = csg::BoundaryCondition::Kind;
    const csg::BoundaryCondition& condition = cells.surfaces[i].boundary;
    const csg::Surface& shape = cells.shapes[i];
    if (condition.kind <= Kind::vacuum) continue;
    const bool is_low = shape.is_axis_plane() && shape.position() == bounds.low[shape.axis];
    const bool is_high = shape.is_axis_plane() && shape.position() == bounds.high[shape.axis];
    const bool is_periodic = condition.kind == Kind::periodic && !condition.motion.turns;
    if (is_low || is_high) {
      model.boundaries[shape.axis][is_high ? 1 : 0] = {
          .kind = is_periodic ? BoundaryKind::periodic : BoundaryKind::reflect,
          .where = cells.surfaces[i].where};
    }
    const auto is_within_mesh = [&](int axis) {
      const double face = (is_low ? mesh.low : mesh.high)[axis];
      return model.has_mesh && std::abs(face - shape.position()) > 1e-9 * mesh.width(axis);
    };
    if (!(is_low || is_high) || is_within_mesh(shape.axis) ||
        !(is_periodic || condition.kind == Kind::reflect) || condition.albedo != 1)
      model.geometry.general_boundary = static_cast<int>(i);
  }
}

}  // namespace

schema::Key cells_key() {
  using schema::list, schema::number, schema::optional, schema::text;
  const schema::Schema cell = schema::map(
      {optional("region", text(),
                "The space that the cell fills; by default all. -a and a are the sides of the "
                "surface a. A space intersects, | unites, ~ complements and parentheses group."),
       optional("material", schema::one_or_list(text()).not_empty(),
                "The material in the cell, or one for each of its instances. `void` is built in."),
       optional("fill", text(), "The universe or lattice in the cell, in place of a material."),
       schema::defaulted("universe", text(), "root",
                         "The universe that the cell belongs to. `root` is the model itself."),
       optional("translation", list(number(dimensions::length)).size(3),
                "Moves the origin of the fill to this point."),
       optional("rotation", list(number()).size(3, 9),
                "Turns the fill about its origin, as OpenMC does: by angles in degrees about x, y "
                "and z, or by the rows of the matrix that gives the fill's coordinates.")});
  return optional("cells", schema::named(cell).not_empty(),
                  "The geometry, as cells that `surfaces` bound, by name. They may not overlap or "
                  "leave gaps. They replace `regions`, `parts`, `domain` and `boundaries`.");
}

void cells(const Value& deck, Model& model) {
  for (const char* key : {"regions", "parts", "domain", "boundaries"}) {
    if (deck.has(key)) deck[key].fail("cannot go with 'cells', which replace it; keep one");
  }
  if (model.elements) deck["cells"].fail("cannot fill an unstructured mesh; use `regions`");
  const auto geometry = std::make_shared<csg::Geometry>();
  geometry->void_material = model.geometry.void_material;
  const CellReader reader(deck, model, *geometry);
  geometry->prepare();
  if (!csg::has_volume(geometry->bounds))
    deck["cells"].fail("none has any volume; check the signs");
  const csg::CellCheck check = csg::check_cells(*geometry);
  model.warnings.insert(model.warnings.end(), check.warnings.begin(), check.warnings.end());
  model.geometry.general_boundary = check.concave_vacuum;
  add_outlines(*geometry, model);
  add_domain(deck, *geometry, model);
  model.geometry.csg = geometry;
}

void refuse_general_boundary(const Model& model, const std::string& user) {
  if (model.geometry.general_boundary < 0) return;
  const csg::NamedSurface& surface = model.geometry.csg->surfaces[model.geometry.general_boundary];
  throw InputError(
      surface.where,
      fmt::format("{} cannot go with the boundary condition on the surface '{}'; the domain must "
                  "be convex, and only its outermost planes across x, y and z may reflect or be "
                  "periodic, on the faces of any mesh and with no albedo",
                  user, surface.name));
}

}  // namespace quintet::read
