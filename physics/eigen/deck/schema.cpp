// The keys of the deck's `eigen` section, with their help texts.

#include "physics/eigen/deck/options.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

using schema::boolean, schema::choice, schema::file, schema::integer, schema::list, schema::number;
using schema::defaulted, schema::either, schema::map, schema::optional, schema::required;

schema::Schema nuclide_schema() {
  const schema::Schema count = integer().at_least(0).at_most(max_nucleons);
  return either({schema::text(), map({required("protons", count, "The number of protons, Z."),
                                      required("neutrons", count, "The number of neutrons, N.")})});
}

schema::Schema hbar_omega_schema() {
  return number(dimensions::energy).at_least(1).at_most(1000);
}

schema::Schema by_species_schema() {
  return map({optional("proton", number(), "The value for protons."),
              optional("neutron", number(), "The value for neutrons.")});
}

schema::Schema interaction_schema() {
  const schema::Schema scaling =
      map({required("reference_mass", number().above(0),
                    "The mass number A at which the two-body elements hold unscaled."),
           required("power", number().at_least(-10).at_most(10),
                    "The two-body elements are multiplied by (A / reference_mass) to this power, "
                    "such as -0.3.")});
  return map({
                 optional("name", choice({"usdb", "minnesota"}),
                          "A built-in interaction: USDB for the sd shell, or the Minnesota "
                          "potential for no-core runs."),
                 optional("file", file(),
                          "An interaction file, in place of `name`. It may be gzipped."),
                 optional("format", choice({"snt", "int", "h2", "relative", "me3j"}),
                          "The format of `file`. By default it is inferred from the file's name "
                          "and first line."),
                 optional("space", file(),
                          "The .sps or .sp file that lists the orbits of an .int file."),
                 optional("first_n", integer().at_least(0).at_most(1),
                          "The radial quantum number n of the lowest orbit of each l in an .sps "
                          "file. By default 1, unless an orbit has 0."),
                 optional("core", nuclide_schema(),
                          "The inert core, such as O16, if the files do not give it."),
                 optional("convention", choice({"isospin", "xpn", "upn"}),
                          "How an .int file gives its two-body elements: with `isospin`, or for "
                          "protons and neutrons apart, normalised as by BIGSTICK (`xpn`) or "
                          "unnormalised as by NuShellX (`upn`). By default as the file shows."),
                 optional("mass_scaling", either({choice({"file", "none"}), scaling}),
                          "How the two-body elements scale with the mass number. By default as the "
                          "file gives, if the file says to use its scaling."),
                 optional("hbar_omega", hbar_omega_schema(),
                          "The oscillator energy for which an h2, relative or me3j file was made. "
                          "It is required for those files if there is no core."),
                 optional("truncation", list(integer().at_least(0).at_most(max_shell)).size(3),
                          "The e1max, e2max and e3max of an me3j file, if its name does not end "
                          "with them."),
                 defaulted("scale", number(), "1",
                           "A factor that multiplies all of this interaction, but not its "
                           "`coulomb` part."),
                 defaulted("coulomb", boolean(), "false",
                           "Adds the Coulomb force between point protons."),
             })
      .shorthand("name");
}

schema::Schema limit_schema() {
  const schema::Schema count = integer().at_least(0).at_most(max_nucleons);
  return map({
      required("orbits", schema::one_or_list(schema::text()).not_empty(),
               "The orbits whose nucleons are counted, such as 0f7/2 with n counted from 0, or "
               "f7/2 for every n."),
      defaulted("species", choice({"proton", "neutron", "both"}), "both",
                "The species whose nucleons are counted."),
      defaulted("min", count, "0", "The fewest nucleons in these orbits together."),
      optional("max", count, "The most nucleons in these orbits together."),
  });
}

}  // namespace

schema::Schema options_schema() {
  const schema::Schema count = integer().at_least(1).at_most(10000);
  std::vector<schema::Key> keys{
      optional("nucleus", nuclide_schema(), "The nucleus, such as Si28 or 28Si."),
      optional("interaction", schema::one_or_list(interaction_schema()).not_empty(),
               "The interactions, which are summed. With a core, the first gives the orbits of the "
               "valence space."),
      optional(
          "matrix", file(),
          "A Matrix Market file with a real symmetric matrix to solve, in place of a nucleus."),
      optional("nmax", integer().at_least(0).at_most(40),
               "The most oscillator quanta above the lowest configuration. Unless the interaction "
               "has a core, this makes a no-core run."),
      optional("hbar_omega", hbar_omega_schema(),
               "The energy quantum of the harmonic-oscillator basis. By default the interaction's; "
               "failing that, with a core, 45 A^(-1/3) - 25 A^(-2/3) MeV."),
      optional("limits", list(limit_schema()).size(0, ModelSpace::max_limits - 1),
               "Truncations of the basis: each bounds the number of nucleons in a set of orbits."),
      optional("states", either({count, schema::named(count)}),
               "How many of the lowest states to find, or how many of each spin and parity: `{0+: "
               "3, 5/2-: 1}`. By default 5, or all if there are fewer."),
      optional("two_m", integer().at_least(0).at_most(1000),
               "Twice the total angular-momentum projection M of the basis, which holds the states "
               "with J >= M. By default the lowest, 0 or 1."),
      optional("parity", choice({"positive", "negative", "both"}),
               "The parity of the states. By default that of the lowest configuration, or the "
               "opposite if `nmax` is odd."),
      optional("center_of_mass", number(dimensions::energy).at_least(0).at_most(1e4),
               "The Lawson term, which lifts spurious states: the energy added for each oscillator "
               "quantum of the centre of mass. By default 3 hbar omega in a no-core run, and more "
               "if that proves too little; otherwise 0."),
      optional("transitions", schema::one_or_list(choice({"E2", "M1"})),
               "The reduced transition probabilities, B(E2) and B(M1), to find from each state to "
               "all lower ones. By default both, for up to 20 states."),
      optional(
          "effective_charge", by_species_schema(),
          "The proton and neutron charges for E2 strengths and quadrupole moments, in units of e. "
          "By default the interaction file's; else 1.5 and 0.5 with a core, and 1 and 0 without."),
      optional("g_spin", by_species_schema(),
               "The proton and neutron spin g factors, for M1 strengths and magnetic moments. By "
               "default the interaction file's; else 5.5857 and -3.8261."),
      optional("g_orbital", by_species_schema(),
               "The proton and neutron orbital g factors, for M1 strengths and magnetic moments. "
               "By default the interaction file's; else 1 and 0."),
      defaulted("densities", boolean(), "false",
                "Writes the one-body transition densities of every tensor rank between all states "
                "to states.h5."),
      defaulted("hamiltonian", boolean(), "false",
                "Writes the two-body elements of the whole Hamiltonian to states.h5, for other "
                "programs."),
      defaulted("wave_functions", boolean(), "true", "Writes the eigenvectors to states.h5."),
      defaulted("solver", choice({"lanczos", "lobpcg"}), "lanczos",
                "The eigensolver: thick-restart Lanczos, or the block method LOBPCG, which needs "
                "more memory and suits a stored matrix."),
      defaulted("apply", choice({"auto", "stored", "factorised"}), "auto",
                "Whether the Hamiltonian is `stored` as a sparse matrix, or `factorised` and "
                "applied on the fly. `auto` chooses by estimates of time and memory."),
      optional(
          "tolerance", number(dimensions::energy).above(0),
          "The largest residual norm |H x - E x| of a converged state. By default 3e-4 MeV; for a "
          "matrix, 1e-9 of its largest row sum without penalties, and less if the eigenvalues "
          "prove small."),
      defaulted("max_iterations", integer().at_least(1), "10000",
                "The most iterations of the eigensolver in each solve; there is one solve for each "
                "spin and parity."),
  };
  // The results are rebuilt from the stored vectors, so all that is found from them may change.
  return map(schema::changeable(
      std::move(keys),
      {"transitions", "effective_charge", "g_spin", "g_orbital", "densities", "hamiltonian",
       "wave_functions", "solver", "apply", "tolerance", "max_iterations"}));
}

}  // namespace quintet::eigen
