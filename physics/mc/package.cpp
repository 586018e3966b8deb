// Registers `physics: mc`: plans a run, estimates its memory, and picks the class for its mode.

#include "physics/mc/package.hpp"

#include <algorithm>

#include "physics/common/neutron_model.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/source_laws.hpp"
#include "physics/common/read/tally_filters.hpp"
#include "physics/common/tally_memory.hpp"
#include "physics/mc/cadis_plan.hpp"
#include "physics/mc/mgxs/constants.hpp"
#include "physics/mc/mgxs/scoring.hpp"
#include "physics/mc/run/eigenvalue_run.hpp"
#include "physics/mc/run/fields.hpp"
#include "physics/mc/run/fixed_source_run.hpp"
#include "physics/mc/run/transient_run.hpp"
#include "physics/mc/source/device_tables.hpp"
#include "physics/mc/source/limits.hpp"
#include "physics/mc/tallies/filtered_setup.hpp"
#include "physics/mc/tracking/tracker.hpp"

namespace quintet::mc {
namespace {

/// Estimates one rank's memory: the tables and tallies, which every rank holds whole, and its share
/// of the particle banks.
Estimate estimate(const Model& model, const Inputs& inputs, double table_bytes, int ranks) {
  const Options& options = inputs.options;
  const double particles = static_cast<double>(options.particles) / ranks;
  const double chunk = std::min(particles, static_cast<double>(options.loop.chunk));
  // `banked` counts particles, in rough allowances: the banks of one chunk (the particles that are
  // tracked at once) and its secondaries; an eigenvalue run's source and fission banks; and a
  // transient's census bank for each batch, and the bank that starts a step. Banks are allocated a
  // quarter larger than needed, and writing a checkpoint makes two host copies of one.
  double banked = 4 * chunk;
  if (options.mode == Mode::eigenvalue) banked += 4.7 * particles;
  // If there is room, a transient keeps each census until its step is over.
  const double census = options.mode == Mode::transient ? 1.25 * options.active * particles : 0;
  if (options.mode == Mode::transient) banked += 2 * census + 3.5 * particles;
  const double tracks = options.loop.tracking == Tracking::event
                            ? std::min(chunk, static_cast<double>(max_event_tracks())) *
                                  sizeof(Track<ContinuousEnergy>)
                            : 0;
  // `values` counts doubles. Each tally bin has the threads' copies, and an allowance of 7 for its
  // sum, its moments over the batches and the results. Then come allowances for a transient's
  // tallies by batch, for the materials of each mesh cell, for the weight windows (on host and
  // device) and for the counts on the entropy mesh.
  const auto size = static_cast<double>(inputs.layout.size);
  // An eigenvalue run's copies also hold its sums by family; it has one more copy of those, and a
  // sigma from them for each bin.
  const std::int64_t by_family = sum_count(inputs.families());
  const int copies = TallyAccumulator::copies_of(inputs.layout.size + by_family);
  double values =
      size * (copies + (by_family > 0 ? 8 : 7)) + static_cast<double>(by_family) * (copies + 1);
  for (const Tally& tally : model.tallies) values += tally.place_bins;  // their volumes
  if (options.mode == Mode::transient)
    values += 3.0 * options.active * static_cast<double>(inputs.first_field_value) + 2 * size;
  // A statepoint takes a second copy of the results, and their sums.
  if (inputs.whole_deck()["mc"].has("statepoint")) values += 5 * size;
  if (options.on_mesh) values += 12 * static_cast<double>(model.grid.all().size());
  values +=
      (options.has_relative_windows ? 4 : 2) * static_cast<double>(options.windows.lower.size());
  if (options.entropy_mesh) values += 2 * static_cast<double>(options.entropy_mesh->all().size());
  const double replicated = table_bytes + 2 * source_table_bytes(model) + values * sizeof(double) +
                            tally_output_bytes(model);
  const double loading = table_bytes + (inputs.data ? inputs.data->work_bytes : 0);
  return {{inputs.data ? Estimate::Size{"nuclides", 1.0 * inputs.data->nuclide_count}
                       : Estimate::Size{"groups", 1.0 * model.groups},
           {"particles", static_cast<double>(options.particles)},
           {"batches", 1.0 * options.inactive + options.active},
           {"tally_bins", size}},
          std::max(loading, replicated + banked * sizeof(TransportParticle) + tracks),
          std::max(loading, replicated),
          /*root_bytes=*/0,
          /*unused_bytes=*/census * sizeof(TransportParticle)};
}

std::unique_ptr<Package> make(const RunContext& run_context,
                              const std::shared_ptr<Inputs>& inputs) {
  const Mode mode = inputs->options.mode;
  if (mode == Mode::eigenvalue) return std::make_unique<EigenvalueRun>(run_context, inputs);
  if (mode == Mode::transient) return std::make_unique<TransientRun>(run_context, inputs);
  return std::make_unique<FixedSourceRun>(run_context, inputs);
}

/// The plan of a run whose inputs have been read already, which plan() and plan_cadis() share.
Plan plan_of(const Model& model, const std::shared_ptr<Inputs>& inputs) {
  return {.time_dependent = inputs->options.mode == Mode::transient,
          .has_adaptive_steps = model.time && !model.time->step,
          .split = Split::none,
          .fields = declare_fields(*inputs),
          .warnings = inputs->warnings,
          .data_files = inputs->files,
          .estimate =
              [&model, inputs, bytes = inputs->arena.bytes()](const Decomposition& cut) {
                // With Split::none, all ranks lie along z.
                return estimate(model, *inputs, bytes, cut.ranks()[2]);
              },
          .make = [inputs](const RunContext& run_context) { return make(run_context, inputs); }};
}

Plan plan(const deck::Value& deck, const Model& model) {
  return plan_of(model, std::make_shared<Inputs>(deck, model));
}

/// Collapses each material into groups with the spectrum of an infinite medium, and appends void.
std::vector<Material> collapse_infinite_media(const Model& model, Inputs& inputs,
                                              const std::vector<double>& edges, int order) {
  const NuclearData& data = inputs.data.value();
  const MgxsLayout layout{static_cast<int>(data.materials.size()),
                          static_cast<int>(edges.size()) - 1, order};
  inputs.arena.sync_to_device();
  const std::vector<double> sums = infinite_medium_sums(data.physics, layout, edges);
  std::vector<Material> materials;
  for (int i = 0; i < layout.materials; ++i) {
    materials.push_back(collapse(sums, layout, edges, i).material);
    materials.back().name = model.materials[i].name;
  }
  materials.push_back(empty_material("void", layout.bins));
  return materials;
}

ModelSupport model_support() {
  using schema::one_or_list, schema::optional;
  // Elements that are not twisted fill the same cells, so a deck for `transport` runs unchanged.
  const std::vector<schema::Key> keys = read::element_keys();
  schema::Key elements = *std::ranges::find(keys, "elements", &schema::Key::name);
  elements.description = "This key is ignored, since the elements fill the same cells.";
  const schema::Key reactions =
      optional("reactions", one_or_list(schema::integer().at_least(2).at_most(999)).not_empty(),
               "With continuous energy, further reaction rates to tally, by their ENDF MT "
               "numbers. For example, 102 (radiative capture) gives the score `mt102`.");
  ModelSupport support =
      neutron_model_support({.mesh = {elements},
                             .material = read::composition_keys(),
                             .source = read::source_law_keys(),
                             .tally = schema::joined({{reactions}, read::tally_filter_keys()})},
                            /*has_unstructured_meshes=*/false);
  support.has_tally_filters = true;
  return support;
}

}  // namespace

/// CADIS takes the weight windows and the source biasing from an adjoint solution
/// (source/cadis.hpp).
CadisPlan plan_cadis(const deck::Value& deck, const Model& model) {
  const auto inputs = std::make_shared<Inputs>(deck, model);
  if (inputs->options.mode != Mode::fixed_source) {
    deck["mc"]["mode"].fail(
        "an adjoint solve guides only a steady run with `sources`; for any other, use physics: mc");
  }
  if (const deck::Value* windows = deck["mc"].find("weight_windows"))
    windows->fail("the adjoint solve makes the windows; remove these (mc.weight_windows=null)");
  check_filtered_tallies(model, inputs->options, /*is_split=*/true);
  const std::string unbiased = "cannot be biased by an adjoint solve; use physics: mc";
  refuse_source_keys(model, {"position", "direction", "file"}, unbiased);
  for (const Source& source : model.sources) {
    const std::optional<Spectrum>& energy = source.energy;
    if (!energy || (energy->kind <= Spectrum::Kind::watt && energy->kept_fraction() == 1)) continue;
    throw InputError(source.where,
                     "an `energy` with `normal`, `power_law`, `mixture` or `between` " + unbiased +
                         ", or give it as `points`");
  }
  // Biasing needs the volumes of the deck's sources. They come before the incoming faces.
  std::ranges::move(
      deck_source_terms(model, inputs->fissile, /*needs_fills=*/true, inputs->volume_calculator),
      inputs->source_terms.begin());
  return {.plan = plan_of(model, inputs),
          .collapse =
              [&model, inputs](const std::vector<double>& edges, int order) {
                return collapse_infinite_media(model, *inputs, edges, order);
              },
          .make =
              [inputs](const RunContext& run_context, const ImportanceMap& map,
                       const Tally& cadis_tally, std::vector<double>& target_weights) {
                inputs->options.cadis_tally = &cadis_tally;
                inputs->source_terms = split_by_energy(
                    inputs->source_terms, map,
                    inputs->data ? inputs->data->physics.highest_energy : unbounded);
                auto run = std::make_unique<FixedSourceRun>(run_context, inputs);
                target_weights = run->use_importance(map);
                return run;
              }};
}

PackageType package_type() {
  return {.name = "mc",
          .description = "Monte Carlo neutron transport, in groups or with continuous energy.",
          .section = options_schema(),
          .model = model_support(),
          .units = UnitSystem::neutron(),
          .own_files = {"mgxs.h5", "summary.h5", "statepoint.*.h5"},
          .plan = plan};
}

}  // namespace quintet::mc
