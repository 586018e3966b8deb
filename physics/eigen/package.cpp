#include "physics/eigen/package.hpp"

#include "physics/eigen/deck/options.hpp"
#include "physics/eigen/run/eigen_run.hpp"
#include "physics/eigen/run/matrix_problem.hpp"
#include "physics/eigen/run/nuclear_problem.hpp"

namespace quintet::eigen {
namespace {

template <class Problem, class Inputs>
Plan plan_for(const deck::Value& section) {
  const auto inputs = std::make_shared<const Inputs>(section);
  return {.split = Split::none,
          .warnings = inputs->warnings,
          .estimate =
              [inputs](const Decomposition& decomposition) {
                // With Split::none, all the ranks lie along the last axis.
                return Problem::estimate(*inputs, decomposition.ranks()[2]);
              },
          .make =
              [inputs](const RunContext& run_context) {
                return std::make_unique<EigenRun>(std::make_unique<Problem>(inputs, run_context),
                                                  inputs->solver, run_context);
              }};
}

Plan plan(const deck::Value& deck, const Model& /*model*/) {
  const deck::Value& section = deck["eigen"];
  if (section.has("matrix")) return plan_for<MatrixProblem, MatrixInputs>(section);
  return plan_for<NuclearProblem, NuclearInputs>(section);
}

}  // namespace

PackageType package_type() {
  return {.name = "eigen",
          .description = "The lowest states of a nucleus, or of any real symmetric matrix.",
          .section = options_schema(),
          .units = UnitSystem::nuclear(),
          .length_unit = "fm",
          .own_files = {"states.h5"},
          .plan = plan};
}

}  // namespace quintet::eigen
