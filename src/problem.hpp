#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "physics/common/coupling.hpp"
#include "src/schedule.hpp"

namespace quintet {

/// Returns the schema of a whole deck. The `catalogue` lists the physics packages and couplings
/// that the executable offers. The sections of the `chosen` packages get their defaults even if the
/// deck leaves them out, and so does `coupling` if two are chosen.
[[nodiscard]] schema::Schema deck_schema(const Catalogue& catalogue,
                                         const std::vector<std::string>& chosen = {});

/// A deck that has passed every check, with its model, its plan and its output options. Nothing is
/// yet allocated per cell. It cannot be copied or moved, because the plan may point into it.
class Problem {
 public:
  /// Collective. Throws InputError. `catalogue` must outlive the problem. Each KEY=VALUE of
  /// `kept_defaults` replaces the default of a key that the deck leaves out.
  Problem(const std::filesystem::path& deck_file, const std::vector<std::string>& deck_overrides,
          const Catalogue& catalogue, const Communicator& ranks,
          const std::vector<std::string>& kept_defaults = {});
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// Validates a parsed deck, such as a checkpoint's, against this problem's schema, and returns it
  /// with its numbers evaluated in this problem's units and its defaults filled in. A coupling
  /// first adds its own defaults to `written`. Throws InputError.
  [[nodiscard]] deck::Value check(deck::Node& written) const;
  /// Names the packages for a message: one name, or two joined by " + ".
  [[nodiscard]] std::string physics_text() const;
  /// Returns the deck's title, or else the name of its file.
  [[nodiscard]] std::string title() const;
  /// Formats a simulated time with its unit.
  [[nodiscard]] std::string time_text(double time, int digits) const;

  const Catalogue& offered;  ///< the packages and couplings of the executable
  std::filesystem::path file;
  std::vector<std::filesystem::path> includes;  ///< the decks that `file` includes, at any depth
  std::vector<std::string> overrides;
  std::vector<std::string> physics;  ///< one package, or a pair
  /// The first package of `physics`, whose units, that of time included, serve for a coupled run.
  const PackageType* type = nullptr;
  const Coupling* coupling = nullptr;  ///< null unless `physics` is a pair
  std::vector<std::string> defaults;   ///< the paths of the keys that are left to their defaults
  /// The names of the files that packages write themselves, by which OutputFolder recognises an
  /// earlier run's output and sets it aside. All packages count, since that run may have had other
  /// physics.
  std::vector<std::string> package_files;
  UnitSystem units;  ///< the units of the deck's bare numbers
  /// The units of the output fields. They are `units`, except that coupling `mhd` to `imc` adds a
  /// unit of temperature.
  UnitSystem field_units;
  schema::Schema schema;
  deck::Value deck;
  Model model;  ///< what the packages' shared sections describe: mesh, materials, time and so on
  Plan plan;    ///< what the package will do: its fields, its memory and how to construct it
  std::vector<StreamOptions> streams;  ///< the entries of the deck's `output`
  CheckpointOptions checkpoints;
};

}  // namespace quintet
