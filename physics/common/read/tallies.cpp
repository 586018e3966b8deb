// The schema and the reader of the deck's `tallies`: each tally's bins in space, energy and time,
// and its scores. A response is a function of energy that multiplies the flux, such as a
// flux-to-dose factor. A tally's `place` is the kind of its spatial bins.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "physics/common/dose.hpp"
#include "physics/common/reaction_names.hpp"
#include "physics/common/read/edges.hpp"
#include "physics/common/read/group_edge.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/tally_filters.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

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
    if (geometry.csg) by.fail("`lattice` is for `regions`; with `cells`, tally their `instances`");
    tally.place = TallyPlace::lattice;
    tally.place_bins = geometry.root().leaf_count;
    if (tally.place_bins == 0) by.fail("no region holds a lattice; tally by material or region");
    if (tally.place_bins > max_lattice_bins) {
      by.fail(fmt::format("{} lattice cells pass the limit of {} for a tally; use a `mesh`",
                          tally.place_bins, max_lattice_bins));
    }
  }
}

/// A tally that `is_filtered` may have several places, and leaves all but `by` to tally_filters().
void read_spatial_bins(const Value& entry, const Model& model, bool is_filtered, Tally& tally) {
  const Value* place =
      is_filtered
          ? entry.find("by")
          : at_most_one(entry, {"by", "points", "mesh", "box", "sphere", "cylinder", "half_space"});
  tally.shape = shape(entry, model);
  tally.volume = volume_of(entry, model);
  if (entry.has("points") && tally.volume >= 0)
    entry["volume"].fail("cannot go with 'points'; keep one");
  if (!may_reach_domain(tally.shape, model)) entry.fail("lies outside the domain; move it inside");
  if (place == nullptr) return;
  if (place->key() == "by") read_by(*place, model, tally);
  if (place->key() == "mesh") tally_mesh(*place, model, tally);
  if (place->key() == "points") {
    tally.place = TallyPlace::points;
    for (const Value& point : place->items()) tally.points.push_back(point_in_domain(point, model));
    tally.place_bins = static_cast<int>(tally.points.size());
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

void read_response(const Value& response, const Model& model, Tally& tally) {
  if (!model.has_continuous_energy()) {
    if (response.is_map()) response.fail("the materials are multigroup; give a factor by group");
    tally.response = by_group(response, model.groups);
  } else if (response.is_map()) {
    tally.response_curve = response_curve(response);
  } else if (response.size() == 1) {
    // A constant, as a flat table whose end values hold beyond it.
    tally.response_curve = {{0, 1}, std::vector(2, response.at(0).number())};
  } else {
    response.fail("the materials have no groups; write {energies: [...], values: [...]}");
  }
}

void add_reaction(const Value& item, const ReactionName& reaction, Tally& tally) {
  if (std::ranges::count(tally.reaction_names, reaction.name) > 0)
    item.fail("is listed twice; keep one");
  tally.reactions.push_back(reaction.mt);
  tally.reaction_names.push_back(reaction.name);
}

/// Reads a list of ENDF reaction (MT) numbers.
void read_reactions(const Value& list, const Model& model, Tally& tally) {
  if (!model.has_continuous_energy())
    list.fail("needs materials that list `nuclides`; use `score`");
  for (const Value& number : list.items()) {
    add_reaction(number, {fmt::format("mt{}", number.integer()), number.integer()}, tally);
  }
}

/// Refuses a score that multigroup materials have no data for.
void check_group_score(const Value& name, Score score, const Model& model) {
  if (score == Score::fission_q_prompt || score == Score::fission_q_recoverable)
    name.fail("needs materials that list `nuclides`; with groups, score kappa_fission");
  for (const Material& material : model.materials) {
    const auto refuse = [&](const char* key, const char* otherwise) {
      name.fail(fmt::format("the material '{}' has no `{}`; add it, or {}", material.name, key,
                            otherwise));
    };
    if (score == Score::inverse_velocity && material.inverse_speed.empty())
      refuse("speed", "remove this score");
    if (!material.is_fissile()) continue;
    if (score == Score::fission && total_of(material.fission) <= 0)
      refuse("fission", "score nu_fission");
    if (score == Score::kappa_fission && material.kappa_fission.empty())
      refuse("energy_per_fission", "remove this score");
  }
}

/// Reads one of the schema's words.
void add_score(const Value& name, const Value& entry, const Model& model, Tally& tally) {
  const auto reaction = std::ranges::find(reaction_names(), name.text(), &ReactionName::name);
  const bool is_dose = name.text() == "dose";
  if ((is_dose || reaction != reaction_names().end()) && !model.has_continuous_energy())
    name.fail(
        "needs materials that list `nuclides`; with groups, give its factors as a `response`");
  if (reaction != reaction_names().end()) return add_reaction(name, *reaction, tally);
  if (is_dose) {
    if (entry.has("response")) name.fail("is a response itself; put it in a tally of its own");
    tally.response_curve = neutron_dose_curve();
    tally.response_name = "dose";
    tally.response_unit = "pSv*cm2";
  }
  const Score score =
      is_dose ? Score::response : static_cast<Score>(index_of(name, score_names(), "score"));
  if (std::ranges::count(tally.scores, score) > 0) name.fail("is listed twice; keep one");
  tally.scores.push_back(score);
  if (model.groups > 0) check_group_score(name, score, model);
}

void read_scores(const Value& entry, const Model& model, Tally& tally) {
  const Value* response = entry.find("response");
  if (response != nullptr) read_response(*response, model, tally);
  if (const Value* unit = entry.find("response_unit")) {
    if (response == nullptr) unit->fail("there is no `response`; add one or remove this");
    tally.response_unit = unit->text();
  }
  const Value* list = entry.find("score");
  if (list == nullptr) {
    if (response != nullptr) tally.scores = {Score::response};
    if (model.has_thermal_photons) entry.fail("has no `score`; add one, such as temperature");
    if (response == nullptr && !entry.has("reactions")) tally.scores = {Score::flux};
    return;
  }
  for (const Value& name : list->items()) {
    // Anything but one of the schema's words is a formula in the package's fields.
    if (!name.is_text()) {
      add_formula(list->is_map() ? name.key() : name.spelling(), name, tally);
      continue;
    }
    add_score(name, entry, model, tally);
  }
  const bool has_curve = response != nullptr || tally.response_name == "dose";
  if ((std::ranges::count(tally.scores, Score::response) > 0) != has_curve) {
    entry.fail("the score `response` and the key `response` go together; give both or neither");
  }
}

Tally read_tally(const Value& entry, bool has_filters, const Model& model) {
  if (entry.key().find('/') != std::string::npos || entry.key() == ".") {
    entry.fail(
        "the name becomes that of an HDF5 group, so it cannot hold '/' or be '.'; rename it");
  }
  Tally tally{.name = entry.key(), .where = entry.where(), .average = entry["average"].boolean()};
  const bool is_filtered = has_filters && needs_filters(entry);
  read_spatial_bins(entry, model, is_filtered, tally);
  energy_bins(entry.find("energy"), model, tally);
  if (const Value* times = entry.find("time")) tally.time_edges = edges(*times);
  read_scores(entry, model, tally);
  if (const Value* reactions = entry.find("reactions")) read_reactions(*reactions, model, tally);
  if (is_filtered) tally_filters(entry, model, tally);
  const double values = 1.0 * tally.place_bins * tally.energy_bins * tally.time_bins();
  if (values > max_tally_values) {
    entry.fail(
        fmt::format("{:g} bins pass the limit of {:g}; use fewer", values, max_tally_values));
  }
  return tally;
}

}  // namespace

void tally_mesh(const Value& mesh, const Model& model, Tally& tally) {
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

void energy_bins(const Value* energy, const Model& model, Tally& tally) {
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

schema::Schema energy_bins_schema() {
  const schema::Schema energy = schema::number().in("eV").at_least(0);
  return schema::either(
      {schema::choice({"groups"}), edge_list(energy), edge_range(energy, "energy")});
}

ResponseCurve response_curve(const Value& table) {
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

schema::Schema response_curve_schema(const std::string& beyond) {
  using schema::choice, schema::defaulted, schema::list, schema::map, schema::number;
  const schema::Schema energy = number().in("eV").at_least(0);
  return map({schema::required("energies", list(energy).size(2, 1'000'000),
                               "The energies of the table, in ascending order."),
              schema::required(
                  "values", list(number()),
                  "The value at each energy or, for a histogram, in each interval between them."),
              defaulted("interpolation", choice({"log", "linear", "histogram"}), "log",
                        "How the table is interpolated; `log` is log-log interpolation. Beyond the "
                        "table, " +
                            beyond + ".")});
}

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
  using schema::choice, schema::map, schema::optional;
  return {
      optional("by", choice({"material", "region", "lattice"}),
               "Makes a bin for each material, each region or each innermost lattice cell."),
      optional("mesh", map(axis_keys(coordinates)),
               "Makes a bin for each cell of this mesh, which need not match the model's mesh."),
      optional("energy", energy_bins_schema(),
               "The energy bins: `groups` for one bin per group, a list of edges, or a range. "
               "With multigroup data, each edge must be a group edge.")};
}

std::vector<schema::Key> neutron_score_keys() {
  using schema::choice, schema::either, schema::number, schema::one_or_list, schema::optional;
  const schema::Schema curve = response_curve_schema("its end values hold");
  std::vector<std::string> words = score_names();
  words.emplace_back("dose");
  for (const ReactionName& reaction : reaction_names()) words.push_back(reaction.name);
  return {
      optional("score", one_or_list(choice(words)).not_empty(),
               "The quantities to tally; by default `response` if that key is given, else `flux`. "
               "Only Monte Carlo scores those from `leakage` on."),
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
      "The quantities to accumulate during the run, by name. By default a tally has one "
      "bin, the whole domain. Only in Monte Carlo do several keys of space combine."));
}

void tallies(const Value& deck, bool has_filters, Model& model) {
  if (const Value* section = deck.find("tallies")) {
    for (const Value& entry : section->items())
      model.tallies.push_back(read_tally(entry, has_filters, model));
  }
}

}  // namespace quintet::read
