#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/deck/node.hpp"
#include "mesh/blocks/planner.hpp"
#include "physics/common/model_support.hpp"
#include "physics/mhd/gas_expressions.hpp"
#include "physics/mhd/pointwise/methods.hpp"
#include "physics/mhd/step/boundary_fluxes.hpp"

namespace quintet::mhd {

/// A field whose gradient triggers refinement. Its `count` components start at the index `first`
/// among the quantities that formulas may use: density, velocity, pressure and so on
/// (FormulaInputs), followed by the passive scalars.
struct RefinementField {
  int first = 0;
  int count = 1;
  bool is_positive = false;  ///< if true, its gradient is compared with its local value
};

/// The boundary condition on a face of the domain that is not periodic.
struct FaceCondition {
  FaceKind kind = FaceKind::outflow;
  std::optional<Expression> where;  ///< nonzero on the part that has `kind`; empty for all of it
  FaceKind elsewhere = FaceKind::outflow;
  std::uint32_t negated = 0;  ///< at a wall, as in BoundaryRule
  bool is_outflow_hydrostatic = false;
  bool forbids_inflow = false;
  bool needs_own_ghosts = false;  ///< whether BoundaryGhosts must overwrite those of the rule

  [[nodiscard]] bool has(FaceKind some) const { return kind == some || elsewhere == some; }
};

/// The default floors, as fractions of the least initial density and pressure.
inline constexpr double default_density_floor = 1e-8;
inline constexpr double default_pressure_floor = 1e-12;

/// The checked settings of an MHD run, in code units.
struct Options {
  Gas gas;
  Method method;
  int stages = 3;      ///< the Runge-Kutta stages in a step
  double cfl = 0;      ///< the Courant number
  double damping = 0;  ///< alpha of Dedner's divergence cleaning (docs/mhd-methods.md, eq. 5)
  std::optional<double> density_floor;   ///< empty for the default above
  std::optional<double> pressure_floor;  ///< likewise

  Index3 block{};                ///< the cells in a block along each axis
  RootBlocks roots;              ///< the grid of unrefined blocks, each the root of an octree
  BoundaryRules boundary_rules;  ///< how the ghost cells outside the domain are filled
  std::array<FaceCondition, faces_per_block> faces;  ///< by 2 * axis + side
  std::vector<RefinementField> refinement_fields;
  std::optional<Expression> refine_where;  ///< refines the cells in which it is not zero

  std::vector<std::string> scalar_names;
  std::vector<FormulaInput> inputs;  ///< the names that formulas may use, as in FormulaInputs
  GasExpressions initial;
  /// An initial cell, or a ghost cell at an inflow, is the mean of the deck's expressions over this
  /// many points along each axis.
  int samples = 1;
  std::uint64_t seed = 0;  ///< of random() in the deck's expressions
  /// The gas outside each face of the domain, by 2 * axis + side; empty unless it is an inflow.
  std::array<std::optional<GasExpressions>, faces_per_block> inflow;
  std::array<Location, faces_per_block> inflow_locations;  ///< in the deck, for messages

  std::vector<Expression> gravity;          ///< empty, a potential, or the three components of g
  std::vector<Expression> heating_cooling;  ///< empty, or the heating and then the cooling
  Location gravity_location;                ///< in the deck, for messages
  Location heating_cooling_location;        ///< likewise
  /// The doubles in each cell that the formulas of tallies and of refinement keep between steps.
  int kept_diagnostic_terms = 0;
  bool is_driven_in_time = false;  ///< whether any inflow or source depends on t

  /// Messages about the deck, to be logged when the run starts.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

[[nodiscard]] schema::Schema options_schema();
/// The keys that this package accepts in the deck's `mesh`, `boundaries`, `tallies` and `time`.
[[nodiscard]] ModelSupport model_support();

/// The deck's units: code units, unless `mhd.units` ties them to physical ones.
[[nodiscard]] UnitSystem units_of_deck(const deck::Node& deck);

/// Reads the `mhd` section of a whole deck, and checks the model against it. Throws InputError.
[[nodiscard]] Options read_options(const deck::Value& deck, const Model& model);

}  // namespace quintet::mhd
