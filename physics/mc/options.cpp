// Reads and checks the `mc` section of a deck.

#include "physics/mc/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/suggest.hpp"
#include "io/deck/file_name.hpp"
#include "physics/common/neutron_model.hpp"
#include "physics/common/read/edges.hpp"
#include "physics/common/read/values.hpp"
#include "physics/common/uniform_axes.hpp"
#include "physics/mc/data/library.hpp"
#include "physics/mc/tallies/point_setup.hpp"
#include "physics/mc/weight_window_options.hpp"

namespace quintet::mc {
namespace {

using deck::Value;

/// Finds a key in `mc`, or else in `transport`. Keys that describe the problem, and not the method,
/// so need not be given twice in a deck for both packages.
const Value* own_or_transport(const Value& deck, const char* key) {
  if (const Value* own = deck["mc"].find(key)) return own;
  return deck.has("transport") ? deck["transport"].find(key) : nullptr;
}

Mode read_mode(const Value& deck, const Model& model, bool is_fissile) {
  // The names are in the order of Mode. The `mc` section has precedence.
  for (const char* section : {"mc", "transport"}) {
    if (!deck.has(section) || deck[section]["mode"].text() == "auto") continue;
    return deck[section]["mode"].choice<Mode>({"fixed_source", "eigenvalue", "transient"});
  }
  if (model.time) return Mode::transient;
  return model.has_external_source() || !is_fissile ? Mode::fixed_source : Mode::eigenvalue;
}

void read_method(const Value& section, const Model& model, Options& options) {
  options.loop = read_loop_options(section);
  options.on_mesh = section["geometry"].text() == "mesh";
  if (options.on_mesh && !model.has_mesh)
    section["geometry"].fail("the deck has no `mesh`; add one");
  options.has_cell_means = section["points"].text() == "cell";
  if (options.has_cell_means && !model.has_mesh)
    section["points"].fail("the deck has no `mesh`; add one");
  if (!options.has_cell_means) check_point_detectors(model);
  options.max_segments = section["max_segments"].long_integer();
  options.implicit_capture = section["implicit_capture"].boolean();
  options.has_fission_neutrons = section["fission_neutrons"].boolean();
  options.windows = read_weight_windows(section, model);
  if (const Value* windows = section.find("weight_windows")) {
    options.windows_location = windows->where();
    options.has_relative_windows = windows->has("relative") && (*windows)["relative"].boolean();
    if (options.has_relative_windows && options.mode == Mode::transient)
      (*windows)["relative"].fail(
          "is for a steady run; scale the bounds to about 0.3 at the source");
  }
}

void check_tally_target(const Value& target, const Value& tally) {
  if (!target.has("relative_error") && !target.has("sigma"))
    target.fail("has no error to reach; give `relative_error` or `sigma`");
  if (!target.has("scores")) return;
  std::vector<std::string> scores;
  for (const Value& key : tally.items()) {
    for (const Value& item : key.items()) {
      if (key.key() == "score") scores.push_back(item.text());
      if (key.key() == "reactions") scores.push_back(fmt::format("mt{}", item.integer()));
    }
  }
  if (scores.empty()) scores = {"flux"};
  for (const Value& score : target["scores"].items())
    static_cast<void>(read::index_of(score, scores, "score of this tally"));
}

/// Reads `mc.target`: the statistical errors at which a steady run may stop.
PrecisionTarget read_target(const Value& deck, const Model& model, Mode mode) {
  const Value& entry = deck["mc"]["target"];
  if (mode == Mode::transient)
    entry.fail("a transient ends at a time, not at an error; remove this");
  PrecisionTarget target;
  if (const Value* sigma = entry.find("k_sigma")) {
    if (mode != Mode::eigenvalue) sigma->fail("only an eigenvalue run has a k; name a `tally`");
    target.k_sigma = sigma->number();
  }
  if (const Value* error = entry.find("k_relative_error")) {
    if (mode != Mode::eigenvalue) error->fail("only an eigenvalue run has a k; name a `tally`");
    target.k_relative_error = error->number();
  }
  if (const Value* least = entry.find("least_batches")) target.least_batches = least->integer();
  if (const Value* interval = entry.find("interval")) target.interval = interval->integer();
  std::vector<std::string> names;
  for (const Tally& tally : model.tallies) names.push_back(tally.name);
  target.tallies = entry.find("tallies");
  for (std::size_t i = 0; target.tallies != nullptr && i < target.tallies->size(); ++i) {
    const Value& one = target.tallies->at(i);
    const int index = read::index_of(one["tally"], names, "tally");
    check_tally_target(one, deck["tallies"].at(index));
  }
  if (entry.has("tally") != entry.has("relative_error")) {
    entry.fail("`tally` and `relative_error` go together; give both or neither");
  }
  if (const Value* name = entry.find("tally")) {
    target.tally = &model.tallies[read::index_of(*name, names, "tally")];
    target.relative_error = entry["relative_error"].number();
  }
  if (!target.is_set()) entry.fail("is empty; give `k_sigma`, or `tally` and `relative_error`");
  return target;
}

void read_eigenvalue(const Value& deck, const Model& model, bool is_fissile, Options& options) {
  const Value& section = deck["mc"];
  if (!is_fissile)
    section["mode"].fail("no material is fissile; add one, or solve for a fixed source");
  options.inactive = section["batches"]["inactive"].integer();
  if (const Value* mesh = section.find("entropy_mesh"))
    options.entropy_mesh = read_own_mesh(*mesh, model);
  if (const Value* power = own_or_transport(deck, "power")) {
    require_fission_energy(*power, model);
    options.power = power->number();
  }
  // Along an infinite, uniform axis the fission source drifts for ever, so a tally that is bounded
  // along it would never converge.
  for (const Tally& tally : model.tallies) {
    for (int axis = 0; axis < 3; ++axis) {
      if (geometry_varies_along(model.geometry, axis)) continue;
      if (!tally.shape.varies_along(axis) && !tally.mesh.active[axis]) continue;
      throw InputError(tally.where,
                       fmt::format("the model is infinite and uniform along {0}, so the "
                                   "tally '{1}' must be too; remove its bounds in {0}",
                                   read::axis_names[axis], tally.name));
    }
  }
}

void read_transient(const Value& deck, const Model& model, Options& options) {
  const Value* initial = own_or_transport(deck, "initial");
  if (initial != nullptr && initial->is_map()) {
    options.initial_flux = &(*initial)["flux"];
  } else if (initial != nullptr && initial->text() != "zero") {
    initial->fail(
        "mc cannot start from a steady or critical state; set mc.initial to zero or to a "
        "flux, and let a source build the state up");
  }
  if (!model.has_external_source() && options.initial_flux == nullptr) {
    deck["mc"]["mode"].fail(
        "there would never be a neutron; add a source, an incoming flux or mc.initial");
  }
  if (model.time && !model.time->step && !model.time->end) {
    throw InputError(model.time->where,
                     "the length of a step is unknown; add time.step or time.end");
  }
  const Value* reactivity = own_or_transport(deck, "reactivity");
  if (reactivity == nullptr) return;
  options.reactivity = reactivity->field();
  options.reactivity_location = reactivity->where();
  for (const Variable variable : {Variable::x, Variable::y, Variable::z}) {
    if (options.reactivity.depends_on(variable)) reactivity->fail("may depend on t only");
  }
}

/// The default group edges, in eV. They are fine through the thermal peak and the first resonance
/// of plutonium, and half a unit of lethargy wide above 120 eV. A mean cross section overstates
/// what a fuel pin absorbs in a strong resonance, so each of the first five resonances of uranium
/// 238 has groups for its peak and its wings.
std::vector<double> default_groups() {
  std::vector<double> edges{0,    0.01, 0.02, 0.03, 0.045, 0.06,  0.08, 0.1, 0.14,
                            0.18, 0.23, 0.28, 0.35, 0.45,  0.625, 0.85, 1,   1.15,
                            1.5,  2.5,  4,    5.5,  9,     15,    30,   50,  80};
  // Each pair is a resonance's energy and a width in eV. Edges lie 1, 2 and 4 widths to either
  // side, or 1 and 4 for those above 50 eV.
  for (const auto& [peak, width] :
       {std::pair(6.674, 0.13), {20.87, 0.22}, {36.68, 0.34}, {66.03, 0.25}, {102.56, 0.4}}) {
    for (const double offset : {1.0, 2.0, 4.0}) {
      if (peak < 50 || offset != 2)
        edges.insert(edges.end(), {peak - offset * width, peak + offset * width});
    }
  }
  std::ranges::sort(edges);
  for (int step = 24; step >= 0; --step) edges.push_back(2e7 * std::exp(-0.5 * step));
  return edges;
}

MgxsOptions read_multigroup(const Value& entry, const Model& model, Mode mode) {
  if (!model.has_continuous_energy()) entry.fail("needs materials that list `nuclides`; remove it");
  if (mode == Mode::transient) entry.fail("is for a steady run; remove it");
  const MgxsOptions options{entry.has("groups") ? read::edges(entry["groups"]) : default_groups(),
                            entry["order"].integer()};
  const auto groups = static_cast<double>(options.edges.size() - 1);
  // Each material and pair of groups has order + 3 sums (see MgxsLayout), and 2e8 in all are
  // allowed.
  if (groups > max_groups ||
      groups * groups * (options.order + 3) * static_cast<double>(model.materials.size()) > 2e8) {
    entry.fail("would hold too many values; use fewer groups or a lower order");
  }
  return options;
}

void read_cutoff(const Value& cutoff, const Model& model, Options& options) {
  if (const Value* energy = cutoff.find("energy")) {
    if (!model.has_continuous_energy())
      energy->fail("needs materials that list `nuclides`; remove it");
    options.energy_cutoff = energy->number();
  }
  if (const Value* time = cutoff.find("time")) {
    if (options.mode != Mode::fixed_source) time->fail("is for a fixed-source run; remove it");
    options.time_cutoff = time->number();
  }
  for (const Tally& tally : model.tallies) {
    if (!tally.points.empty() && !options.has_cell_means)
      cutoff.fail("a tally at `points` would score beyond it; remove one or the other");
  }
}

void refuse_other_modes(const Value& section, Mode mode) {
  for (const char* key : {"power", "entropy_mesh"}) {
    if (section.has(key) && mode != Mode::eigenvalue)
      section[key].fail("is for an eigenvalue run; remove it, or set mc.mode: eigenvalue");
  }
  if (!section["fission_neutrons"].boolean() && mode != Mode::fixed_source)
    section["fission_neutrons"].fail("only a fixed-source run can leave them out; remove this");
  if (section.has("statepoint") && mode == Mode::transient)
    section["statepoint"].fail("is for a steady run; remove it");
  for (const char* key : {"initial", "reactivity"}) {
    if (section.has(key) && mode != Mode::transient)
      section[key].fail("is for a transient; remove it, or add `time`");
  }
}

}  // namespace

std::filesystem::path library_path(const Value& section) {
  if (const Value* library = section.find("library")) return library->file();
  const char* named = std::getenv("OPENMC_CROSS_SECTIONS");
  if (named == nullptr || *named == '\0') {
    section.fail(
        fmt::format("the materials list nuclides, but there is no library. {}", where_to_get_data));
  }
  if (std::error_code unknown; !std::filesystem::is_regular_file(named, unknown)) {
    section.fail(fmt::format("$OPENMC_CROSS_SECTIONS is '{}', which is not a file. {}", named,
                             where_to_get_data));
  }
  return deck::absolute_name(named);
}

bool wants_fields(const Value& deck, const Model& model) {
  return model.has_mesh && deck["mc"]["fields"].boolean();
}

bool wants_group_flux(const Value& deck, const Model& model) {
  const auto is_it = [](const Value& name) { return lower_case(name.text()) == "group_flux"; };
  const auto uses_it = [](const Value& formula) {
    return std::ranges::any_of(formula.field().inputs(), [](const std::string& name) {
      return name.starts_with("group_flux");
    });
  };
  return wants_fields(deck, model) && model.groups > 1 &&
         std::ranges::any_of(deck["output"].items(), [&](const Value& stream) {
           return (stream.has("fields") && std::ranges::any_of(stream["fields"].items(), is_it)) ||
                  (stream.has("derived") &&
                   std::ranges::any_of(stream["derived"].items(), uses_it));
         });
}

Options read_options(const Value& deck, const Model& model, bool is_fissile,
                     std::vector<std::string>& warnings) {
  const Value& section = deck["mc"];
  Options options{.mode = read_mode(deck, model, is_fissile),
                  .particles = section["particles"].long_integer(),
                  .active = section["batches"]["active"].integer(),
                  .seed = static_cast<std::uint64_t>(section["seed"].long_integer()),
                  .has_fixed_batches = section["batches"]["fixed"].boolean()};
  refuse_other_modes(section, options.mode);
  read_method(section, model, options);
  if (const Value* cutoff = section.find("cutoff")) read_cutoff(*cutoff, model, options);
  if (const Value* entry = section.find("multigroup"))
    options.multigroup = read_multigroup(*entry, model, options.mode);
  if (section.has("target")) options.target = read_target(deck, model, options.mode);
  if (options.mode == Mode::eigenvalue) {
    read_eigenvalue(deck, model, is_fissile, options);
  } else if (options.mode == Mode::transient) {
    read_transient(deck, model, options);
  } else if (!model.has_external_source()) {
    section["mode"].fail("a fixed-source run needs `sources` or a boundary with incoming flux");
  } else {
    require_steady_sources(model, "mc");
  }
  options.tracks_time =
      options.mode == Mode::transient || options.time_cutoff < unbounded ||
      std::ranges::any_of(
          model.tallies, [](const Tally& tally) { return !tally.time_edges.empty(); });
  if (options.tracks_time && !model.has_continuous_energy()) require_kinetic_data(model);
  if (options.active == 1)
    warnings.emplace_back("one active batch gives no errors, so each sigma is 0");
  if (deck.has("transport") && deck["transport"]["adjoint"].boolean()) {
    warnings.emplace_back("transport.adjoint does not apply: mc solves the forward problem");
  }
  if (model.time && options.mode != Mode::transient) {
    warnings.emplace_back(
        "`time` is not used in a steady run; for a transient, set mc.mode: transient");
  }
  return options;
}

}  // namespace quintet::mc
