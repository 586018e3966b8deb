#include "physics/common/read/source_laws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "physics/common/read/distribution.hpp"
#include "physics/common/read/edges.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

constexpr double full_turn = 2 * std::numbers::pi;

/// A bare angle is in radians. The bounds catch most of those that were meant in degrees.
schema::Schema azimuth_schema() {
  return schema::number().at_least(-7).at_most(13);
}

schema::Schema cosine_schema() {
  return schema::number().at_least(-1).at_most(1);
}

std::vector<schema::Schema> axis_forms() {
  return {schema::choice({"x", "y", "z", "-x", "-y", "-z"}),
          schema::list(schema::number()).size(3)};
}

schema::Schema direction_schema() {
  using schema::defaulted, schema::either, schema::optional;
  std::vector<schema::Schema> forms = axis_forms();
  forms.push_back(schema::map(
      {defaulted("axis", either(axis_forms()), "z", "The direction about which neutrons leave."),
       optional("cone", schema::number().above(0).at_most(std::numbers::pi),
                "The half-angle, such as 10 deg, of a cone that is filled evenly."),
       optional("mu", distribution_schema(cosine_schema()),
                "In place of `cone`, the distribution of the cosine to the axis."),
       optional("phi", distribution_schema(azimuth_schema()),
                "The distribution of the azimuth about the axis; by default even."),
       optional("phi_zero", either(axis_forms()),
                "The direction in which `phi` is zero; by default x for the axis z, y for x, and z "
                "for y.")}));
  return either(forms);
}

/// The keys of the coordinates, whose values have the form `form(number)`.
std::vector<schema::Key> coordinate_keys(
    const std::function<schema::Schema(const schema::Schema&)>& form, const std::string& what) {
  using schema::optional;
  const schema::Schema length = schema::number(dimensions::length);
  return {optional("x", form(length), what + " x."),
          optional("y", form(length), what + " y."),
          optional("z", form(length), what + " z, or with `r` of the height along the axis."),
          optional("r", form(length.at_least(0)),
                   what + " the distance from the axis, or with `cos_theta` from the centre."),
          optional("phi", form(azimuth_schema()), what + " the azimuth about the axis."),
          optional("cos_theta", form(cosine_schema()), what + " the cosine of the polar angle.")};
}

schema::Schema position_schema() {
  using schema::either, schema::list, schema::map, schema::number, schema::optional;
  const schema::Schema point = list(number(dimensions::length)).size(3);
  const auto edges_of = [](const schema::Schema& value) { return edge_list(value); };
  return map(schema::joined(
      {coordinate_keys(distribution_schema, "The distribution of"),
       {optional("points", list(point).not_empty(), "Points, in place of distributions."),
        optional("mesh", map(coordinate_keys(edges_of, "The edges of")),
                 "Cells that are each filled evenly, in place of distributions."),
        optional("weights", list(number().at_least(0)),
                 "The relative emission of each point or cell; by default all equal. Cells are in "
                 "the order [x][y][z], [r][phi][z] or [r][cos_theta][phi]."),
        optional("center", point, "The origin of the coordinates; by default [0, 0, 0]."),
        optional("axis", either(axis_forms()), "The axis of `r` and the angles; by default z.")}}));
}

schema::Schema only_schema() {
  using schema::list, schema::number, schema::optional;
  const schema::Schema names = schema::one_or_list(schema::text()).not_empty();
  return schema::map(
      {optional("fissile", schema::boolean(), "Keeps only the sites in fissile materials."),
       optional("materials", names, "Keeps only the sites in these materials."),
       optional("cells", names, "Keeps only the sites in these cells, at any level."),
       optional("universes", names, "Keeps only the sites in these universes, at any level."),
       optional("energy", list(number().in("eV")).size(2),
                "Keeps only the sites of a `file` strictly between these energies."),
       optional("time", list(number(dimensions::time)).size(2),
                "Keeps only the sites of a `file` strictly between these times."),
       optional("rejected", schema::choice({"resample", "kill"}),
                "Whether the other sites of a `file` take the share of a rejected one (resample, "
                "the default), or that share is not emitted (kill).")});
}

Vector3 read_unit_vector(const Value& value) {
  Vector3 vector{};
  if (value.is_text()) {
    vector[value.text().back() - 'x'] = value.text().front() == '-' ? -1 : 1;
    return vector;
  }
  std::ranges::copy(value.numbers(), vector.begin());
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  if (!(length > 1e-300)) value.fail("is zero; give a direction");
  return scaled(vector, 1 / length);
}

Frame frame_about(const Vector3& axis, const Value* phi_zero = nullptr) {
  Vector3 first{};
  if (phi_zero != nullptr) {
    first = read_unit_vector(*phi_zero);
  } else {
    const auto* const largest =
        std::ranges::max_element(axis, {}, [](double part) { return std::abs(part); });
    first[(largest - axis.data() + 1) % 3] = 1;
  }
  first = difference(first, scaled(axis, dot(first, axis)));
  if (phi_zero != nullptr && norm(first) < 1e-6)
    phi_zero->fail("lies along the axis; give a direction across it");
  first = scaled(first, 1 / norm(first));
  return {first, cross(axis, first), axis};
}

DirectionLaw read_direction(const Value& value) {
  DirectionLaw law{.frame = frame_about(read_unit_vector(value.is_map() ? value["axis"] : value),
                                        value.is_map() ? value.find("phi_zero") : nullptr),
                   .mu = Distribution::fixed(1),
                   .phi = Distribution::even(0, full_turn)};
  if (!value.is_map()) return law;
  const Value* polar = at_most_one(value, {"cone", "mu"});
  if (polar == nullptr)
    value.fail("has no angles; give `cone` or `mu`, or for a beam only a vector");
  if (polar->key() == "mu") {
    law.mu = distribution(*polar, {-1, 1});
  } else if (const double least = std::cos(polar->number()); least < 1) {
    law.mu = Distribution::even(least, 1);
  }
  if (const Value* phi = value.find("phi"))
    law.phi = distribution(*phi, {-3 * full_turn, 4 * full_turn});
  return law;
}

/// Finds the coordinates that `map` uses, and returns their names.
std::array<const char*, 3> choose_coordinates(const Value& map, PositionLaw& law) {
  std::array<const char*, 3> names = axis_names;
  if (map.has("cos_theta")) {
    law.system = SourceCoordinates::spherical;
    names = {"r", "cos_theta", "phi"};
  } else if (map.has("r") || map.has("phi")) {
    law.system = SourceCoordinates::cylindrical;
    names = {"r", "phi", "z"};
  }
  if (law.system == SourceCoordinates::cartesian) return names;
  if (!map.has("r")) map.fail("has an angle but no `r`; add it");
  for (const std::string name : {"x", "y", "z"}) {
    if (map.has(name) && name != names[2])
      map[name].fail(fmt::format("cannot go with r, {} and {}; remove it", names[1], names[2]));
  }
  return names;
}

Distribution read_coordinate(const Value& map, const std::string& name, SourceCoordinates system) {
  const Value* value = map.find(name);
  if (value == nullptr)
    return name == "phi" ? Distribution::even(0, full_turn) : Distribution::fixed(0);
  if (name == "cos_theta") return distribution(*value, {-1, 1});
  if (name != "r" || !value->is_list()) return distribution(*value);
  // An interval of radii is filled evenly in area or in volume.
  return {.kind = Distribution::Kind::power_law,
          .values = rising(*value),
          .a = system == SourceCoordinates::spherical ? 2.0 : 1.0};
}

/// Reads the points or the mesh, and returns the number of points or cells.
double read_places(const Value& places, PositionLaw& law) {
  if (places.is_list()) {
    for (const Value& point : places.items())
      std::ranges::copy(point.numbers(), law.points.emplace_back().begin());
    return static_cast<double>(places.size());
  }
  double cells = 1;
  const std::array<const char*, 3> names = choose_coordinates(places, law);
  for (int i = 0; i < 3; ++i) {
    std::vector<double> edges{0, names[i] == std::string("phi") ? full_turn : 0};
    if (const Value* given = places.find(names[i])) edges = rising(*given);
    cells *= static_cast<double>(edges.size() - 1);
    law.coordinates[i] = {.kind = Distribution::Kind::histogram, .values = std::move(edges)};
  }
  if (cells > 1e8) places.fail("has more than 1e8 cells; use fewer");
  return cells;
}

PositionLaw read_position(const Value& map) {
  PositionLaw law{
      .frame = frame_about(map.has("axis") ? read_unit_vector(map["axis"]) : Vector3{0, 0, 1})};
  if (const Value* centre = map.find("center"))
    std::ranges::copy(centre->numbers(), law.centre.begin());
  const Value* weights = map.find("weights");
  if (const Value* places = at_most_one(map, {"points", "mesh"})) {
    for (const char* name : {"x", "y", "z", "r", "phi", "cos_theta"})
      static_cast<void>(at_most_one(map, {places->key(), name}));
    const auto count = static_cast<std::size_t>(read_places(*places, law));
    law.weights = weights != nullptr ? weights->numbers() : std::vector<double>(count, 1);
    if (weights != nullptr && weights->size() != count)
      weights->fail(fmt::format("has {} item(s); give {}", weights->size(), count));
    if (weights != nullptr && total_of(law.weights) == 0)
      weights->fail("are all zero; give at least one a weight");
  } else {
    if (weights != nullptr) weights->fail("needs `points` or a `mesh`; add one, or remove this");
    const std::array<const char*, 3> names = choose_coordinates(map, law);
    for (int i = 0; i < 3; ++i) law.coordinates[i] = read_coordinate(map, names[i], law.system);
  }
  if (law.system == SourceCoordinates::cartesian && map.has("axis"))
    map["axis"].fail("is the axis of `r`, which is not given; remove it");
  return law;
}

/// Replaces each site's energy by the number of its group.
void assign_groups(const Value& file, const Model& model, bool has_groups,
                   std::vector<SourceSite>& sites) {
  const GroupVector& edges = model.group_edges;
  if (edges.empty() && !has_groups && model.groups > 1)
    file.fail("its sites have energies, but no material gives `group_edges`; add them");
  for (SourceSite& site : sites) {
    const double given = site.energy;
    if (!has_groups) {
      const auto above = std::ranges::count_if(edges, [&](double edge) { return edge >= given; });
      site.energy = edges.empty() ? 0 : static_cast<double>(above - 1);
    }
    if (site.energy >= 0 && site.energy < model.groups) continue;
    file.fail(
        fmt::format("a site's {}, {:g}, is outside the groups; leave such sites out with "
                    "`only.energy`",
                    has_groups ? "group" : "energy", given));
  }
}

void read_sites(const Value& entry, const Model& model, SourceLaws& laws) {
  const Value& file = entry["file"];
  bool has_groups = false;
  laws.sites = site_file(file, has_groups);
  if (has_groups && model.groups == 0)
    file.fail("is from a multigroup run, so its sites have no energies; give another");
  const auto limits = [&](const char* key, double least) {
    const Value* given = entry.has("only") ? entry["only"].find(key) : nullptr;
    return given != nullptr ? rising(*given) : std::vector{least, unbounded};
  };
  std::vector<double> energies = limits("energy", -unbounded);
  if (!has_groups) energies[0] = std::max(energies[0], 0.0);
  const std::vector<double> times = limits("time", -unbounded);
  const auto is_rejected = [&](const SourceSite& site) {
    return site.energy <= energies[0] || site.energy >= energies[1] || site.time <= times[0] ||
           site.time >= times[1];
  };
  const std::size_t count = laws.sites.size();
  std::erase_if(laws.sites, is_rejected);
  if (std::ranges::none_of(laws.sites, [](const SourceSite& site) { return site.weight > 0; }))
    file.fail(
        "none of its sites has a weight, and an energy and a time that are kept; check `only`");
  if (model.groups > 0) assign_groups(file, model, has_groups, laws.sites);
  if (!laws.kills_rejected) return;
  SourceSite killed = laws.sites.front();
  killed.weight = 0;
  laws.sites.resize(count, killed);
}

}  // namespace

std::vector<schema::Key> source_law_keys() {
  using schema::optional;
  return {
      optional("position", position_schema(),
               "Independent distributions of x, y and z, of r, phi and z, or of r, cos_theta and "
               "phi; or points, or a mesh. A coordinate that is left out is 0, but phi goes all "
               "round. An interval of r is filled evenly in area or volume."),
      optional("direction", direction_schema(),
               "The direction of a beam, or a distribution about an axis; by default isotropic."),
      optional("birth_time", distribution_schema(schema::number(dimensions::time)),
               "In a steady run, the distribution of the time at which a neutron is born, which "
               "time bins see; by default 0."),
      optional("file", schema::file(),
               "One of OpenMC's source files or statepoints, whose sites are picked at random. "
               "Each keeps its weight, by which `rate` is multiplied."),
      optional("only", only_schema(), "Further limits on where neutrons are born.")};
}

std::shared_ptr<const SourceLaws> source_laws(const Value& entry, const Model& model) {
  const auto is_given = [&](const char* key) { return entry.has(key); };
  if (std::ranges::none_of(std::array{"position", "direction", "birth_time", "file", "only"},
                           is_given))
    return nullptr;
  static_cast<void>(at_most_one(entry, {"point", "position", "file"}));
  static_cast<void>(at_most_one(entry, {"point", "only"}));
  static_cast<void>(at_most_one(entry, {"file", "direction"}));
  static_cast<void>(at_most_one(entry, {"file", "birth_time"}));
  auto laws = std::make_shared<SourceLaws>(SourceLaws{.entry = &entry});
  if (const Value* only = entry.find("only")) {
    for (const char* key : {"energy", "time", "rejected"}) {
      if (only->has(key) && !entry.has("file"))
        (*only)[key].fail("is for the sites of a `file`; to cut a distribution, give it `between`");
    }
    laws->kills_rejected = only->has("rejected") && (*only)["rejected"].text() == "kill";
  }
  if (const Value* position = entry.find("position")) laws->position = read_position(*position);
  if (const Value* direction = entry.find("direction"))
    laws->direction = read_direction(*direction);
  if (const Value* time = entry.find("birth_time")) laws->birth_time = distribution(*time);
  if (entry.has("file")) read_sites(entry, model, *laws);
  return laws;
}

}  // namespace quintet::read
