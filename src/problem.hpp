#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "physics/common/package.hpp"
#include "src/schedule.hpp"

namespace quintet {

/// The schema of a whole deck. The section of `chosen`, if given, gets its defaults when absent.
[[nodiscard]] schema::Schema deck_schema(const std::vector<PackageType>& packages,
                                         const PackageType* chosen = nullptr);

/// A deck that has passed every check, and all that follows from it without allocating by the cell.
/// It stays in place, because the plan may point into it.
class Problem {
 public:
  /// Throws InputError. Not collective. `packages` must outlive the problem.
  Problem(const std::filesystem::path& deck_file, const std::vector<std::string>& deck_overrides,
          const std::vector<PackageType>& packages);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  /// The deck's title, or else the name of its file.
  [[nodiscard]] std::string title() const;
  /// A time with its unit.
  [[nodiscard]] std::string time_text(double time, int digits) const;

  std::filesystem::path file;
  std::vector<std::string> overrides;
  const PackageType* type = nullptr;
  UnitSystem units;
  schema::Schema schema;
  deck::Value deck;
  Model model;
  Plan plan;
  std::vector<StreamOptions> streams;
  CheckpointOptions checkpoints;
};

}  // namespace quintet
