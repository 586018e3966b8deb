#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Every rank holds every value.
constexpr double max_values = 1e8;
constexpr int max_lattice_bins = 5'000'000;

schema::Schema range_schema(const schema::Schema& value, const std::string& quantity) {
  using schema::choice, schema::defaulted, schema::integer, schema::map, schema::required;
  return map({required("from", value, "The lowest edge in " + quantity + "."),
              required("to", value, "The highest edge in " + quantity + "."),
              required("bins", integer().at_least(1).at_most(1e6), "The number of bins."),
              defaulted("spacing", choice({"linear", "log"}), "linear", "Of the edges.")});
}

/// A list of edges, or a range.
std::vector<double> read_edges(const Value& value) {
  if (value.is_list()) return rising(value);
  const double from = value["from"].number();
  const double to = value["to"].number();
  const int bins = value["bins"].integer();
  const bool is_log = value["spacing"].text() == "log";
  if (to <= from) value["to"].fail("must be above `from`");
  if (is_log && from == 0) value["from"].fail("must be above 0 for log spacing");
  std::vector<double> edges(bins + 1, to);
  for (int i = 0; i < bins; ++i) {
    const double share = static_cast<double>(i) / bins;
    edges[i] = is_log ? from * std::pow(to / from, share) : std::lerp(from, to, share);
  }
  return edges;
}

void read_by(const Value& by, const Model& model, Tally& tally) {
  const Geometry& geometry = model.geometry;
  if (by.text() == "material") {
    const bool uses_void =
        std::ranges::count(geometry.regions, geometry.void_material, &Region::material) > 0;
    tally.place = TallyPlace::material;
    tally.place_bins = geometry.void_material + (uses_void ? 1 : 0);
  } else if (by.text() == "region") {
    tally.place = TallyPlace::region;
    tally.place_bins = geometry.root().region_count;
  } else {
    tally.place = TallyPlace::lattice;
    tally.place_bins = geometry.root().leaf_count;
    if (tally.place_bins == 0) by.fail("no region holds a lattice; tally by material or region");
    if (tally.place_bins > max_lattice_bins) {
      by.fail(fmt::format("{} lattice cells pass the limit of {} for a tally; use a `mesh`",
                          tally.place_bins, max_lattice_bins));
    }
  }
}

void read_mesh(const Value& mesh, const Model& model, Tally& tally) {
  tally.place = TallyPlace::mesh;
  tally.mesh = grid(mesh);
  if (tally.mesh.dimensions() == 0) mesh.fail("has no axis; give x, y or z");
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_omitted(model, axis) || !tally.mesh.active[axis]) continue;
    mesh[axis_names[axis]].fail(
        "the model's mesh has no such axis; remove it here or add it there");
  }
  const std::int64_t cells = tally.mesh.all().size();
  if (static_cast<double>(cells) > max_values) {
    mesh.fail(
        fmt::format("{} cells pass the limit of {:g} for a tally; use fewer", cells, max_values));
  }
  tally.place_bins = static_cast<int>(cells);
}

void read_place(const Value& entry, const Model& model, Tally& tally) {
  const Value* place =
      at_most_one(entry, {"by", "points", "mesh", "box", "sphere", "cylinder", "half_space"});
  tally.shape = shape(entry, model);
  if (!may_reach_domain(tally.shape, model)) entry.fail("lies outside the domain; move it inside");
  if (place == nullptr) return;
  if (place->key() == "by") read_by(*place, model, tally);
  if (place->key() == "mesh") read_mesh(*place, model, tally);
  if (place->key() == "points") {
    tally.place = TallyPlace::points;
    for (const Value& point : place->items()) tally.points.push_back(point_in_domain(point, model));
    tally.place_bins = static_cast<int>(tally.points.size());
  }
}

/// The index among the falling group edges of the one that `energy` stands for. Energies beyond
/// the groups stand for the outermost edges.
int matching_edge(double energy, const GroupVector& edges, const Value& where) {
  const double inside = std::clamp(energy, edges.back(), edges.front());
  const auto distance = [&](double edge) { return std::abs(edge - inside); };
  const auto nearest = std::ranges::min_element(edges, {}, distance);
  if (distance(*nearest) > 1e-4 * inside) {
    where.fail(fmt::format("{:g} eV lies inside a group; the nearest group edge is {:g} eV", energy,
                           *nearest));
  }
  return static_cast<int>(nearest - edges.begin());
}

void read_energy(const Value* energy, const Model& model, Tally& tally) {
  std::vector<int>& bin_of = tally.energy_bin_of_group;
  bin_of.assign(model.groups, 0);
  tally.by_energy = energy != nullptr;
  if (energy == nullptr) return;
  if (energy->is_text()) {
    std::iota(bin_of.begin(), bin_of.end(), 0);
    tally.energy_bins = model.groups;
    return;
  }
  if (model.group_edges.empty()) {
    energy->fail("no material gives `group_edges`; add them, or write energy: groups");
  }
  tally.energy_edges = read_edges(*energy);
  tally.energy_bins = static_cast<int>(tally.energy_edges.size()) - 1;
  std::ranges::fill(bin_of, -1);
  for (int bin = 0; bin < tally.energy_bins; ++bin) {
    const int first = matching_edge(tally.energy_edges[bin + 1], model.group_edges, *energy);
    const int last = matching_edge(tally.energy_edges[bin], model.group_edges, *energy);
    std::fill(bin_of.begin() + first, bin_of.begin() + last, bin);
  }
}

void add_formula(const std::string& name, const Value& formula, Tally& tally) {
  if (name.find('/') != std::string::npos || name == ".") {
    formula.fail(
        "a score's name becomes that of an HDF5 group, so it cannot hold '/'; give it another, as "
        "in score: {ratio: a / b}");
  }
  for (const auto& earlier : tally.formulas) {
    if (earlier.first == name) formula.fail("is listed twice; keep one");
  }
  tally.formulas.emplace_back(name, &formula);
}

void read_scores(const Value& entry, const Model& model, Tally& tally) {
  const Value* response = entry.find("response");
  if (response != nullptr) tally.response = by_group(*response, model.groups);
  const Value* list = entry.find("score");
  if (list == nullptr) {
    tally.scores = {response != nullptr ? Score::response : Score::flux};
    return;
  }
  for (const Value& name : list->items()) {
    if (!name.is_text()) {
      add_formula(list->is_map() ? name.key() : name.spelling(), name, tally);
      continue;
    }
    const auto score = static_cast<Score>(index_of(name, score_names(), "score"));
    if (std::ranges::count(tally.scores, score) > 0) name.fail("is listed twice; keep one");
    tally.scores.push_back(score);
    for (const Material& material : model.materials) {
      if (score != Score::fission || !material.is_fissile() || total_of(material.fission) > 0)
        continue;
      name.fail(fmt::format("the material '{}' has no `fission`; add it, or score nu_fission",
                            material.name));
    }
  }
  if ((std::ranges::count(tally.scores, Score::response) > 0) != (response != nullptr)) {
    entry.fail("the score `response` and the key `response` go together; give both or neither");
  }
}

Tally read_tally(const Value& entry, const Model& model) {
  if (entry.key().find('/') != std::string::npos || entry.key() == ".") {
    entry.fail(
        "the name becomes that of an HDF5 group, so it cannot hold '/' or be '.'; rename it");
  }
  Tally tally{.name = entry.key(), .where = entry.where(), .average = entry["average"].boolean()};
  read_place(entry, model, tally);
  read_energy(entry.find("energy"), model, tally);
  if (const Value* edges = entry.find("time")) tally.time_edges = read_edges(*edges);
  read_scores(entry, model, tally);
  const double values = 1.0 * tally.place_bins * tally.energy_bins * tally.time_bins();
  if (values > max_values) {
    entry.fail(fmt::format("{:g} bins pass the limit of {:g}; use fewer", values, max_values));
  }
  return tally;
}

}  // namespace

schema::Key tallies_key() {
  using schema::list, schema::map, schema::named, schema::number, schema::one_or_list;
  using schema::optional;
  using schema::Schema, schema::boolean, schema::choice, schema::defaulted, schema::either;
  const auto edges = [](const Schema& value) { return list(value).size(2, Schema{}.max_size); };
  const Schema energy = number().in("eV").at_least(0);
  const Schema instant = number(dimensions::time).at_least(0);
  const Schema tally = map(with_shape_keys(
      {optional("score",
                either({one_or_list(either({choice(score_names()), schema::formula()})).not_empty(),
                        named(schema::formula()).not_empty()}),
                "What to measure. For neutrons, by default the response if there is one, else the "
                "flux. For a gas, formulas in its fields, which a map gives names."),
       optional("response", one_or_list(number()), "Factors on the flux, by group."),
       optional("energy",
                either({choice({"groups"}), edges(energy), range_schema(energy, "energy")}),
                "A bin for each group, or edges that are among those of the groups."),
       optional("time", either({edges(instant), range_schema(instant, "time")}),
                "The edges of time bins."),
       defaulted("average", boolean(), "false", "Divide by the volume of each bin."),
       optional("by", choice({"material", "region", "lattice"}),
                "A bin for each material, each region or each innermost lattice cell."),
       optional("points", list(point_schema()).not_empty(), "A bin for each point."),
       optional("mesh", map(axis_keys()), "A bin for each cell of this mesh.")}));
  return optional("tallies", named(tally),
                  "What to measure, by name. Each has one place; by default the whole domain.");
}

void tallies(const Value& deck, Model& model) {
  if (const Value* section = deck.find("tallies")) {
    for (const Value& entry : section->items()) model.tallies.push_back(read_tally(entry, model));
  }
}

}  // namespace quintet::read
