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
#include "physics/common/log.hpp"
#include "physics/common/model.hpp"

// A package meets the run loop in three stages: a PackageType says what a deck may hold, a Plan
// says what one deck would cost, and a Package solves it.

namespace quintet {

class BlockMesh;
class NodalMesh;
struct Results;  // in results.hpp, which keeps the JSON library out of files with kernels

/// How far a run has come. The run loop keeps it, across restarts too.
struct Clock {
  std::int64_t steps = 0;  ///< completed
  double time = 0;         ///< stays 0 in a steady run
};

enum class Status : std::uint8_t { running, converged, not_converged };

struct Progress {
  double fraction = 0;  ///< an estimate, from 0 to 1; in a time-dependent run the clock gives it
  std::string text;     ///< a few words, such as "k 0.96240, residual 3.1e-05"
};

struct HistoryColumn {
  std::string name;
  bool logarithmic = false;  ///< how the report plots it
  bool plotted = true;
};

/// Which particles an output stream wants.
struct ParticleSelection {
  std::vector<std::string> species;
  std::optional<Expression> where;  ///< a formula in Plan::particle_values
  double fraction = 1;
};

/// A solver that is taken one step, batch or iteration at a time. Every method but
/// history_columns() and progress() is called on all ranks together, and must give them all the
/// same answer.
class Package {
 public:
  Package() = default;
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  virtual ~Package() = default;

  /// The longest time step to take next. The run loop shortens it to land on outputs and the end,
  /// unless Plan::keeps_its_step.
  [[nodiscard]] virtual double propose_step(const Clock& /*now*/) {
    return std::numeric_limits<double>::infinity();
  }
  /// Goes from `now` to `now.time + dt`; in a steady run, makes one iteration, and `dt` is 0.
  /// Signals and checkpoints wait for it, so it should be short. Throws SolveError on a numerical
  /// failure, or InputError for an expression that goes out of range. If every rank throws,
  /// fields() and results() are still called.
  virtual void advance(const Clock& now, double dt) = 0;
  /// Asked before every step, also the first after restore(), when the tolerances may be new. A
  /// time-dependent package stays `running`; the run loop knows when it ends.
  [[nodiscard]] virtual Status status() const = 0;
  [[nodiscard]] virtual Progress progress() const = 0;

  /// The columns of history.csv that follow `step` and, in a time-dependent run, `time` and `dt`.
  [[nodiscard]] virtual std::vector<HistoryColumn> history_columns() const = 0;
  /// Their values after the last step. A NaN among them ends the run as a numerical failure.
  [[nodiscard]] virtual std::vector<double> history_row() = 0;

  /// The fields named in Plan::fields, now. The report pictures the first ones most fully.
  [[nodiscard]] virtual std::vector<Field> fields() = 0;
  /// The same, but those that are not among `names` may be left out.
  [[nodiscard]] virtual std::vector<Field> fields_among(const std::vector<std::string>& /*names*/) {
    return fields();
  }
  /// How far the mesh has moved from where the deck put it.
  [[nodiscard]] virtual Vector3 mesh_shift() const { return {}; }
  /// Of the species named in Plan::species. They are valid until the next step.
  [[nodiscard]] virtual std::vector<ParticleSet> particles(const ParticleSelection& /*wanted*/) {
    return {};
  }
  /// The refined mesh on whose blocks the fields lie; null if they lie on the decomposition's box.
  [[nodiscard]] virtual const BlockMesh* refined_mesh() const { return nullptr; }
  /// The same for an unstructured mesh, at whose nodes they lie.
  [[nodiscard]] virtual const NodalMesh* nodal_mesh() const { return nullptr; }
  /// Called once, when the run ends for any reason. `solve_seconds` is the time spent in advance()
  /// and in a call of fields() before the first step, before any restarts too.
  [[nodiscard]] virtual Results results(double solve_seconds) = 0;
  /// Called after results(), to write what lies on no mesh: wave functions, or a library.
  virtual void write_own_files(const std::filesystem::path& /*folder*/) {}

  /// Called between steps, and after the last. Names that start with "run." are the run loop's.
  virtual void save(CheckpointWriter& checkpoint) = 0;
  /// Called on a new package, perhaps with another decomposition, before any step.
  virtual void restore(const CheckpointReader& checkpoint) = 0;
};

/// What a package is handed. All of it outlives the package.
struct Setting {
  const Model& model;
  const Decomposition& decomposition;
  const Communicator& communicator;
  Log& log;
};

/// The size of a run. The numbers are real so that an absurd deck cannot overflow them.
struct Estimate {
  struct Size {
    std::string name;
    double count = 0;
  };
  std::vector<Size> sizes;  ///< such as {"directions", 80}; the run loop adds the grid's cells
  double bytes_per_rank = 0;
  double replicated_bytes = 0;  ///< the part of them that more ranks do not shrink
  double root_bytes = 0;        ///< what the first rank needs besides, during the set-up
};

/// What a package makes of one deck, before anything is allocated.
struct Plan {
  bool time_dependent = false;  ///< if so, the run loop insists on Model::time
  /// If so, outputs and the end come with the first step that reaches their time.
  bool keeps_its_step = false;
  Split split = Split::blocks;
  std::vector<std::string> fields;                ///< the names that `output` may ask for
  std::vector<std::string> species;               ///< the same for particles
  std::vector<std::string> particle_values;       ///< the names that a stream's `where` may use
  std::optional<PicMethods> pic_methods;          ///< if set, files follow openPMD's ED-PIC
  bool for_yt = false;                            ///< whether field files get an index for yt
  std::vector<std::string> warnings;              ///< like those of the model
  std::vector<std::filesystem::path> data_files;  ///< those read that the deck does not name
  /// Given the decomposition as rank 0, which has the most cells, sees it. Not collective.
  std::function<Estimate(const Decomposition&)> estimate;
  /// Collective.
  std::function<std::unique_ptr<Package>(const Setting&)> make;
};

/// A package as the executable lists it.
struct PackageType {
  std::string name;         ///< the value of `physics`, and the name of its section
  std::string description;  ///< one sentence
  schema::Schema section;   ///< a map; a deck that lacks it gets its defaults
  UnitSystem units;
  std::string length_unit = "cm";  ///< the names of that system's units, for labels
  std::string time_unit = "s";
  /// If set, the system that a deck not yet checked chooses in place of `units`.
  std::function<UnitSystem(const deck::Node& deck)> units_of_deck;
  /// The keys within its section that a restart may change, such as "tolerance".
  std::vector<std::string> restart_keys;
  /// Reads and cross-checks the options in the whole checked deck; throws InputError. Cheap, and
  /// not collective. The deck and the model outlive the plan.
  std::function<Plan(const deck::Value& deck, const Model& model)> plan;
};

}  // namespace quintet
