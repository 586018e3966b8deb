#include "src/restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/on_root.hpp"
#include "io/deck/deck.hpp"
#include "io/files.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::vector<std::string> keys_that_may_change(const Problem& problem) {
  std::vector<std::string> keys{"time.end", "time.steps"};
  keys.insert(keys.end(), problem.restart_keys.begin(), problem.restart_keys.end());
  keys.insert(keys.end(), {"output", "checkpoint"});
  return keys;
}

/// Whether the problem's deck differs from the earlier one, whose text came from `source`. Throws
/// if it differs in a key that a restart may not change.
bool differs_from(const std::string& earlier_text, const fs::path& source, const Problem& problem) {
  deck::Node written = deck::read_text(earlier_text, source);
  const deck::Value earlier = problem.check(written);
  std::vector<std::string> changed = deck::differing_keys(earlier, problem.deck);
  if (changed.empty()) return false;

  const std::vector<std::string> allowed = keys_that_may_change(problem);
  std::erase_if(changed, [&](const std::string& path) {
    return std::ranges::any_of(
        allowed, [&](const std::string& key) { return (path + ".").starts_with(key + "."); });
  });
  if (changed.empty()) return true;
  constexpr std::size_t most_named = 8;
  if (changed.size() > most_named) {
    changed[most_named] = fmt::format("and {} more", changed.size() - most_named);
    changed.resize(most_named + 1);
  }
  throw InputError(
      {problem.file.string()},
      fmt::format("cannot continue the run in {}, because the deck has changed in {}. A restart "
                  "may change only {}; undo the change, or start a new run without restarting",
                  source.string(), fmt::join(changed, ", "), fmt::join(allowed, ", ")));
}

std::string checksum_key(std::size_t data_file) {
  return fmt::format("run.data_file_{}", data_file);
}

}  // namespace

void save_run(const RunState& state, const OutputFolder& folder) {
  const Communicator& world = state.world;
  const Outcome& outcome = state.outcome;
  Json entries = Json::array();
  for (const Log::Entry& entry : state.log.entries())
    entries.push_back({entry.is_warning, entry.text});
  std::string log_text = json_text(entries);
  world.broadcast(log_text);

  CheckpointWriter checkpoint(folder.numbered("checkpoint", outcome.clock.steps), world);
  checkpoint.write_text("run.deck", deck::to_yaml(state.problem.deck));
  std::size_t number = 0;
  for (const auto& [path, checksum] : state.provenance.data_files) {
    checkpoint.write_text(checksum_key(number++), checksum);
  }
  checkpoint.write_text("run.log", log_text);
  checkpoint.write_integer("run.steps", outcome.clock.steps);
  checkpoint.write_real("run.time", outcome.clock.time);
  checkpoint.write_real("run.solve_seconds", world.max(outcome.solve_seconds));
  state.package.save(checkpoint);
  checkpoint.commit();

  const std::vector<fs::path> all = folder.series("checkpoint", ".h5");
  on_root(world, [&] {
    for (int i = 0; i < std::ssize(all) - state.problem.checkpoints.keep; ++i) fs::remove(all[i]);
  });
}

void restore_run(RunState& state, const CheckpointReader& checkpoint) {
  state.outcome.clock = {checkpoint.read_integer("run.steps"), checkpoint.read_real("run.time")};
  state.outcome.solve_seconds = checkpoint.read_real("run.solve_seconds");
  for (const Json& entry : Json::parse(checkpoint.read_text("run.log"))) {
    state.log.add({entry.at(0).get<bool>(), entry.at(1).get<std::string>()});
  }
  state.package.restore(checkpoint);
}

std::optional<RestartPoint> latest_checkpoint(const OutputFolder& folder, Log& log,
                                              const Communicator& world) {
  for (std::vector<fs::path> files = folder.series("checkpoint", ".h5"); !files.empty();
       files.pop_back()) {
    try {
      return RestartPoint{files.back(), CheckpointReader(files.back(), world)};
    } catch (const InputError& error) {
      if (files.size() == 1) {
        throw InputError(fmt::format(
            "{}. There is no earlier one; leave out --restart to start again", error.what()));
      }
      log.warn(fmt::format("{}; going back to the one before", error.what()));
    }
  }
  return std::nullopt;
}

void require_same_problem(const RestartPoint& point, const Problem& problem,
                          const Provenance& provenance) {
  differs_from(point.reader.read_text("run.deck"), point.file, problem);
  std::size_t number = 0;
  for (const auto& [path, checksum] : provenance.data_files) {
    if (point.reader.read_text(checksum_key(number++)) == checksum) continue;
    throw InputError(
        fmt::format("cannot continue the run in {}, because {} has changed; put the "
                    "old file back, or start a new run without restarting",
                    point.file.string(), path));
  }
}

bool is_finished(const OutputFolder& folder, const Problem& problem, const Communicator& world) {
  bool finished = false;
  on_root(world, [&] {
    const fs::path deck = folder / "deck.yaml";
    finished = says_finished(folder / "summary.json") && fs::exists(deck) &&
               !differs_from(read_file(deck), deck, problem);
  });
  return world.any(finished);
}

}  // namespace quintet
