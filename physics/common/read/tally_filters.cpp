// Reads a Monte Carlo tally as a product of filters, and checks that they suit its scores.

#include "physics/common/read/tally_filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numbers>
#include <set>
#include <utility>

#include "physics/common/read/edges.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

bool has_score(const Tally& tally, Score score) {
  return std::ranges::count(tally.scores, score) > 0;
}

/// Refuses `key`, if the tally has it and any score but the `allowed` ones.
void require_scores(const Value* key, const Tally& tally, std::initializer_list<Score> allowed) {
  const auto is_allowed = [&](Score score) { return std::ranges::count(allowed, score) > 0; };
  if (key == nullptr || (tally.reactions.empty() && std::ranges::all_of(tally.scores, is_allowed)))
    return;
  std::string names;
  for (const Score score : allowed)
    names += (names.empty() ? "" : ", ") + score_names()[static_cast<std::size_t>(score)];
  key->fail(
      fmt::format("goes only with `score` among: {}. Put any other in a tally of its own", names));
}

/// The first of these keys that the tally has, or null.
const Value* first_of(const Value& entry, std::initializer_list<const char*> keys) {
  const auto* found = std::ranges::find_if(keys, [&](const char* key) { return entry.has(key); });
  return found == keys.end() ? nullptr : &entry[*found];
}

TallyEstimator read_estimator(const Value& entry, const Tally& tally) {
  using enum Score;
  const Value* outgoing = first_of(entry, {"energy_out", "mu", "legendre"});
  require_scores(outgoing, tally,
                 {scatter, nu_scatter, nu_fission, prompt_nu_fission, delayed_nu_fission});
  require_scores(entry.find("delayed_group"), tally, {delayed_nu_fission, decay_rate});
  require_scores(entry.find("surface"), tally, {current});
  if (entry.has("partial") && !entry.has("surface"))
    entry["partial"].fail("is for the current through a `surface`; add one, or remove this");
  if (has_score(tally, current)) {
    if (tally.scores.size() + tally.reactions.size() > 1)
      entry["score"].fail("`current` goes with no other score; put it in a tally of its own");
    if (const Value* key = entry.find("nuclides")) key->fail("a current has none; remove this");
    if (tally.average) entry["average"].fail("a current has no volume; remove this");
    if (first_of(entry, {"surface", "cell_from", "material_from"}) != nullptr)
      return TallyEstimator::surface;
    if (entry.has("mesh")) return TallyEstimator::face;
    entry["score"].fail(
        "`current` needs something to cross; add `mesh`, `surface`, `cell_from` or "
        "`material_from`");
  }
  const Value* word = entry.find("estimator");
  if (outgoing == nullptr) {
    // What does not depend on a collision's outcome is scored as its mean over the outcomes.
    const bool is_along_tracks = word == nullptr || word->text() == "track_length";
    return is_along_tracks ? TallyEstimator::track_length : TallyEstimator::collision;
  }
  if (word != nullptr && word->text() != "analog")
    word->fail(fmt::format("`{}` needs the analog estimator; remove this", outgoing->key()));
  return TallyEstimator::analog;
}

void add_crossing_filters(const Value& entry, TallyFilters& filters) {
  if (filters.estimator == TallyEstimator::face) {
    TallyFilter faces{.kind = FilterKind::face, .axis = {"face"}};
    for (const TallyFilter& filter : filters.list) {
      if (filter.kind != FilterKind::mesh) continue;
      for (const char* ending : {"_low out", "_low in", "_high out", "_high in"})
        faces.axis.labels.push_back(filter.axis.name + ending);
    }
    filters.list.push_back(std::move(faces));
  }
  if (entry.has("partial") && entry["partial"].boolean())
    filters.list.push_back({FilterKind::direction, {"direction", {"negative", "positive"}}});
}

void add_nuclide_filter(const Value& entry, const Model& model, TallyFilters& filters) {
  const Value* list = entry.find("nuclides");
  if (const Value* microscopic = entry.find("microscopic")) {
    filters.is_microscopic = microscopic->boolean();
    if (list == nullptr)
      microscopic->fail("is for a tally with `nuclides`; add them, or remove it");
  }
  if (list == nullptr) return;
  TallyFilter filter{.kind = FilterKind::nuclide, .axis = {"nuclide"}};
  std::set<std::string> seen;
  for (const Value& name : list->items()) {
    if (!model.has_continuous_energy() && name.text() != all_nuclides)
      name.fail("multigroup materials keep no nuclides; tally by material");
    if (!seen.insert(name.text()).second) name.fail("is listed twice; keep one");
    filter.axis.labels.push_back(name.text());
  }
  filters.list.push_back(std::move(filter));
}

TallyFilter energy_filter(FilterKind kind, const Value& bins, const Model& model) {
  Tally tally;
  energy_bins(&bins, model, tally);
  TallyFilter filter{kind, energy_axis(tally), tally.energy_bin_of_group};
  if (kind == FilterKind::energy) return filter;
  filter.axis.name += "_out";
  for (std::string& label : filter.axis.labels) label.insert(0, "to group ");
  return filter;
}

void add_angle_filters(const Value& entry, std::vector<TallyFilter>& list) {
  constexpr double pi = std::numbers::pi;
  if (const Value* bins = entry.find("mu"))
    list.push_back({FilterKind::mu, {"mu", {}, edges(*bins), ""}});
  if (const Value* order = entry.find("legendre")) {
    TallyFilter filter{
        .kind = FilterKind::legendre, .axis = {"legendre"}, .width = order->integer() + 1};
    for (int l = 0; l < filter.width; ++l) filter.axis.labels.push_back(fmt::format("P{}", l));
    list.push_back(std::move(filter));
  }
  const auto add = [&](FilterKind kind, const char* key, double least) {
    if (const Value* bins = entry.find(key))
      list.push_back({kind, {key, {}, angles_within(*bins, edges(*bins), least, pi), "rad"}});
  };
  add(FilterKind::polar, "polar", 0);
  add(FilterKind::azimuthal, "azimuthal", -pi);
}

/// The filters that follow those of space.
void add_particle_filters(const Value& entry, const Model& model, const Tally& tally,
                          TallyFilters& filters) {
  std::vector<TallyFilter>& list = filters.list;
  add_nuclide_filter(entry, model, filters);
  if (const Value* bins = entry.find("energy"))
    list.push_back(energy_filter(FilterKind::energy, *bins, model));
  if (const Value* bins = entry.find("energy_out"))
    list.push_back(energy_filter(FilterKind::energy_out, *bins, model));
  add_angle_filters(entry, list);
  const auto itself = [](const Value& item) { return item.integer(); };
  if (const Value* numbers = entry.find("delayed_group"))
    list.push_back(listed_filter(FilterKind::delayed_group, *numbers, itself));
  if (const Value* numbers = entry.find("collision"))
    list.push_back(listed_filter(FilterKind::collision, *numbers, itself));
  if (!tally.time_edges.empty())
    list.push_back({FilterKind::time, {"time", {}, tally.time_edges, "s"}});
  if (const Value* table = entry.find("energy_function")) {
    if (!model.has_continuous_energy())
      table->fail("needs materials that list `nuclides`; with groups, give a `response`");
    filters.energy_function = response_curve(*table);
  }
}

/// Sets the tally's counts of bins, in which the filters of space together make the places.
void count_bins(const Value& entry, const TallyFilters& filters, std::size_t spatial,
                Tally& tally) {
  double places = 1;
  double all = 1;
  for (std::size_t i = 0; i < filters.list.size(); ++i) {
    all *= filters.list[i].bins();
    if (i < spatial) places = all;
  }
  if (all > max_tally_values)
    entry.fail(fmt::format("{:g} bins pass the limit of {:g}; use fewer", all, max_tally_values));
  tally.place = TallyPlace::filtered;
  tally.place_bins = static_cast<int>(places);
  tally.other_bins =
      static_cast<int>(all) / tally.place_bins / tally.energy_bins / tally.time_bins();
}

}  // namespace

std::vector<schema::Key> tally_filter_keys() {
  using schema::boolean, schema::integer, schema::number, schema::one_or_list, schema::optional;
  const auto bins_in = [](const schema::Schema& value, const std::string& quantity) {
    return schema::either({edge_list(value), edge_range(value, quantity)});
  };
  const std::vector<schema::Key> own{
      tally_mesh_key(),
      optional("partial", boolean(),
               "Whether the current through a `surface` is split into those towards its negative "
               "and its positive side. Otherwise it is the net current."),
      optional("nuclides", one_or_list(schema::text()).not_empty(),
               "Makes a bin for each of these nuclides. `total` is the whole material."),
      optional("microscopic", boolean(),
               "Whether the scores of `nuclides` are for a density of 1 atom per barn-cm."),
      optional(
          "energy_out", energy_bins_schema(),
          "Bins in the energy of the neutrons that come out of collisions, given as `energy` is."),
      optional("mu", bins_in(number().at_least(-1).at_most(1), "the cosine"),
               "Bins in the cosine of the angle by which a collision turns a neutron."),
      optional("legendre", integer().at_least(0).at_most(100),
               "Makes a bin for each Legendre moment of that cosine, from P0 up to this order."),
      optional("polar", bins_in(number(), "the angle"),
               "Bins in the angle between the direction of flight and the z axis, from 0 to pi."),
      optional("azimuthal", bins_in(number(), "the angle"),
               "Bins in the angle of the direction of flight about the z axis, from -pi to pi."),
      optional("delayed_group", one_or_list(integer().at_least(1).at_most(100)).not_empty(),
               "Makes a bin for each of these families of delayed neutrons, counted from 1."),
      optional("collision", one_or_list(integer().at_least(0).at_most(1e6)).not_empty(),
               "Makes a bin for the neutrons that have had each of these numbers of collisions."),
      optional("energy_function", response_curve_schema("it is zero"),
               "A function of the neutron's energy that multiplies every score."),
      optional("estimator", schema::choice({"track_length", "collision", "analog"}),
               "Whether to score along tracks, the default, or at collisions. `energy_out`, `mu` "
               "and `legendre` imply analog, which scores the neutrons that come out of them.")};
  return schema::joined({place_filter_keys(), own});
}

bool needs_filters(const Value& entry) {
  static const std::vector<schema::Key> keys = tally_filter_keys();
  const auto is_filter = [&](const Value& value) {
    if (value.key() == "estimator") return value.text() != "track_length";
    if (value.key() == "mesh") {
      return first_of(value, {"r", "theta", "phi", "center"}) != nullptr ||
             (value.has("coordinates") && value["coordinates"].text() != "cartesian");
    }
    return std::ranges::count(keys, value.key(), &schema::Key::name) > 0;
  };
  const auto counts_events = [](const Value& score) {
    return score.is_text() && (score.text() == "events" || score.text() == "current");
  };
  const std::array places{entry.has("by"), entry.has("mesh"), find_shape(entry) != nullptr};
  return std::ranges::any_of(entry.items(), is_filter) || std::ranges::count(places, true) > 1 ||
         (entry.has("score") && std::ranges::any_of(entry["score"].items(), counts_events));
}

void tally_filters(const Value& entry, const Model& model, Tally& tally) {
  if (const Value* points = entry.find("points")) {
    points->fail(
        "go only with `energy`, `time` and scores of the flux; tally over a small volume instead");
  }
  if (has_score(tally, Score::leakage)) {
    entry["score"].fail(
        "`leakage` goes only with one of `by`, a rectilinear `mesh` and a shape, and with `energy` "
        "and `time`; score `current` instead");
  }
  TallyFilters filters{.estimator = read_estimator(entry, tally)};
  place_filters(entry, model, tally, filters);
  if (const Value* mesh = entry.find("mesh")) mesh_filters(*mesh, model, tally, filters);
  if (filters.list.empty()) filters.list.push_back({FilterKind::whole, {"shape", {tally.name}}});
  const std::size_t spatial = filters.list.size();
  add_crossing_filters(entry, filters);
  add_particle_filters(entry, model, tally, filters);
  count_bins(entry, filters, spatial, tally);
  tally.filters = std::make_shared<const TallyFilters>(std::move(filters));
}

}  // namespace quintet::read
