#include "physics/common/read/edges.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/mc/data/library.hpp"
#include "physics/mc/options.hpp"

namespace quintet::mc {
namespace {

using schema::boolean, schema::choice, schema::field, schema::integer, schema::number;
using schema::defaulted, schema::either, schema::map, schema::optional, schema::required;

schema::Schema windows_schema() {
  const schema::Schema energy = number().in("eV").at_least(0);
  return map({
      optional("mesh", map(read::axis_keys()), "The windows' cells; by default the model's mesh."),
      optional("energy", either({read::edge_list(energy), read::edge_range(energy, "energy")}),
               "With continuous energy, the edges of bins. The outermost bins have no end."),
      optional("lower", schema::one_or_list(field().at_least(0)).not_empty(),
               "The lower bound at a cell's centre: one for all energies, or one for each bin or "
               "group. A source particle has weight 1, and 0 means no window."),
      optional(
          "table", schema::list(number().at_least(0)).not_empty(),
          "In place of `lower`, a number for each cell, nested as [x][y][z] and then by bin or "
          "group if wanted, in one flat list."),
      defaulted("survival_ratio", number().above(1), "3",
                "The weight of a particle that survives roulette, over the lower bound."),
      defaulted("upper_ratio", number().at_least(2), "5",
                "The weight above which a particle is split, over the lower bound."),
      defaulted("max_split", integer().at_least(2).at_most(1000), "10",
                "The most that a particle becomes at once."),
  });
}

schema::Schema multigroup_schema() {
  const schema::Schema energy = number().in("eV").at_least(0);
  return map({
      optional(
          "groups", either({read::edge_list(energy), read::edge_range(energy, "energy")}),
          "Their edges; by default 77 groups for thermal and fast systems alike. The outermost "
          "also take all that lies beyond them."),
      defaulted("order", integer().at_least(0).at_most(9), "3",
                "The highest Legendre moment of scattering."),
  });
}

schema::Schema target_schema() {
  return map({
      optional("k_sigma", number().above(0), "The standard deviation of k."),
      optional("tally", schema::text(), "The name of a tally."),
      optional("relative_error", number().above(0).below(1),
               "Of the worst bin of that tally, among those that have scored."),
  });
}

}  // namespace

schema::Schema options_schema() {
  const Dimension flux = dimensions::per_time / dimensions::area;
  return map(with_loop_keys({
      defaulted("mode", choice({"auto", "fixed_source", "eigenvalue", "transient"}), "auto",
                "`auto` is the mode in the deck's `transport` section, if it names one; else "
                "transient if the deck has `time`, else fixed_source if it has sources or incoming "
                "flux, else eigenvalue."),
      optional("library", schema::file(where_to_get_data),
               "The cross_sections.xml of a continuous-energy library in OpenMC's format; by "
               "default $OPENMC_CROSS_SECTIONS."),
      defaulted("particles", integer().at_least(1).at_most(1e10), "10000",
                "In each batch, on all ranks together."),
      defaulted("batches",
                map({defaulted("inactive", integer().at_least(0), "30",
                               "In an eigenvalue run, those in which the source converges."),
                     defaulted("active", integer().at_least(1), "50",
                               "Those that are scored; with a `target`, the most. In a transient, "
                               "independent populations that advance together.")}),
                "{}", "Errors come from the spread between batches."),
      defaulted("seed", integer().at_least(0).at_most(9e15), "1", "Of the random streams."),
      optional("target", target_schema(),
               "A steady run stops once all these errors are reached, after at least 10 active "
               "batches. It fails if they are not."),
      defaulted("geometry", choice({"exact", "mesh"}), "exact",
                "`mesh` tracks through the cells of the mesh, in which materials mix by volume."),
      defaulted("implicit_capture", boolean(), "false",
                "Lower a particle's weight at each collision, in place of absorbing it."),
      defaulted("roulette",
                map({defaulted("below", number().above(0), "0.25", "The weight that starts it."),
                     defaulted("survival", number().above(0), "1", "The weight of a survivor.")}),
                "{}", "Russian roulette, wherever there is no weight window."),
      optional("weight_windows", windows_schema(),
               "Bounds on the weight, kept by splitting and roulette after each collision, and "
               "after each mean free path of a flight."),
      optional("multigroup", multigroup_schema(),
               "Writes mgxs.h5: the materials collapsed with this run's flux, for `transport`."),
      optional("entropy_mesh", map(read::axis_keys()),
               "For the Shannon entropy of the fission source. By default it spans the fissile "
               "regions, with about 20 particles a cell."),
      optional("power", number().in("W").above(0),
               "Scales an eigenvalue run to this fission power in the modelled domain; by default "
               "as in the `transport` section."),
      optional(
          "initial",
          either({choice({"zero"}),
                  map({required("flux", schema::one_or_list(field(flux).at_least(0)),
                                "An isotropic scalar flux by group, with no precursors.")})}),
          "A transient's state at t = 0; by default as in the `transport` section, else zero."),
      optional(
          "reactivity", field(),
          "A function of t: a transient's fission yield is divided by 1 - reactivity, taken at "
          "the middle of each step. By default as in the `transport` section."),
      defaulted("fields", boolean(), "true",
                "Score the flux and reaction rates on the model's mesh, if it has one."),
      defaulted("max_segments", integer().at_least(1).at_most(1e15), "1e7",
                "A particle that needs more is counted as lost."),
  }));
}

}  // namespace quintet::mc
