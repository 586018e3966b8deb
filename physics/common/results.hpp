#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "physics/common/idle_input.hpp"
#include "physics/common/tally_result.hpp"

namespace quintet {

/// A result that the screen and the top of the report show, such as {"k-effective", "0.96240"}.
struct Headline {
  std::string label;
  std::string value;
};

/// A small table for the report, such as a balance. The first cell of each row is its label.
struct ResultTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

/// The final results of a package, for summary.json, the report and the screen. Only the root
/// rank's copy is used.
struct Results {
  /// The object `results` of summary.json. The run loop adds `tallies` to it, and in a
  /// time-dependent run `steps` and `time`.
  nlohmann::ordered_json values = nlohmann::ordered_json::object();
  /// The object `performance` of summary.json, which holds such things as the package's rate. The
  /// run loop adds the times and the memory.
  nlohmann::ordered_json performance = nlohmann::ordered_json::object();
  std::vector<Headline> headlines;  ///< the few main results, already formatted as text
  std::vector<TallyResult> tallies;
  std::string method;  ///< one line that names the numerical method, for the top of the report
  std::vector<ResultTable> tables;
  /// Warnings of input that starts after the end of the run. They are given only if the run has
  /// reached its end.
  std::vector<std::string> idle_warnings;
  /// The input that has not acted since the package was made. It is warned of likewise.
  std::vector<IdleInput> idle_inputs;
  /// The package's own figures, as HTML. If there are any, the report draws no figures for the
  /// results in `tallies` that the deck did not ask for.
  std::string figures;
  /// Whether the figures come before all the tables, which then keep their order.
  bool figures_first = false;
  /// The point through which the report slices 3D fields; by default each field's peak. Unlike the
  /// other members, it must be set on every rank.
  std::optional<Vector3> focus;
};

}  // namespace quintet
