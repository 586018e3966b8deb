// Builds Inputs: the options, nuclear data, tallies and sources of a Monte Carlo run, read and
// checked before any particle is tracked.

#include "physics/mc/run/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "physics/common/group_data.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/neutron_model.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/mc/data/coverage.hpp"
#include "physics/mc/mgxs/windows.hpp"
#include "physics/mc/neutron/multigroup.hpp"
#include "physics/mc/neutron/negative_scattering.hpp"
#include "physics/mc/run/fields.hpp"
#include "physics/mc/source/limits.hpp"
#include "physics/mc/tallies/cell_blocks.hpp"
#include "physics/mc/tallies/family_sums.hpp"
#include "physics/mc/tallies/filtered_setup.hpp"
#include "physics/mc/tallies/near_field.hpp"
#include "physics/mc/tallies/tally_setup.hpp"

namespace quintet::mc {

Inputs::Inputs(const deck::Value& deck, const Model& model)
    : volume_calculator(model), deck_(&deck) {
  // The last material is always void.
  if (model.materials.size() < 2) deck["mc"].fail("mc needs `materials`");
  // Every boundary of the type `incoming` must give its `flux`.
  require_incoming_flux(model);
  require_group_data(model);
  check_boundary_conditions(model);
  add_tallies(deck, model);
  add_materials(deck, model);
  options = read_options(deck, model, std::ranges::count(fissile, 1) > 0, warnings);
  if (data) check_coverage(deck, model, *data, options, volume_calculator, warnings);
  if (!data) add_signs(deck, model);
  check_filtered_tallies(model, options, /*is_split=*/!options.windows.lower.empty() ||
                                             std::ranges::count(is_signed, 1) > 0);
  add_source_terms(deck, model);
  // The rest applies only if this continuous-energy run is to generate multigroup cross sections
  // (MGXS), on the groups of `options.multigroup`.
  if (options.multigroup.edges.empty()) return;
  // The test is on the lower edge of the highest group.
  if (const double highest = data->physics.highest_energy;
      options.multigroup.edges.end()[-2] >= highest) {
    deck["mc"]["multigroup"].fail(fmt::format(
        "has a group above {:g} eV, where the data of some nuclide end; remove it", highest));
  }
  // `layout` gives each score its place in one array of tally values. The sums for the cross
  // sections go at the end of that array.
  mgxs_layout = {.materials = static_cast<int>(data->materials.size()),
                 .order = options.multigroup.order,
                 .first = layout.size};
  undivided_edges = options.multigroup.edges;
  set_groups(deck["mc"]["multigroup"].has("groups")
                 ? undivided_edges
                 : edges_around_windows(undivided_edges, options.multigroup.order, model, *data));
}

Inputs::Inputs(const Inputs& continuous, const Model& model)
    : volume_calculator(model), options(continuous.options), deck_(continuous.deck_) {
  options.multigroup = {};
  options.target = {};
  options.power.reset();
  options.tracks_time = false;
  options.windows.lower.clear();
  add_materials(*deck_, model);
  add_signs(*deck_, model);
  add_source_terms(*deck_, model);
}

void Inputs::set_groups(const std::vector<double>& edges) {
  options.multigroup.edges = edges;
  mgxs_layout.bins = static_cast<int>(edges.size()) - 1;
  layout.size = mgxs_layout.first + mgxs_layout.size();
}

Families Inputs::families() const {
  if (options.mode != Mode::eigenvalue) return {};
  const std::int64_t blocks =
      field_tallies.empty() ? 0 : CellBlocks::of(field_tallies.front().mesh).size();
  return family_layout(first_field_value + blocks, layout.size + near_field_values);
}

void Inputs::add_tallies(const deck::Value& deck, const Model& model) {
  check_tally_filters(model, volume_calculator);
  const bool needs_cells = wants_fields(deck, model) || deck["mc"]["geometry"].text() == "mesh";
  // The limit on cells times groups keeps their index within an int.
  if (needs_cells &&
      static_cast<double>(model.grid.all().size()) * std::max(model.groups, 1) > 2e9) {
    deck["mesh"].fail(
        "has too many cells for mc, whose ranks each hold them all; use fewer, or set "
        "mc.fields to false and mc.geometry to exact");
  }
  if (wants_fields(deck, model))
    field_tallies = make_field_tallies(model, wants_group_flux(deck, model));
  for (const Tally& tally : model.tallies) layout.add(tally);
  first_field_value = layout.size;
  near_field_values = NearFieldVariance::value_count(model);
  for (const Tally& tally : field_tallies) layout.add(tally);
}

void Inputs::add_materials(const deck::Value& deck, const Model& model) {
  if (!model.has_continuous_energy()) {
    // Refuse multigroup cross sections that cannot be sampled.
    check_probabilities(model);
    for (const Material& material : model.materials)
      fissile.push_back(material.is_fissile() ? 1 : 0);
    return;
  }
  const std::filesystem::path index = library_path(deck["mc"]);
  DataRequest request{index, deck["mc"].find("nearest_temperature"),
                      deck["mc"]["temperature_method"].choice<TemperatureRule>(
                          {"interpolation", "broaden", "nearest"}),
                      deck["mc"]["temperature_tolerance"].number(),
                      deck["mc"]["probability_tables"].boolean()};
  if (deck["mc"].has("multigroup")) request.sampled_energies = window_energies();
  data = load_nuclear_data(model, request, layout.scores, arena);
  // `files` lists the data files whose checksums the run records. A library index that the deck
  // names is recorded with the deck's other files, so only the default one is added here.
  if (!deck["mc"].has("library")) files.push_back(index);
  files.insert(files.end(), data->files.begin(), data->files.end());
  warnings = data->warnings;
  for (const MaterialRecord& record : data->materials) fissile.push_back(record.is_fissile ? 1 : 0);
  fissile.push_back(0);  // void
  if (std::ranges::count(fissile, 1) == 0)
    std::ranges::move(fission_tally_warnings(model), std::back_inserter(warnings));
}

void Inputs::add_signs(const deck::Value& deck, const Model& model) {
  is_signed = choose_signed_materials(deck["mc"]["negative_scattering"], model,
                                      options.mode == Mode::eigenvalue, warnings);
  if (std::ranges::count(is_signed, 1) == 0) return;
  // Signed weights grow from collision to collision.
  WeightWindowOptions& windows = options.windows;
  windows.split_above = 2 * std::max(windows.roulette_survival, 1.0);
  windows.max_split = std::max(windows.max_split, 2);
}

void Inputs::add_source_terms(const deck::Value& deck, const Model& model) {
  if (options.mode == Mode::transient) {
    refuse_source_keys(model, {"birth_time", "file"},
                       "is for a steady run, whose tallies may have time bins; in a transient, "
                       "give the source a `time`, or a `rate` that depends on t");
  }
  const bool has_points = std::ranges::count(model.tallies, TallyPlace::points, &Tally::place) > 0;
  source_terms = deck_source_terms(model, fissile, /*needs_fills=*/has_points, volume_calculator);
  if (options.initial_flux != nullptr)
    initial_source_terms = {
        initial_flux_source_term(model, volume_calculator, *options.initial_flux)};
  if (options.mode != Mode::eigenvalue) {
    for (SourceTerm& source_term : boundary_source_terms(model, volume_calculator))
      source_terms.push_back(std::move(source_term));
    return;
  }
  // An eigenvalue run needs a first guess at the fission source, for its first batch. Unless the
  // deck has sources, that is `guess`, which is uniform over the fissile regions. Its boxes also
  // bound those regions.
  SourceTerm guess = fission_guess_source_term(model, fissile, deck["mc"].where());
  if (guess.subvolumes.empty()) {
    deck["mc"]["mode"].fail("no region of the domain holds a fissile material; add one");
  }
  fissile_bounds = guess.subvolumes.front().box;
  for (const SourceTerm::Subvolume& subvolume : guess.subvolumes)
    fissile_bounds = bounding_union(fissile_bounds, subvolume.box);
  if (options.entropy_mesh) {
    const Box shared = read::mesh_bounds(*options.entropy_mesh).intersection(fissile_bounds);
    if (shared.width(0) < 0 || shared.width(1) < 0 || shared.width(2) < 0) {
      deck["mc"]["entropy_mesh"].fail("holds no fissile material; move it there, or remove it");
    }
  }
  if (source_terms.empty()) source_terms.push_back(std::move(guess));
}

}  // namespace quintet::mc
