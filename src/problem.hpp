#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "physics/common/coupling.hpp"
#include "src/schedule.hpp"

namespace quintet {

/// The schema of a whole deck. The sections of the `chosen` packages, and if they are a pair that
/// of their coupling, get their defaults when absent.
[[nodiscard]] schema::Schema deck_schema(const Catalogue& catalogue,
                                         const std::vector<std::string>& chosen = {});

/// A deck that has passed every check, and all that follows from it without allocating by the cell.
/// It stays in place, because the plan may point into it.
class Problem {
 public:
  /// Collective. Throws InputError. `catalogue` must outlive the problem.
  Problem(const std::filesystem::path& deck_file, const std::vector<std::string>& deck_overrides,
          const Catalogue& catalogue, const Communicator& ranks);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// Checks a deck of the same physics.
  [[nodiscard]] deck::Value check(deck::Node& written) const;
  /// The packages for a message: "mhd", or "mhd + pic".
  [[nodiscard]] std::string physics_text() const;
  /// The deck's title, or else the name of its file.
  [[nodiscard]] std::string title() const;
  /// A time with its unit.
  [[nodiscard]] std::string time_text(double time, int digits) const;

  std::filesystem::path file;
  std::vector<std::string> overrides;
  std::vector<std::string> physics;   ///< one package, or a pair
  const PackageType* type = nullptr;  ///< the first
  const Coupling* coupling = nullptr;
  std::vector<std::string> restart_keys;  ///< by their paths, beside those of every run
  UnitSystem units;
  UnitSystem field_units;  ///< the same, unless a coupling adds to them
  schema::Schema schema;
  deck::Value deck;
  Model model;
  Plan plan;
  std::vector<StreamOptions> streams;
  CheckpointOptions checkpoints;
};

}  // namespace quintet
