// The keys of the deck's `transport` section, with their defaults and help texts.

#include "physics/transport/options.hpp"

namespace quintet::transport {
namespace {

using schema::boolean, schema::choice, schema::integer, schema::number;
using schema::defaulted, schema::either, schema::map, schema::optional;

schema::Schema quadrature_schema() {
  const auto count = integer().at_least(1).at_most(1024);
  return map({
                 defaulted("type",
                           choice({"auto", "level_symmetric", "product", "double_gauss",
                                   "quadruple_range", "graded"}),
                           "auto",
                           "The type of the quadrature. `auto` chooses a set that suits the "
                           "geometry; with an `order` it is `level_symmetric`, which treats all "
                           "axes alike. `product` has Gauss-Legendre polar cosines and evenly "
                           "spaced azimuths. "
                           "`double_gauss` has a Gauss rule on each hemisphere, which is far more "
                           "accurate in slabs. `quadruple_range` has one on each octant, which is "
                           "so in two and three dimensions. `graded` crowds its directions "
                           "towards all three axes, for ducts."),
                 optional("order", integer().at_least(2).at_most(2048),
                          "The order N of the S_N quadrature, which must be even; 8 unless `polar` "
                          "and `azimuthal` are given. Level-symmetric sets go up to 16. For the "
                          "other types it stands for N/2 polar and N/2 azimuthal directions."),
                 optional("polar", count,
                          "The number of polar cosines in each octant of any set but a "
                          "level-symmetric one."),
                 optional("azimuthal", count,
                          "The number of azimuths in each octant of any set but a level-symmetric "
                          "one. A slab ignores it."),
             })
      .shorthand("type");
}

}  // namespace

schema::Schema options_schema() {
  using dimensions::flux;
  std::vector<schema::Key> keys{
      defaulted("mode", choice({"auto", "fixed_source", "eigenvalue", "transient"}), "auto",
                "The problem to solve. `auto` is transient if the deck has `time`, else "
                "fixed_source if it has sources or incoming flux, else eigenvalue."),
      defaulted("adjoint", boolean(), "false",
                "Whether to solve the adjoint equation, whose solution is the importance. With a "
                "fixed source, the adjoint source is `response`, or else the deck's sources and "
                "incoming flux."),
      optional("response", schema::text(),
               "The tally whose first score, summed over its bins, is the adjoint source. Its "
               "value under the deck's sources is reported as `response`."),
      optional("power", number().in("W").above(0),
               "Scales an eigenvalue run's flux to this fission power in the modelled domain."),
      defaulted("quadrature", quadrature_schema(), "{}",
                "The angular quadrature: the discrete directions and their weights."),
      defaulted("error_estimate", boolean(), "true",
                "Whether a steady run estimates the discretisation error of k, the response and "
                "the tallies, by solving again with another mesh and another quadrature."),
      optional("scattering_order", integer().at_least(0).at_most(32),
               "The highest Legendre order of scattering, N of P_N; by default, all that the "
               "materials have."),
      defaulted("scheme", choice({"auto", "diamond", "nodal"}), "auto",
                "The spatial scheme on a structured grid. `diamond` (diamond difference) is the "
                "fastest, for thin cells. `nodal` (linear nodal) stays accurate in cells of about "
                "one diffusion length. `auto` takes `diamond` where it is good, and otherwise "
                "`nodal`, for which it also cuts the cells that are too thick."),
      optional("element_order", integer().at_least(1).at_most(3),
               "On an unstructured mesh, the polynomial degree of the flux within an element; 1 if "
               "left out."),
      defaulted("first_collision", either({choice({"auto"}), boolean()}), "auto",
                "Whether to use a first-collision source: the uncollided flux is traced along "
                "rays, and only the collided flux is swept. This removes most ray effects, the "
                "streaks that a small source leaves along the discrete directions. `auto` "
                "traces the sources that are small enough to leave them, in a transient too; "
                "`true` needs a steady run."),
      optional("rays", integer().at_least(1).at_most(1e15),
               "The number of rays for the first-collision source; by default about 256 cross each "
               "cell."),
      defaulted(
          "solver", choice({"auto", "source_iteration"}), "auto",
          "The iterative method. `auto` is GMRES for linear problems, and Anderson acceleration "
          "for eigenvalues and fix-up. `source_iteration` has no acceleration of any kind."),
      defaulted(
          "acceleration", choice({"diffusion", "none"}), "diffusion",
          "The preconditioner of the `auto` solver. `diffusion` is diffusion-synthetic "
          "acceleration (DSA), which is left off while the sweeps converge quickly without it."),
      defaulted("fixup", either({choice({"auto"}), boolean()}), "auto",
                "Whether to use negative-flux fix-up, which sets a cell's negative outflows to "
                "zero and rebalances the cell. `auto` solves without it first, and goes on with "
                "fix-up if the scalar flux is negative anywhere; in a transient, only with "
                "`scheme: diamond`. Elements have no fix-up."),
      defaulted(
          "tolerance", number().at_least(1e-14).below(1), "1e-6",
          "The convergence tolerance. It bounds the relative change that one more sweep would make "
          "to the scalar flux in any cell, and the error in the particle balance."),
      defaulted("flux_floor", either({choice({"auto"}), number().above(0).at_most(1)}), "auto",
                "A flux below this fraction of the highest need only converge as closely as one at "
                "this level. `auto` goes as deep as the tallies and the field need."),
      defaulted("max_sweeps", integer().at_least(1), "10000",
                "The run fails if it has not converged after this many sweeps. In a transient, the "
                "limit applies to each solve."),
      defaulted("krylov_vectors", integer().at_least(2).at_most(500), "12",
                "The number of past steps that GMRES and Anderson acceleration keep. Each takes "
                "two copies of the flux moments. A slow solve takes more, up to 200, while they "
                "fit in 256 MB."),
      defaulted("time_scheme", choice({"sdirk2", "diamond", "backward_euler"}), "sdirk2",
                "The time integrator. `sdirk2`, a diagonally implicit Runge-Kutta method, is of "
                "second order and damps what a step does not resolve, at two solves a step. "
                "`diamond` (Crank-Nicolson) is of second order, but what it does not resolve "
                "oscillates. `backward_euler` is of first order."),
      defaulted("time_tolerance", number().at_least(1e-12).below(1), "2e-5",
                "The relative error of the flux in one step, from which the steps are chosen if "
                "`time` has only an `end`. A tenth of it takes about twice the steps."),
      defaulted("initial",
                either({choice({"zero", "steady", "critical"}),
                        map({schema::required(
                            "flux", schema::one_or_list(schema::field(flux).at_least(0)),
                            "The initial scalar flux in each group. It is isotropic, and there are "
                            "no delayed-neutron precursors.")})}),
                "zero",
                "The state at t = 0. `steady` is the solution for the sources at that time. "
                "`critical` is the fundamental mode, and divides the fission yield by its k."),
      defaulted("reactivity", schema::field(), "0",
                "The reactivity added in a transient, as a function of t, and not in dollars. The "
                "fission yield is divided by 1 - reactivity."),
  };
  // A steady solve uses the stored flux only as a guess, but a transient stores it by direction.
  keys = schema::changeable(keys, {"quadrature"}, schema::Changeable::if_steady);
  return map(
      schema::changeable(keys, {"power", "error_estimate", "rays", "solver", "acceleration",
                                "fixup", "tolerance", "flux_floor", "max_sweeps", "krylov_vectors",
                                "time_scheme", "time_tolerance", "reactivity"}));
}

}  // namespace quintet::transport
