#include "src/restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/on_root.hpp"
#include "io/deck/comparison.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/key_path.hpp"
#include "io/files.hpp"
#include "src/deck_changes.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Clock saved_clock(const CheckpointReader& checkpoint) {
  return {checkpoint.read_integer("run.steps"), checkpoint.read_real("run.time")};
}

/// The earlier run's overrides that still hold: those whose values have not changed since, and
/// whose keys this command line does not set.
std::vector<std::string> lasting_overrides(const CheckpointReader& checkpoint,
                                           const Problem& problem,
                                           const std::vector<DeckChange>& changes) {
  std::vector<std::string> overrides = read_text_list(checkpoint, "run.overrides");
  std::erase_if(overrides, [&](const std::string& assignment) {
    const std::string key = assigned_key(assignment);
    const auto overlaps = [&](const DeckChange& change) {
      return lies_within(change.key, key) || lies_within(key, change.key);
    };
    return std::ranges::any_of(changes, overlaps) ||
           std::ranges::count(problem.overrides, key, assigned_key) > 0;
  });
  return overrides;
}

Json lasting_log(const Log& log) {
  Json entries = Json::array();
  for (const Log::Entry& entry : log.entries()) {
    if (entry.is_lasting) entries.push_back({entry.is_warning, entry.text});
  }
  return entries;
}

/// Whether a key says what to write or when to stop, and so needs no step to take effect.
bool acts_without_a_step(const std::string& key, const Problem& problem) {
  std::vector<std::string> parts{"title",      "define",  "tables",   "output",
                                 "checkpoint", "tallies", "time.end", "time.steps"};
  for (const PackageType& package : problem.offered.packages) {
    for (const std::string& own : package.diagnostic_keys)
      parts.push_back(fmt::format("{}.{}", package.name, own));
  }
  return std::ranges::any_of(parts,
                             [&](const std::string& part) { return lies_within(key, part); });
}

void warn_of_changes_at_end(const RunState& state) {
  if (!state.problem.plan.time_dependent) return;
  const TimeOptions& time = state.problem.model.time.value();
  const Clock& clock = state.outcome.clock;
  if (!(time.end && has_reached(clock.time, *time.end)) &&
      !(time.steps && clock.steps >= *time.steps))
    return;
  std::vector<std::string> keys;
  for (const DeckChange& change : state.provenance.continuation.new_changes()) {
    if (!acts_without_a_step(change.key, state.problem)) keys.push_back(change.key);
  }
  if (keys.empty()) return;
  state.log.warn_for_now(
      fmt::format("the checkpoint is already at the end of the run, so no step is taken with the "
                  "new {}; give a later end, or name "
                  "an earlier checkpoint with --restart-from",
                  fmt::join(keys, ", ")));
}

Continuation continuation_from(const CheckpointReader& checkpoint, deck::Value earlier_deck,
                               const std::vector<DeckChange>& changes) {
  Continuation continuation{.earlier_deck = std::move(earlier_deck)};
  if (checkpoint.has("run.changes"))
    continuation.changes = parse_changes(checkpoint.read_text("run.changes"));
  continuation.first_new = continuation.changes.size();
  continuation.changes.insert(continuation.changes.end(), changes.begin(), changes.end());
  if (const deck::Value* tallies = continuation.earlier_deck.find("tallies")) {
    for (const deck::Value& tally : tallies->items())
      continuation.earlier_tallies.push_back(tally.key());
  }
  return continuation;
}

}  // namespace

void save_run(const RunState& state, const OutputFolder& folder) {
  const Communicator& world = state.world;
  const Outcome& outcome = state.outcome;
  std::string log_text = json_text(lasting_log(state.log));
  world.broadcast(log_text);

  CheckpointWriter checkpoint(folder.numbered("checkpoint", outcome.clock.steps), world);
  checkpoint.write_text("run.deck", deck::to_yaml(state.problem.deck));
  checkpoint.write_text("run.data_files", json_text(state.provenance.data_files));
  checkpoint.write_text("run.overrides", json_text(state.provenance.overrides));
  checkpoint.write_text("run.defaults", json_text(state.problem.defaults));
  checkpoint.write_text("run.changes",
                        json_text(changes_json(state.provenance.continuation.changes)));
  checkpoint.write_text("run.log", log_text);
  checkpoint.write_text("run.initial_values", json_text(initial_values_json(outcome)));
  checkpoint.write_integer("run.steps", outcome.clock.steps);
  checkpoint.write_real("run.time", outcome.clock.time);
  checkpoint.write_real("run.solve_seconds", world.max(outcome.solve_seconds));
  state.package.save(checkpoint);
  checkpoint.commit();

  folder.remove_old_checkpoints(state.problem.checkpoints.keep);
}

void restore_run(RunState& state, const CheckpointReader& checkpoint) {
  state.outcome.clock = saved_clock(checkpoint);
  state.outcome.solve_seconds = checkpoint.read_real("run.solve_seconds");
  for (const Json& entry : Json::parse(checkpoint.read_text("run.log"))) {
    state.log.add({entry.at(0).get<bool>(), entry.at(1).get<std::string>()});
  }
  if (checkpoint.has("run.initial_values")) {
    const Json values = Json::parse(checkpoint.read_text("run.initial_values"));
    for (const auto& item : values.items())
      state.outcome.initial_values.emplace_back(item.key(), item.value().get<double>());
  }
  state.package.restore(checkpoint);
  warn_of_changes_at_end(state);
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

std::vector<std::string> read_text_list(const CheckpointReader& checkpoint,
                                        const std::string& name) {
  if (!checkpoint.has(name)) return {};
  return Json::parse(checkpoint.read_text(name)).get<std::vector<std::string>>();
}

EarlierProblem earlier_problem(const RestartPoint& point) {
  const CheckpointReader& reader = point.reader;
  return {point.file, reader.read_text("run.deck"),
          Json::parse(reader.read_text("run.data_files")).get<Checksums>(), saved_clock(reader)};
}

Provenance continued_provenance(const RestartPoint& point, const Problem& problem,
                                Provenance provenance) {
  const EarlierProblem earlier = earlier_problem(point);
  deck::Value before = earlier_deck(earlier, problem, provenance.data_files);
  const std::vector<DeckChange> changes =
      allowed_changes(earlier, before, problem, provenance.data_files);
  const std::vector<std::string> lasting = lasting_overrides(point.reader, problem, changes);
  provenance.overrides.insert(provenance.overrides.begin(), lasting.begin(), lasting.end());
  provenance.restarted_from = point.file;
  provenance.continuation = continuation_from(point.reader, std::move(before), changes);
  return provenance;
}

bool is_finished(const OutputFolder& folder, const Problem& problem, const Provenance& provenance,
                 const Communicator& world) {
  const bool has_checkpoint = !folder.series("checkpoint", ".h5").empty();
  bool finished = false;
  on_root(world, [&] {
    const fs::path deck = folder / "deck.yaml";
    const auto files = data_files_if_finished(folder / "summary.json");
    if (!files || !fs::exists(deck)) return;
    const EarlierProblem earlier{folder.path(), read_file(deck), *files};
    const deck::Value before = earlier_deck(earlier, problem, provenance.data_files);
    // A checkpoint knows which keys were defaults, so it judges any difference in the decks.
    if (has_checkpoint && !deck::differences(before, problem.deck).empty()) return;
    finished = allowed_changes(earlier, before, problem, provenance.data_files).empty();
  });
  return world.any(finished);
}

}  // namespace quintet
