// The keys of the `mc` section, with their defaults and help texts.

#include "physics/common/read/edges.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/mc/data/library.hpp"
#include "physics/mc/openmc/statepoint.hpp"
#include "physics/mc/options.hpp"

namespace quintet::mc {
namespace {

using schema::boolean, schema::choice, schema::field, schema::integer, schema::number;
using schema::defaulted, schema::either, schema::map, schema::optional, schema::required;

schema::Schema windows_schema() {
  const schema::Schema energy = number().in("eV").at_least(0);
  return map({
      optional("mesh", map(read::axis_keys()),
               "The mesh on which the weight windows are given; by default the model's mesh."),
      optional("energy", either({read::edge_list(energy), read::edge_range(energy, "energy")}),
               "The edges of the windows' energy bins. The outermost bins extend to all energies. "
               "A group takes the bin that holds its middle."),
      optional(
          "lower", schema::one_or_list(field().at_least(0)).not_empty(),
          "The lower weight bound, evaluated at each cell's centre: one for all energies, or one "
          "for each energy bin or group. A source particle has weight 1, and 0 means no window."),
      optional("table", schema::list(number().at_least(0)).not_empty(),
               "In place of `lower`, the lower weight bound of each cell, in one flat list ordered "
               "as [x][y][z], or as [x][y][z][energy bin or group]."),
      optional("relative", schema::boolean(),
               "Whether only the ratios of the bounds count. They are then scaled so that a source "
               "particle starts with about the survival weight."),
      defaulted("survival_ratio", number().above(1), "3",
                "The weight of a particle that survives roulette, over the lower bound."),
      defaulted("upper_ratio", number().at_least(2), "5",
                "The weight above which a particle is split, over the lower bound."),
      defaulted("max_split", integer().at_least(2).at_most(1000), "10",
                "The most particles that one split may make."),
  });
}

schema::Schema multigroup_schema() {
  const schema::Schema energy = number().in("eV").at_least(0);
  return map({
      optional("groups", either({read::edge_list(energy), read::edge_range(energy, "energy")}),
               "The edges of the energy groups; by default 77 groups that suit thermal and fast "
               "systems alike, and more where a thick material has windows between its resonances. "
               "The outermost groups extend to all energies."),
      defaulted("order", integer().at_least(0).at_most(9), "3",
                "The highest Legendre moment of scattering."),
  });
}

schema::Schema tally_target_schema() {
  return map({
      required("tally", schema::text(), "The name of the tally."),
      optional("scores", schema::one_or_list(schema::text()), "By default all its scores."),
      optional("relative_error", number().above(0), "The sigma / mean to reach in every bin."),
      optional("sigma", number().above(0), "The sigma to reach in every bin, in the score's unit."),
      defaulted("ignore_zeros", boolean(), "false",
                "Whether a bin without a score passes. Otherwise the run waits for it."),
  });
}

schema::Schema target_schema() {
  return map({
      optional("k_sigma", number().above(0), "The standard deviation of k to reach."),
      optional("k_relative_error", number().above(0), "The sigma / mean of k to reach."),
      optional("tally", schema::text(), "The name of the tally that must reach `relative_error`."),
      optional(
          "relative_error", number().above(0).below(1),
          "The relative error (sigma / mean) to reach in every bin of `tally` that can score."),
      optional("tallies", schema::list(tally_target_schema()).not_empty(),
               "Further errors to reach, for any tallies and scores, as OpenMC's triggers are."),
      optional("least_batches", integer().at_least(1),
               "The active batches after which the errors are first tested; by default 10."),
      optional("interval", integer().at_least(1),
               "The batches from one test to the next; by default 1."),
  });
}

/// The keys that choose continuous-energy data.
std::vector<schema::Key> nuclear_data_keys() {
  return {
      optional("library", schema::file(where_to_get_data),
               "The cross_sections.xml of a continuous-energy library in OpenMC's format; by "
               "default $OPENMC_CROSS_SECTIONS."),
      optional("nearest_temperature", schema::one_or_list(schema::text()),
               "The nuclides and thermal tables, or `all`, whose data are taken at the nearest "
               "stored temperature, however far that is from the material's."),
      defaulted("temperature_method", choice({"broaden", "nearest", "interpolation"}), "broaden",
                "How data are brought to a material's temperature: by Doppler broadening; or, as "
                "in OpenMC, by taking the nearest that is stored, or by mixing the two around it."),
      defaulted("temperature_tolerance", number().in("K").at_least(0), "10 K",
                "With `nearest` or `interpolation`, how far a stored temperature may be from one "
                "that it stands for."),
      defaulted("probability_tables", boolean(), "true",
                "Use the library's probability tables for unresolved resonances."),
  };
}

}  // namespace

schema::Schema options_schema() {
  using dimensions::flux;
  std::vector<schema::Key> keys{
      defaulted("mode", choice({"auto", "fixed_source", "eigenvalue", "transient"}), "auto",
                "The kind of run. `auto` is the mode in the deck's `transport` section, if it "
                "names one; else transient if the deck has `time`, else fixed_source if it has "
                "sources or incoming flux, else eigenvalue."),
      defaulted("particles", integer().at_least(1).at_most(1e10), "10000",
                "The number of source particles in each batch, on all ranks together."),
      defaulted(
          "batches",
          map({defaulted(
                   "inactive", integer().at_least(0), "30",
                   "The fewest batches at the start of an eigenvalue run that are not scored. More "
                   "are run until the fission source has converged, unless this is 0."),
               defaulted(
                   "active", integer().at_least(1), "50",
                   "The batches that are scored; with a `target`, the most that are run. In a "
                   "transient, the number of independent populations that advance together."),
               defaulted("fixed", boolean(), "false",
                         "Run exactly these batches, as OpenMC does. The fission source is not "
                         "accelerated, and if it has not converged, or a `target` is missed, there "
                         "is only a warning.")}),
          "{}", "The numbers of batches. Statistical errors come from the spread between them."),
      defaulted("seed", integer().at_least(0).at_most(9e15), "1",
                "The seed of the random numbers. Runs with different seeds are independent."),
      optional("target", target_schema(),
               "Statistical errors at which a steady run stops, after at least 10 active batches. "
               "The run fails if they are not all reached within `batches.active`."),
      defaulted("geometry", choice({"exact", "mesh"}), "exact",
                "`exact` tracks particles through the shapes and lattices themselves. `mesh` "
                "tracks through the cells of the mesh, in which materials mix by volume."),
      defaulted("points", choice({"exact", "cell"}), "exact",
                "`exact` estimates a tally at its `points` themselves, by the next-event "
                "estimator. `cell` gives the mean over the mesh cell that holds each, which is "
                "faster."),
      defaulted(
          "negative_scattering", choice({"auto", "signed", "positive"}), "auto",
          "How to sample multigroup scattering that is negative at some angles: exactly, with "
          "`signed` weights, or by the closest `positive` distribution. `auto` chooses for "
          "each material, and refuses a problem that neither suits."),
      defaulted("implicit_capture", boolean(), "false",
                "Lower a particle's weight at each collision, in place of absorbing the particle "
                "(survival biasing)."),
      defaulted("fission_neutrons", boolean(), "true",
                "Whether a fixed-source run follows the neutrons from fission."),
      optional(
          "cutoff",
          map({optional(
                   "energy", number().in("eV").above(0),
                   "With continuous energy, a neutron ends when a collision leaves it below this."),
               optional("time", number(dimensions::time).above(0),
                        "In a fixed-source run, every neutron ends at this time.")}),
          "Limits beyond which neutrons are not followed, and so score nothing."),
      defaulted("roulette",
                map({defaulted("below", number().above(0), "0.25",
                               "The weight below which a particle plays Russian roulette."),
                     defaulted("survival", number().above(0), "1",
                               "The weight of a particle that survives roulette.")}),
                "{}",
                "Russian roulette, which ends particles of low weight at random. It applies "
                "wherever there is no weight window."),
      optional("weight_windows", windows_schema(),
               "Bounds on a particle's weight by cell and energy, enforced by splitting and "
               "roulette after each collision, and after each mean free path of a flight."),
      optional("multigroup", multigroup_schema(),
               "Writes mgxs.h5, a library of multigroup cross sections for `transport`, by "
               "collapsing the continuous-energy data with this run's flux."),
      openmc::statepoint_key(),
      optional(
          "entropy_mesh", map(read::axis_keys()),
          "The mesh for the Shannon entropy, which shows whether the fission source has converged. "
          "By default it spans the fissile regions, with about 20 particles a cell."),
      optional("power", number().in("W").above(0),
               "Scales an eigenvalue run to this fission power in the modelled domain; by default "
               "as in the `transport` section."),
      optional(
          "initial",
          either({choice({"zero"}),
                  map({required("flux", schema::one_or_list(field(flux).at_least(0)),
                                "The scalar flux at t = 0, by group. It is isotropic, and there "
                                "are no delayed-neutron precursors.")})}),
          "A transient's state at t = 0; by default as in the `transport` section, else zero."),
      optional("reactivity", field(),
               "A function of t: a transient's fission yield is divided by 1 - reactivity. By "
               "default as in the `transport` section."),
      defaulted("fields", boolean(), "true",
                "Score the flux and reaction rates on the model's mesh, if it has one."),
      defaulted("max_segments", integer().at_least(1).at_most(1e15), "1e7",
                "The most segments (paths between collisions or surface crossings) in one history. "
                "A particle that needs more is counted as lost."),
  };
  const std::vector<schema::Key> data = nuclear_data_keys();
  keys.insert(keys.begin() + 1, data.begin(), data.end());
  return map(with_loop_keys(schema::changeable(
      keys,
      {"particles", "batches", "seed", "target", "implicit_capture", "roulette", "weight_windows",
       "multigroup", "entropy_mesh", "reactivity", "fields", "max_segments", "statepoint"})));
}

}  // namespace quintet::mc
