// Translates OpenMC's settings, other than sources and weight windows, into the `mc` section.

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

void refuse_unsupported_settings(const Element& settings, bool is_eigenvalue) {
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
  if (is_eigenvalue) {
    settings.ignore({"create_fission_neutrons"});
  } else {
    require("create_fission_neutrons", true, "leaving out fission neutrons");
  }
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

/// A batch of several generations becomes as many batches.
void translate_batches(const Element& run, Translation& model) {
  put(model.deck, "mc.particles", run["particles"], std::to_string(run["particles"].integer()));
  const auto if_eigenvalue = [&](const char* name, std::int64_t least) {
    return model.is_eigenvalue && run.has(name) ? count_from(run[name], least) : least;
  };
  const std::int64_t inactive = if_eigenvalue("inactive", 0);
  const std::int64_t generations = if_eigenvalue("generations_per_batch", 1);
  const std::int64_t batches = count_from(run["batches"], inactive + 1);
  if (model.is_eigenvalue)
    put(model.deck, "mc.batches.inactive", run, std::to_string(inactive * generations));
  put(model.deck, "mc.batches.active", run["batches"],
      std::to_string((batches - inactive) * generations));
  put(model.deck, "mc.batches.fixed", run, "true");
  // Quintet has its own limits on lost particles.
  run.ignore({"inactive", "generations_per_batch", "max_particles_in_flight", "max_lost_particles",
              "rel_max_lost_particles", "max_write_lost_particles"});
  if (const Element* events = run.find("max_particle_events"))
    put(model.deck, "mc.max_segments", *events, std::to_string(events->integer()));
  model.settings.ignore({"state_point", "source_point"});
}

void translate_cutoffs(const Element& cutoff, bool plays_roulette, deck::Node& deck) {
  for (const auto& [name, key] :
       {std::pair("weight", "mc.roulette.below"), {"weight_avg", "mc.roulette.survival"}}) {
    if (const Element* weight = cutoff.find(name); weight != nullptr && plays_roulette)
      put(deck, key, *weight, fmt::format("{}", weight->number()));
  }
  for (const char* name : {"energy", "energy_neutron"}) {
    if (const Element* energy = cutoff.find(name); energy != nullptr && energy->number() > 0)
      energy->unsupported("an energy cutoff");
  }
  if (const Element* time = cutoff.find("time_neutron")) time->unsupported("a time cutoff");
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
    if (const Element* order = settings.find("max_order"))
      order->unsupported("cutting the Legendre expansions short");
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

void translate_settings(Translation& model) {
  const Element& settings = model.settings;
  const Element& run = translate_mode(model);
  ignore_idle_settings(settings);
  refuse_unsupported_settings(settings, model.is_eigenvalue);
  translate_batches(run, model);
  if (const Element* seed = settings.find("seed")) {
    // OpenMC's seeds may be larger than a deck's numbers can hold exactly.
    constexpr std::int64_t seeds = 9'000'000'000'000'000;
    put(model.deck, "mc.seed", *seed, std::to_string(seed->integer() % seeds));
  }
  const bool is_biased = settings.has("survival_biasing") && settings["survival_biasing"].boolean();
  if (is_biased) put(model.deck, "mc.implicit_capture", settings["survival_biasing"], "true");
  if (const Element* cutoff = settings.find("cutoff"))
    translate_cutoffs(*cutoff, is_biased, model.deck);
  translate_data_options(model);
  translate_entropy_mesh(model);
}

}  // namespace quintet::mc::openmc
