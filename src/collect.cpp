#include "src/collect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "core/suggest.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/override.hpp"
#include "io/escape.hpp"
#include "io/files.hpp"
#include "src/key_path.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Cells = std::vector<std::pair<std::string, std::string>>;

/// A tally with more values than this gets its columns only if it is named.
constexpr std::size_t most_unasked_values = 100;

struct Run {
  fs::path folder;
  Cells inputs;
  Cells results;
};

/// The members of a map go by key, and those of a list by index.
void flatten(const Json& value, const std::string& path, Cells& cells) {
  if (value.is_structured()) {
    for (const auto& item : value.items())
      flatten(item.value(), path.empty() ? item.key() : path + '.' + item.key(), cells);
  } else if (!value.is_null()) {
    cells.emplace_back(path, value.is_string() ? value.get<std::string>() : value.dump());
  }
}

/// A bin goes by its label, if its axis has labels. The one bin of a shape needs no name.
void flatten_bins(const Json& score, const Json& values, std::size_t depth, const std::string& path,
                  const char* suffix, Cells& cells) {
  if (!values.is_array()) return flatten(values, path + suffix, cells);
  const Json& axis = score.at("axes").at(depth);
  for (std::size_t bin = 0; bin < values.size(); ++bin) {
    const std::string name =
        axis.contains("labels") ? axis["labels"].at(bin).get<std::string>() : std::to_string(bin);
    const bool is_whole = axis.at("name") == "shape";
    flatten_bins(score, values[bin], depth + 1, is_whole ? path : fmt::format("{}.{}", path, name),
                 suffix, cells);
  }
}

Cells tally_cells(const Json& score, const std::string& path) {
  Cells cells;
  if (score.contains("mean")) flatten_bins(score, score["mean"], 0, path, "", cells);
  if (score.contains("sigma")) flatten_bins(score, score["sigma"], 0, path, ".sigma", cells);
  return cells;
}

Cells result_cells(const Json& summary, bool all_tallies) {
  Json results = summary.at("results");
  const Json tallies = results.contains("tallies") ? results["tallies"] : Json::object();
  if (results.is_object()) results.erase("tallies");
  Cells cells;
  flatten(results, "", cells);
  for (const auto& tally : tallies.items()) {
    for (const auto& score : tally.value().items()) {
      const Cells bins =
          tally_cells(score.value(), fmt::format("tallies.{}.{}", tally.key(), score.key()));
      const std::size_t values = bins.size() / (score.value().contains("sigma") ? 2 : 1);
      if (all_tallies || values <= most_unasked_values)
        cells.insert(cells.end(), bins.begin(), bins.end());
    }
  }
  flatten(summary.at("performance"), "performance", cells);
  return cells;
}

Run read_run(const fs::path& folder, bool all_tallies) {
  const fs::path file = folder / "summary.json";
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw InputError({folder.string()},
                     "there is no summary.json here; name the output folders of runs");
  }
  try {
    const Json summary = Json::parse(read_file(file));
    Run run{.folder = folder,
            .inputs = {{"folder", folder.string()}, {"status", summary.at("status")}},
            .results = result_cells(summary, all_tallies)};
    for (const std::string assignment : summary.at("provenance").at("overrides")) {
      const std::size_t equals = assignment.find('=');
      const std::string key = assignment.substr(0, equals);
      // A key that is set whole undoes what was set within it.
      for (auto& [name, text] : run.inputs) {
        if (lies_within(name, key)) text.clear();
      }
      run.inputs.emplace_back(key, assignment.substr(equals + 1));
    }
    return run;
  } catch (const Json::exception& error) {
    throw InputError(
        {file.string()},
        fmt::format("this is not the summary of a run ({}); leave its folder out", error.what()));
  }
}

/// In the order in which they first appear.
std::vector<std::string> columns_of(const std::vector<Run>& runs, Cells Run::* part) {
  std::vector<std::string> columns;
  std::set<std::string> seen;
  for (const Run& run : runs) {
    for (const auto& [name, text] : run.*part) {
      if (seen.insert(name).second) columns.push_back(name);
    }
  }
  return columns;
}

/// Gives a run that does not override a key the single value, if any, that its deck has there.
void fill_from_deck(Run& run, const std::vector<std::string>& keys) {
  std::optional<deck::Node> written;
  const fs::path file = run.folder / "deck.yaml";
  for (const std::string& key : keys) {
    if (std::ranges::count(run.inputs, key, &Cells::value_type::first) > 0) continue;
    if (!written) written = fs::exists(file) ? deck::read(file) : deck::Node{};
    const deck::Node* value = deck::find_path(*written, key);
    if (value != nullptr) run.inputs.emplace_back(key, value->text);
  }
}

std::vector<std::string> choose(const std::vector<std::string>& columns,
                                const std::vector<std::string>& wanted) {
  std::vector<std::string> chosen;
  for (const std::string& part : wanted) {
    const std::size_t before = chosen.size();
    std::ranges::copy_if(columns, std::back_inserter(chosen),
                         [&](const std::string& column) { return lies_within(column, part); });
    if (chosen.size() == before) {
      throw InputError(
          fmt::format("--results: no run has '{}'{}", part, suggestion(part, columns)));
    }
  }
  return chosen;
}

/// Of two cells with one name, the later counts.
void append_cells(const Cells& cells, const std::vector<std::string>& columns, std::string& line) {
  const std::map<std::string, std::string> by_name(cells.rbegin(), cells.rend());
  for (const std::string& column : columns) {
    if (const auto cell = by_name.find(column); cell != by_name.end())
      line += escape_csv(cell->second);
    line += ',';
  }
}

}  // namespace

std::string collect_csv(const std::vector<fs::path>& folders,
                        const std::vector<std::string>& wanted) {
  std::vector<Run> runs;
  runs.reserve(folders.size());
  for (const fs::path& folder : folders) runs.push_back(read_run(folder, !wanted.empty()));
  const std::vector<std::string> inputs = columns_of(runs, &Run::inputs);
  std::vector<std::string> results = columns_of(runs, &Run::results);
  if (!wanted.empty()) results = choose(results, wanted);

  std::string table;
  for (const std::string& column : inputs) table += escape_csv(column) + ',';
  for (const std::string& column : results) {
    // `time` is both a result and a key of the deck.
    const bool is_taken = std::ranges::count(inputs, column) > 0;
    table += escape_csv(is_taken ? "results." + column : column) + ',';
  }
  table.back() = '\n';
  for (Run& run : runs) {
    fill_from_deck(run, inputs);
    append_cells(run.inputs, inputs, table);
    append_cells(run.results, results, table);
    table.back() = '\n';
  }
  return table;
}

}  // namespace quintet
