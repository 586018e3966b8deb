// Translates OpenMC's settings, other than sources and weight windows, into the `mc` section.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

/// Settings that choose what is printed, how the work is arranged, or which random numbers are
/// drawn; those that act only on photons; and those of OpenMC's other modes, such as plotting.
void ignore_idle_settings(const Element& settings) {
  settings.ignore({"verbosity", "output", "confidence_intervals", "trace", "threads", "event_based",
                   "no_reduce", "log_grid_bins", "energy_grid", "material_cell_offsets", "stride",
                   "max_secondaries", "max_tracks", "temperature_range", "electron_treatment",
                   "delayed_photon_scaling", "use_decay_photons", "plot_seed", "volume_calc"});
  // These only lower the variance, or change how the same distribution is sampled.
  settings.ignore({"ufs_mesh", "tabular_legendre"});
}

void refuse_unsupported_settings(const Element& settings) {
  constexpr std::array<std::pair<const char*, const char*>, 6> features{
      {{"random_ray", "the random ray solver"},
       {"surf_source_write", "writing surface sources"},
       {"collision_track", "writing collisions"},
       {"track", "writing particle tracks"},
       {"ifp_n_generation", "iterated fission probability"},
       {"run_cmfd", "CMFD acceleration"}}};
  for (const auto& [name, feature] : features) {
    if (const Element* element = settings.find(name)) element->unsupported(feature);
  }
  const auto require = [&](const char* name, bool value, const char* feature) {
    const Element* element = settings.find(name);
    if (element != nullptr && element->boolean() != value) element->unsupported(feature);
  };
  require("photon_transport", false, "photon transport");
  require("temperature_multipole", false, "windowed multipole data");
  require("write_initial_source", false, "writing the initial source");
  require("create_delayed_neutrons", true, "leaving out delayed neutrons");
  if (const Element* scattering = settings.find("resonance_scattering")) {
    if (!scattering->has("enable") || (*scattering)["enable"].boolean())
      scattering->unsupported("resonance upscattering");
    scattering->ignore();
  }
  if (const Element* threshold = settings.find("free_gas_threshold")) {
    if (threshold->number() != 400) threshold->unsupported("a threshold other than 400 kT");
  }
}

/// Reads the modes, and returns the element that has the numbers of particles and batches. Old
/// models have those in an element that is named after the mode.
const Element& translate_mode(Translation& model) {
  const Element& settings = model.settings;
  if (const Element* energy = settings.find("energy_mode")) {
    const std::string mode = energy->word();
    model.is_multigroup = mode == "multi-group" || mode == "mg";
    if (!model.is_multigroup && mode != "continuous-energy" && mode != "ce")
      energy->fail("write continuous-energy or multi-group");
  }
  const Element* named = settings.find("run_mode");
  if (named != nullptr) {
    model.is_eigenvalue = named->word() == "eigenvalue";
    if (!model.is_eigenvalue && named->word() != "fixed source")
      named->unsupported(fmt::format("the mode '{:.40}'", named->text()));
  } else if (settings.has("eigenvalue") || settings.has("fixed_source")) {
    model.is_eigenvalue = settings.has("eigenvalue");
  } else {
    settings.fail("has no <run_mode>; add one");
  }
  const char* mode = model.is_eigenvalue ? "eigenvalue" : "fixed_source";
  put(model.deck, "mc.mode", named != nullptr ? *named : settings[mode], mode);
  return named != nullptr ? settings : settings[mode];
}

std::int64_t count_from(const Element& element, std::int64_t least) {
  constexpr std::int64_t most = 1'000'000'000;
  if (element.integer() < least || element.integer() > most)
    element.fail(fmt::format("must be from {} to {}", least, most));
  return element.integer();
}

/// The model's numbers of batches, each of which has `generations`.
struct BatchCounts {
  std::int64_t inactive = 0;
  std::int64_t total = 0;  ///< with triggers, the fewest
  std::int64_t generations = 1;
};

/// Returns the most batches that the run may take.
std::int64_t translate_triggers(const Element& run, const BatchCounts& counts, Translation& model) {
  const Element* options = model.settings.find("trigger");
  const Element* of_k = run.find("keff_trigger");
  const auto has_trigger = [](const Element* tally) { return tally->has("trigger"); };
  model.has_triggers =
      options != nullptr && (*options)["active"].boolean() &&
      ((of_k != nullptr && model.is_eigenvalue) ||
       (model.tallies != nullptr && std::ranges::any_of(model.tallies->all("tally"), has_trigger)));
  if (!model.has_triggers || !model.is_eigenvalue) run.ignore({"keff_trigger"});
  if (!model.has_triggers) {
    model.settings.ignore({"trigger"});
    return counts.total;
  }
  if (of_k != nullptr && model.is_eigenvalue) {
    const auto [key, threshold] = trigger_threshold(*of_k);
    put(model.deck, fmt::format("mc.target.k_{}", key), *of_k, fmt::format("{}", threshold));
  }
  put(model.deck, "mc.target.least_batches", run["batches"],
      std::to_string((counts.total - counts.inactive) * counts.generations));
  const std::int64_t interval =
      options->has("batch_interval") ? count_from((*options)["batch_interval"], 1) : 1;
  put(model.deck, "mc.target.interval", *options, std::to_string(interval * counts.generations));
  return count_from((*options)["max_batches"], counts.total);
}

void translate_statepoints(const BatchCounts& counts, Translation& model) {
  const Element& settings = model.settings;
  std::vector<std::int64_t> batches;
  if (model.has_triggers) batches = {counts.total};
  const Element* statepoint = settings.find("state_point");
  if (statepoint != nullptr && statepoint->has("batches"))
    batches = (*statepoint)["batches"].integers();
  if (!batches.empty()) {
    put(model.deck, "mc.statepoint.batches", statepoint != nullptr ? *statepoint : settings,
        fmt::format("[{}]", fmt::join(batches, ", ")));
  }
  if (counts.generations > 1) {
    put(model.deck, "mc.statepoint.generations_per_batch", settings,
        std::to_string(counts.generations));
  }
  const Element* source = settings.find("source_point");
  if (source == nullptr) return;
  for (const char* name : {"separate", "mcpl", "overwrite_latest"}) {
    if (source->has(name) && (*source)[name].boolean())
      (*source)[name].unsupported("writing the fission source to a file");
  }
  source->ignore({"batches", "write"});
}

/// A batch of several generations becomes as many batches.
void translate_batches(const Element& run, Translation& model) {
  put(model.deck, "mc.particles", run["particles"], std::to_string(run["particles"].integer()));
  const auto if_eigenvalue = [&](const char* name, std::int64_t least) {
    return model.is_eigenvalue && run.has(name) ? count_from(run[name], least) : least;
  };
  const std::int64_t inactive = if_eigenvalue("inactive", 0);
  const std::int64_t generations = if_eigenvalue("generations_per_batch", 1);
  const BatchCounts counts{inactive, count_from(run["batches"], inactive + 1), generations};
  if (model.is_eigenvalue)
    put(model.deck, "mc.batches.inactive", run, std::to_string(inactive * generations));
  const std::int64_t most = translate_triggers(run, counts, model);
  put(model.deck, "mc.batches.active", run["batches"],
      std::to_string((most - inactive) * generations));
  put(model.deck, "mc.batches.fixed", run, "true");
  // Quintet has its own limits on lost particles.
  run.ignore({"inactive", "generations_per_batch", "max_particles_in_flight", "max_lost_particles",
              "rel_max_lost_particles", "max_write_lost_particles"});
  if (const Element* events = run.find("max_particle_events"))
    put(model.deck, "mc.max_segments", *events, std::to_string(events->integer()));
  translate_statepoints(counts, model);
}

void translate_cutoffs(const Element& cutoff, bool plays_roulette, Translation& model) {
  deck::Node& deck = model.deck;
  for (const auto& [name, key] :
       {std::pair("weight", "mc.roulette.below"), {"weight_avg", "mc.roulette.survival"}}) {
    if (const Element* weight = cutoff.find(name); weight != nullptr && plays_roulette)
      put(deck, key, *weight, fmt::format("{}", weight->number()));
  }
  for (const char* name : {"energy", "energy_neutron"}) {
    const Element* energy = cutoff.find(name);
    if (energy != nullptr && energy->number() > 0 && !model.is_multigroup)
      put(deck, "mc.cutoff.energy", *energy, fmt::format("{} eV", energy->number()));
  }
  if (const Element* time = cutoff.find("time_neutron"))
    put(deck, "mc.cutoff.time", *time, fmt::format("{} s", time->number()));
  cutoff.ignore({"weight", "weight_avg", "survival_normalization", "energy_photon",
                 "energy_electron", "energy_positron", "time_photon", "time_electron",
                 "time_positron"});
}

void translate_data_options(Translation& model) {
  const Element& settings = model.settings;
  const Element* method = settings.find("temperature_method");
  if (method != nullptr && method->word() != "nearest" && method->word() != "interpolation")
    method->fail("write nearest or interpolation");
  if (model.is_multigroup) {
    settings.ignore({"temperature_tolerance", "ptables"});
    return;
  }
  settings.ignore({"max_order"});
  put(model.deck, "mc.temperature_method", method != nullptr ? *method : settings,
      method != nullptr ? method->word() : "nearest");
  if (const Element* tolerance = settings.find("temperature_tolerance"))
    put(model.deck, "mc.temperature_tolerance", *tolerance,
        fmt::format("{} K", tolerance->number()));
  if (const Element* tables = settings.find("ptables"); tables != nullptr && !tables->boolean())
    put(model.deck, "mc.probability_tables", *tables, "false");
}

void translate_entropy_mesh(Translation& model) {
  // Old models have the mesh itself in <entropy>.
  const Element* old = model.settings.find("entropy");
  const Element* named = model.settings.find("entropy_mesh");
  if (named == nullptr && old == nullptr) return;
  const Mesh mesh = named != nullptr ? model.mesh(*named) : read_mesh(*old);
  if (mesh.kind != Mesh::Kind::regular) mesh.element->fail("an entropy mesh must be regular");
  if (model.is_eigenvalue)
    put(model.deck, "mc.entropy_mesh", *mesh.element, "{" + mesh.axes() + "}");
}

}  // namespace

std::pair<const char*, double> trigger_threshold(const Element& trigger) {
  const std::string type = trigger["type"].word();
  const double threshold = trigger["threshold"].number();
  if (threshold <= 0) trigger["threshold"].fail("must be positive");
  if (type == "rel_err") return {"relative_error", threshold};
  if (type != "std_dev" && type != "variance")
    trigger["type"].fail("write std_dev, variance or rel_err");
  return {"sigma", type == "variance" ? std::sqrt(threshold) : threshold};
}

void translate_settings(Translation& model) {
  const Element& settings = model.settings;
  const Element& run = translate_mode(model);
  ignore_idle_settings(settings);
  refuse_unsupported_settings(settings);
  translate_batches(run, model);
  if (const Element* seed = settings.find("seed")) {
    // OpenMC's seeds may be larger than a deck's numbers can hold exactly.
    constexpr std::int64_t seeds = 9'000'000'000'000'000;
    put(model.deck, "mc.seed", *seed, std::to_string(seed->integer() % seeds));
  }
  const bool is_biased = settings.has("survival_biasing") && settings["survival_biasing"].boolean();
  if (is_biased) put(model.deck, "mc.implicit_capture", settings["survival_biasing"], "true");
  if (const Element* cutoff = settings.find("cutoff")) translate_cutoffs(*cutoff, is_biased, model);
  if (const Element* fission = settings.find("create_fission_neutrons")) {
    if (!fission->boolean() && !model.is_eigenvalue)
      put(model.deck, "mc.fission_neutrons", *fission, "false");
  }
  translate_data_options(model);
  translate_entropy_mesh(model);
}

}  // namespace quintet::mc::openmc
