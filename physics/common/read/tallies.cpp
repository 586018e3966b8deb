// The schema and the reader of the deck's `tallies`: each tally's bins in space, energy and time,
// and its scores. A response is a function of energy that multiplies the flux, such as a
// flux-to-dose factor. A tally's `place` is the kind of its spatial bins.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/read/edges.hpp"
#include "physics/common/read/group_edge.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Every rank holds all the values of a tally, so their number is limited.
constexpr double max_tally_values = 1e8;
constexpr int max_lattice_bins = 5'000'000;

/// Reads the key `by`, which makes a bin for each material, region or innermost lattice cell.
void read_by(const Value& by, const Model& model, Tally& tally) {
  const Geometry& geometry = model.geometry;
  if (by.text() == "material") {
    const bool uses_void =
        std::ranges::count(geometry.regions, geometry.void_material, &Region::material) > 0;
    tally.place = TallyPlace::material;
    // The void is the last material, so its index is the number of the others.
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

void read_tally_mesh(const Value& mesh, const Model& model, Tally& tally) {
  tally.place = TallyPlace::mesh;
  check_coordinates(mesh, model);
  tally.mesh = grid(mesh);
  if (tally.mesh.dimensions() == 0) mesh.fail("has no axis; give x, y or z");
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_omitted(model, axis) || !tally.mesh.active[axis]) continue;
    mesh[axis_names[axis]].fail(
        "the model's mesh has no such axis; remove it here or add it there");
  }
  const std::int64_t cells = tally.mesh.all().size();
  if (static_cast<double>(cells) > max_tally_values) {
    mesh.fail(fmt::format("{} cells pass the limit of {:g} for a tally; use fewer", cells,
                          max_tally_values));
  }
  tally.place_bins = static_cast<int>(cells);
}

void read_spatial_bins(const Value& entry, const Model& model, Tally& tally) {
  const Value* place =
      at_most_one(entry, {"by", "points", "mesh", "box", "sphere", "cylinder", "half_space"});
  tally.shape = shape(entry, model);
  tally.volume = volume_of(entry, model);
  if (entry.has("points") && tally.volume >= 0)
    entry["volume"].fail("cannot go with 'points'; keep one");
  if (!may_reach_domain(tally.shape, model)) entry.fail("lies outside the domain; move it inside");
  if (place == nullptr) return;
  if (place->key() == "by") read_by(*place, model, tally);
  if (place->key() == "mesh") read_tally_mesh(*place, model, tally);
  if (place->key() == "points") {
    tally.place = TallyPlace::points;
    for (const Value& point : place->items()) tally.points.push_back(point_in_domain(point, model));
    tally.place_bins = static_cast<int>(tally.points.size());
  }
}

/// `energy` is null for a single bin, the word `groups` for a bin per group, or the bins' edges.
void read_energy_bins(const Value* energy, const Model& model, Tally& tally) {
  std::vector<int>& bin_of = tally.energy_bin_of_group;
  bin_of.assign(model.groups, 0);
  tally.by_energy = energy != nullptr;
  if (energy == nullptr) return;
  // The package itself defines the groups of thermal photons.
  if (model.has_thermal_photons && energy->is_text()) return;
  if (model.has_continuous_energy() || model.has_thermal_photons) {
    if (energy->is_text()) energy->fail("the materials have no groups; give the edges of the bins");
    tally.energy_edges = edges(*energy);
    tally.energy_bins = static_cast<int>(tally.energy_edges.size()) - 1;
    return;
  }
  if (energy->is_text()) {
    std::iota(bin_of.begin(), bin_of.end(), 0);
    tally.energy_bins = model.groups;
    return;
  }
  if (model.group_edges.empty()) {
    energy->fail("no material gives `group_edges`; add them, or write energy: groups");
  }
  tally.energy_edges = edges(*energy);
  tally.energy_bins = static_cast<int>(tally.energy_edges.size()) - 1;
  std::ranges::fill(bin_of, -1);
  for (int bin = 0; bin < tally.energy_bins; ++bin) {
    // Group edges descend and bin edges ascend, so a bin's upper edge gives its first group.
    const int first = matching_edge(tally.energy_edges[bin + 1], model.group_edges, "eV", *energy);
    const int last = matching_edge(tally.energy_edges[bin], model.group_edges, "eV", *energy);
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

ResponseCurve read_response_curve(const Value& table) {
  using Interpolation = ResponseCurve::Interpolation;
  ResponseCurve curve{rising(table["energies"]), table["values"].numbers(),
                      table["interpolation"].choice<Interpolation>({"log", "linear", "histogram"})};
  const bool is_histogram = curve.interpolation == Interpolation::histogram;
  const std::size_t needed = curve.energies.size() - (is_histogram ? 1 : 0);
  if (curve.values.size() != needed) {
    table["values"].fail(
        fmt::format("has {} item(s), but these energies need {}", curve.values.size(), needed));
  }
  // A curve has a value at every energy, so a histogram repeats its last.
  if (is_histogram) curve.values.push_back(curve.values.back());
  if (curve.interpolation == Interpolation::log &&
      (curve.energies.front() <= 0 || std::ranges::min(curve.values) <= 0)) {
    table.fail("logarithms need energies and values above 0; add interpolation: linear");
  }
  return curve;
}

void read_response(const Value& response, const Model& model, Tally& tally) {
  if (!model.has_continuous_energy()) {
    if (response.is_map()) response.fail("the materials are multigroup; give a factor by group");
    tally.response = by_group(response, model.groups);
  } else if (response.is_map()) {
    tally.response_curve = read_response_curve(response);
  } else if (response.size() == 1) {
    // A constant, as a flat table whose end values hold beyond it.
    tally.response_curve = {{0, 1}, std::vector(2, response.at(0).number())};
  } else {
    response.fail("the materials have no groups; write {energies: [...], values: [...]}");
  }
}

/// Reads a list of ENDF reaction (MT) numbers.
void read_reactions(const Value& list, const Model& model, Tally& tally) {
  if (!model.has_continuous_energy())
    list.fail("needs materials that list `nuclides`; use `score`");
  for (const Value& number : list.items()) {
    if (std::ranges::count(tally.reactions, number.integer()) > 0) {
      number.fail("is listed twice; keep one");
    }
    tally.reactions.push_back(number.integer());
  }
}

void read_scores(const Value& entry, const Model& model, Tally& tally) {
  const Value* response = entry.find("response");
  if (response != nullptr) read_response(*response, model, tally);
  if (const Value* unit = entry.find("response_unit")) {
    if (response == nullptr) unit->fail("there is no `response`; add one or remove this");
    tally.response_unit = unit->text();
  }
  if (const Value* reactions = entry.find("reactions")) read_reactions(*reactions, model, tally);
  const Value* list = entry.find("score");
  if (list == nullptr) {
    if (response != nullptr) tally.scores = {Score::response};
    if (model.has_thermal_photons) entry.fail("has no `score`; add one, such as temperature");
    if (response == nullptr && tally.reactions.empty()) tally.scores = {Score::flux};
    return;
  }
  for (const Value& name : list->items()) {
    // Anything but one of the schema's words is a formula in the package's fields.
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
  read_spatial_bins(entry, model, tally);
  read_energy_bins(entry.find("energy"), model, tally);
  if (const Value* times = entry.find("time")) tally.time_edges = edges(*times);
  read_scores(entry, model, tally);
  const double values = 1.0 * tally.place_bins * tally.energy_bins * tally.time_bins();
  if (values > max_tally_values) {
    entry.fail(
        fmt::format("{:g} bins pass the limit of {:g}; use fewer", values, max_tally_values));
  }
  return tally;
}

}  // namespace

schema::Key formula_score_key(const std::vector<std::string>& words,
                              const std::string& description) {
  using schema::either, schema::formula;
  const schema::Schema item =
      words.empty() ? formula() : either({schema::choice(words), formula()});
  return schema::optional(
      "score",
      either({schema::one_or_list(item).not_empty(), schema::named(formula()).not_empty()}),
      description);
}

std::vector<schema::Key> particle_bin_keys(Coordinates coordinates) {
  using schema::choice, schema::either, schema::map, schema::optional;
  const schema::Schema energy = schema::number().in("eV").at_least(0);
  return {
      optional("by", choice({"material", "region", "lattice"}),
               "Makes a bin for each material, each region or each innermost lattice cell."),
      optional("mesh", map(axis_keys(coordinates)),
               "Makes a bin for each cell of this mesh, which need not match the model's mesh."),
      optional("energy",
               either({choice({"groups"}), edge_list(energy), edge_range(energy, "energy")}),
               "The energy bins: `groups` for one bin per group, a list of edges, or a range. "
               "With multigroup data, each edge must be a group edge.")};
}

std::vector<schema::Key> neutron_score_keys() {
  using schema::choice, schema::defaulted, schema::either, schema::list, schema::map;
  using schema::number, schema::one_or_list, schema::optional;
  const schema::Schema energy = number().in("eV").at_least(0);
  const schema::Schema curve =
      map({schema::required("energies", list(energy).size(2, 1'000'000),
                            "The energies of the table, in ascending order."),
           schema::required(
               "values", list(number()),
               "The response at each energy or, for a histogram, in each interval between them."),
           defaulted("interpolation", choice({"log", "linear", "histogram"}), "log",
                     "How the table is interpolated; `log` is log-log interpolation. Beyond the "
                     "table, its end values hold.")});
  return {
      optional("score", one_or_list(choice(score_names())).not_empty(),
               "The quantities to tally; by default `response` if that key is given, else `flux`. "
               "Only Monte Carlo scores `leakage`."),
      optional("response", either({one_or_list(number()), curve}),
               "A response function that multiplies the flux, such as flux-to-dose factors: one "
               "value for each group or, with continuous energy, a table."),
      optional("response_unit", schema::text(),
               "The unit of `response`, such as pSv*cm2, for labelling the result.")};
}

schema::Key tallies_key(const std::vector<schema::Key>& own) {
  using schema::boolean, schema::defaulted, schema::either, schema::list, schema::optional;
  const schema::Schema instant = schema::number(dimensions::time).at_least(0);
  const std::vector<schema::Key> common{
      optional("time", either({edge_list(instant), edge_range(instant, "time")}),
               "The time bins, as a list of edges or a range."),
      defaulted("average", boolean(), "false",
                "Whether to divide by the volume of each bin, giving a mean instead of a volume "
                "integral."),
      optional("points", list(point_schema()).not_empty(),
               "Makes a bin for each of these points.")};
  return schema::changeable(optional(
      "tallies", schema::named(schema::map(with_shape_keys(schema::joined({own, common})))),
      "The quantities to accumulate during the run, by name. One key at most gives a "
      "tally its spatial bins; by default it has one bin, the whole domain."));
}

void tallies(const Value& deck, Model& model) {
  if (const Value* section = deck.find("tallies")) {
    for (const Value& entry : section->items()) model.tallies.push_back(read_tally(entry, model));
  }
}

}  // namespace quintet::read
