#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/units.hpp"
#include "io/checkpoint.hpp"
#include "io/deck/node.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "io/field.hpp"
#include "io/particle_set.hpp"
#include "mesh/decomposition.hpp"
#include "physics/common/continuation.hpp"
#include "physics/common/formula.hpp"
#include "physics/common/log.hpp"
#include "physics/common/model_support.hpp"

// The interface between a physics package and the application. It has three stages: a PackageType
// says what a deck may hold, a Plan says what one deck would cost, and a Package solves that deck.
// docs/adding-a-package.md goes through an example.

namespace quintet {

class BlockMesh;
class NodalMesh;
struct Results;  // in results.hpp, which keeps the JSON library out of files with kernels

/// The step count and the simulated time of a run. The run loop keeps them, across restarts too.
struct Clock {
  std::int64_t steps = 0;  ///< completed
  double time = 0;         ///< stays 0 in a steady run
};

/// The state of an iterative solve. `not_converged` means that the solver has given up.
enum class Status : std::uint8_t { running, converged, not_converged };

/// What the progress line on the screen shows.
struct Progress {
  double fraction = 0;  ///< an estimate, from 0 to 1; in a time-dependent run the clock gives it
  std::string text;     ///< a few words, such as "k 0.96240, residual 3.1e-05"
};

/// A column of history.csv, which has a row for each step or iteration.
struct HistoryColumn {
  std::string name;
  bool logarithmic = false;  ///< whether the report plots it on a logarithmic scale
  bool plotted = true;       ///< whether the report plots it at all
  /// Whether it describes the work of a step and not the state, and so has no initial value.
  bool describes_step = false;
};

/// The particles that an output stream (one series of output files) asks for.
struct ParticleSelection {
  std::vector<std::string> species;
  std::optional<Condition> where;  ///< a condition in the names of Plan::particle_values
  double fraction = 1;             ///< the fraction of those particles to write
};

/// A solver that the run loop advances one step, batch or iteration at a time. Every method except
/// history_columns() and progress() is collective: it is called on all ranks together, and must
/// give them all the same answer.
class Package {
 public:
  Package() = default;
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  virtual ~Package() = default;

  /// Returns the longest time step that may be taken next. The run loop shortens it to land on
  /// output times and on the end time, unless Plan::never_shorten_step is set.
  [[nodiscard]] virtual double propose_step(const Clock& /*now*/) {
    return std::numeric_limits<double>::infinity();
  }
  /// Advances from `now` to `now.time + dt`. In a steady run it makes one iteration, and `dt` is 0.
  /// A long call should be Interruptible (core/interruption.hpp), or signals wait for it. Throws
  /// SolveError on a numerical failure, or InputError for a deck's expression that goes out of
  /// range. If every rank throws, fields() and results() are still called.
  virtual void advance(const Clock& now, double dt) = 0;
  /// The run loop asks for the status before every step. That includes the first step after
  /// restore(), when the tolerances may have changed. A time-dependent package always returns
  /// `running`, since the run loop knows when the run ends.
  [[nodiscard]] virtual Status status() const = 0;
  [[nodiscard]] virtual Progress progress() const = 0;
  /// Does a short piece of the work that follows a converged solve, such as estimating its error,
  /// and returns whether any is left. The pieces are not steps, but signals and checkpoints are
  /// handled between them. If it finds that the solve must go on, status() is `running` again.
  [[nodiscard]] virtual bool assess() { return false; }

  /// The columns of history.csv that follow `step` and, in a time-dependent run, `time` and `dt`.
  [[nodiscard]] virtual std::vector<HistoryColumn> history_columns() const = 0;
  /// Returns the values of those columns after the last step. A NaN among them ends the run as a
  /// numerical failure. A time-dependent run also calls it before the first step, for the initial
  /// values.
  [[nodiscard]] virtual std::vector<double> history_row() = 0;

  /// Returns the current values of the default fields of Plan::fields. The report gives the first
  /// fields the most figures.
  [[nodiscard]] virtual std::vector<Field> fields() = 0;
  /// Like fields(), but it gives all of `names`, and may leave out the others to save work.
  [[nodiscard]] virtual std::vector<Field> fields_among(const std::vector<std::string>& /*names*/) {
    return fields();
  }
  /// Like fields_among(), with any staggered values averaged to the centres of the cells.
  [[nodiscard]] virtual std::vector<Field> centred_fields(const std::vector<std::string>& names) {
    return fields_among(names);
  }
  /// Returns how far a moving window has carried the mesh from its position in the deck.
  [[nodiscard]] virtual Vector3 mesh_shift() const { return {}; }
  /// Returns the selected particles of the species named in Plan::species. They are valid until the
  /// next step.
  [[nodiscard]] virtual std::vector<ParticleSet> particles(const ParticleSelection& /*wanted*/) {
    return {};
  }
  /// Returns the refined mesh on whose blocks the fields lie, or null if they lie on this rank's
  /// box of the decomposition.
  [[nodiscard]] virtual const BlockMesh* refined_mesh() const { return nullptr; }
  /// Returns the unstructured mesh at whose nodes the fields lie, or null if there is none.
  [[nodiscard]] virtual const NodalMesh* nodal_mesh() const { return nullptr; }
  /// Called once, when the run ends for any reason. `solve_seconds` is the time spent in advance()
  /// and on the initial state before the first step, summed over all restarts.
  [[nodiscard]] virtual Results results(double solve_seconds) = 0;
  /// Called after results(), to write data that lie on no mesh, such as wave functions or a
  /// cross-section library.
  virtual void write_own_files(const std::filesystem::path& /*folder*/) {}
  /// Called after each step, to write any such files that are due before the end.
  virtual void write_due_files(const std::filesystem::path& /*folder*/) {}

  /// Writes the package's state to a checkpoint. It is called between steps and after the last one.
  /// Names that start with "run." are reserved for the run loop.
  virtual void save(CheckpointWriter& checkpoint) = 0;
  /// Reads the state back. It is called on a new package before any step, perhaps with a different
  /// decomposition from the one that saved the state, and with new values of the keys that the
  /// schema marks as changeable. Throws InputError for a new value that the state rules out.
  virtual void restore(const CheckpointReader& checkpoint) = 0;
};

/// What the application gives a package when it creates one. Every member outlives the package.
struct RunContext {
  const Model& model;
  const Decomposition& decomposition;
  const Communicator& communicator;
  Log& log;
  const Continuation& continuation = no_continuation();  ///< what restarts have changed in the deck
};

/// The estimated size of a run, for `quintet check` and the test of memory before a run. The
/// numbers are floating-point so that an absurd deck cannot overflow them.
struct Estimate {
  struct Size {
    std::string name;
    double count = 0;
  };
  std::vector<Size> sizes;  ///< such as {"directions", 80}; the run loop adds the grid's cells
  double bytes_per_rank = 0;
  /// The part of `bytes_per_rank` that does not shrink with more ranks.
  double replicated_bytes = 0;
  double root_bytes = 0;  ///< the extra memory that rank 0 needs during the set-up
  /// Where the need depends on how the solution evolves, the run may take this much less than
  /// `bytes_per_rank`, or this much more. The package must then stop before it outgrows the memory.
  double unused_bytes = 0;
  double growth_bytes = 0;

  [[nodiscard]] double least_bytes() const { return bytes_per_rank - unused_bytes; }
  [[nodiscard]] double most_bytes() const { return bytes_per_rank + growth_bytes; }
};

/// A package's description of the run that one deck asks for, made before anything large is
/// allocated.
struct Plan {
  bool time_dependent = false;  ///< if true, the deck must have a `time` section
  /// If true, the run loop never shortens a step. An output or the end of the run then comes with
  /// the first step that reaches its time.
  bool never_shorten_step = false;
  /// Whether the steps follow the solution's error, so that short ones say nothing of those to
  /// come.
  bool has_adaptive_steps = false;
  Split split = Split::blocks;                ///< how the grid is decomposed among the ranks
  std::vector<FieldDeclaration> fields;       ///< the fields that `output` may ask for
  std::vector<std::string> species;           ///< the particle species that `output` may ask for
  std::vector<FormulaInput> particle_values;  ///< the names that a stream's `where` may use
  /// If set, output files have the attributes of openPMD's ED-PIC extension.
  std::optional<EdPicAttributes> ed_pic_attributes;
  bool has_athdf_index = false;  ///< whether field files get an index in Athena++'s format, for yt
  std::vector<std::string> warnings;  ///< shown together with Model::warnings
  /// Files that the run reads but the deck does not name.
  std::vector<std::filesystem::path> data_files;
  /// Assignments such as "section.key=value" that give what was done before a key existed. A
  /// restart from a checkpoint that lacks the key takes them, unless the deck sets it.
  std::vector<std::string> former_defaults;
  /// Estimates the run's size from the decomposition of rank 0, which has the most cells. It is not
  /// collective.
  std::function<Estimate(const Decomposition&)> estimate;
  /// Creates the solver. Collective.
  std::function<std::unique_ptr<Package>(const RunContext&)> make;
};

/// The description of a physics package, as registered in src/main.cpp.
struct PackageType {
  std::string name;         ///< the value of `physics`, and the name of its section
  std::string description;  ///< one sentence
  /// The schema of the package's section, a map. A deck that lacks the section gets its defaults.
  schema::Schema section;
  ModelSupport model;              ///< the shared sections of a deck that the package reads
  UnitSystem units;                ///< the units of numbers that the deck writes without any
  std::string length_unit = "cm";  ///< the names of that system's units, for labels
  std::string time_unit = "s";
  /// If set, returns the unit system that an unchecked deck chooses, which replaces `units`.
  std::function<UnitSystem(const deck::Node& deck)> units_of_deck;
  /// The keys of its section that only say what to measure, and so need no step to act.
  std::vector<std::string> diagnostic_keys;
  /// The names of the files that a Package may write itself, which a new run moves aside. A * in a
  /// name stands for any text.
  std::vector<std::string> own_files;
  /// Reads and cross-checks the options in the whole checked deck; throws InputError. Cheap, and
  /// not collective. The deck and the model outlive the plan.
  std::function<Plan(const deck::Value& deck, const Model& model)> plan;
};

}  // namespace quintet
