#include "src/summary.hpp"

#include <array>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/gpu.hpp"
#include "core/kokkos.hpp"
#include "core/on_root.hpp"
#include "core/profile.hpp"
#include "io/deck/deck.hpp"
#include "io/files.hpp"
#include "physics/common/results.hpp"
#include "src/check.hpp"
#include "src/deck_changes.hpp"
#include "src/version.hpp"

namespace quintet {
namespace {

using Json = nlohmann::ordered_json;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts);
  return text.data();
}

Json results_json(const Problem& problem, const Outcome& outcome, const Results& results) {
  Json json = results.values;
  if (outcome.status == RunStatus::running) return json;
  if (problem.plan.time_dependent) {
    json["steps"] = outcome.clock.steps;
    json["time"] = outcome.clock.time;
    json["initial"] = initial_values_json(outcome);
  }
  // A time-dependent coupled run repeats the steps and the time among each package's results.
  for (const std::string& name : problem.physics) {
    if (problem.coupling == nullptr || !problem.plan.time_dependent) break;
    for (const char* key : {"steps", "time"}) json[name][key] = Json(json[key]);
  }
  json["tallies"] = results.tallies.empty() ? Json::object() : tallies_to_json(results.tallies);
  return json;
}

Json profile_json(const StepProfile& profile) {
  Json kernels = Json::object();
  for (const auto& [label, kernel] : profile.kernels) {
    kernels[label] = {{"launches", kernel.launches}, {"seconds", kernel.seconds}};
  }
  return {{"kernels", kernels}, {"allocations", profile.allocations}, {"copies", profile.copies}};
}

Json performance_json(const Provenance& provenance, const Outcome& outcome,
                      const Results& results) {
  Json json;
  json["solve_seconds"] = outcome.solve_seconds;
  json.update(results.performance);
  json["setup_seconds"] = outcome.setup_seconds;
  json["wall_seconds"] = outcome.wall_seconds;
  json["peak_memory_bytes"] = static_cast<std::int64_t>(outcome.peak_memory);
  json["ranks"] = provenance.ranks;
  json["threads"] = provenance.threads;
  if (!provenance.gpu.empty()) {
    json["gpu"] = provenance.gpu;
    json["peak_gpu_memory_bytes"] = static_cast<std::int64_t>(outcome.peak_gpu_memory);
  }
  if (const StepProfile* profile = step_profile()) json["profile"] = profile_json(*profile);
  return json;
}

Json provenance_json(const Problem& problem, const Provenance& provenance) {
  Json json;
  json["versions"] = versions();
  json["deck"] = std::filesystem::absolute(problem.file).lexically_normal().string();
  json["deck_checksum"] = provenance.deck_checksum;
  json["overrides"] = provenance.overrides;
  json["data_files"] = provenance.data_files;
  json["started"] = provenance.started;
  if (!provenance.restarted_from.empty()) json["restarted_from"] = provenance.restarted_from;
  json["changes"] = changes_json(provenance.continuation.changes);
  return json;
}

}  // namespace

std::string status_name(RunStatus status) {
  // These are in the order of RunStatus.
  constexpr std::array names{"running", "finished", "not_converged", "failed", "stopped"};
  return names[static_cast<std::size_t>(status)];
}

Provenance find_provenance(const Problem& problem, const Communicator& world) {
  Provenance provenance{
      .started = utc_now(), .overrides = problem.overrides, .ranks = world.size()};
  provenance.threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  if (const std::optional<Gpu> gpu = find_gpu()) provenance.gpu = gpu->name;
  provenance.deck_checksum = text_checksum(deck::to_yaml(problem.deck));
  std::vector<std::filesystem::path> files = deck::data_files(problem.deck);
  files.insert(files.end(), problem.plan.data_files.begin(), problem.plan.data_files.end());
  for (const std::filesystem::path& file : files) {
    std::string& checksum = provenance.data_files[file.string()];
    on_root(world, [&] { checksum = file_checksum(file); });
    world.broadcast(checksum);
  }
  return provenance;
}

std::string summary_text(const Problem& problem, const Provenance& provenance,
                         const Outcome& outcome, const Results& results, const Log& log) {
  Json json;
  json["format_version"] = 1;
  json["status"] = status_name(outcome.status);
  if (!outcome.reason.empty()) json["reason"] = outcome.reason;
  for (const auto& [name, error] : outcome.unwritten) json["unwritten"][name] = error;
  json["physics"] = physics_json(problem);
  json["title"] = problem.title();
  json["warnings"] = Json::array();
  json["notes"] = Json::array();
  for (const Log::Entry& entry : log.entries()) {
    json[entry.is_warning ? "warnings" : "notes"].push_back(entry.text);
  }
  json["sizes"] = sizes_json(estimate_run(problem, provenance.ranks));
  json["results"] = results_json(problem, outcome, results);
  json["performance"] = performance_json(provenance, outcome, results);
  json["provenance"] = provenance_json(problem, provenance);
  return json_text(json);
}

std::optional<Checksums> data_files_if_finished(const std::filesystem::path& file) {
  try {
    const Json json = Json::parse(std::ifstream(file));
    if (json.at("status") != status_name(RunStatus::finished)) return std::nullopt;
    if (json.contains("unwritten") || deck_record_in(file.parent_path()) == DeckRecord::edited)
      return std::nullopt;
    return json.at("provenance").at("data_files").get<Checksums>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

DeckRecord deck_record_in(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "deck.yaml")) return DeckRecord::none;
  try {
    const Json provenance = Json::parse(std::ifstream(folder / "summary.json")).at("provenance");
    // The summaries of release 0.1 have no checksum.
    const std::string checksum = file_checksum(folder / "deck.yaml");
    return provenance.value("deck_checksum", checksum) == checksum ? DeckRecord::as_written
                                                                   : DeckRecord::edited;
  } catch (const Json::exception&) {
    return DeckRecord::none;
  }
}

Json initial_values_json(const Outcome& outcome) {
  Json json = Json::object();
  for (const auto& [name, value] : outcome.initial_values) json[name] = value;
  return json;
}

Json physics_json(const Problem& problem) {
  return problem.coupling != nullptr ? Json(problem.physics) : Json(problem.physics.front());
}

Json sizes_json(const Estimate& estimate) {
  Json json = Json::object();
  for (const auto& [name, count] : estimate.sizes) {
    // Counts are doubles, which hold every integer only up to 2^53.
    json[name] = count < 0x1p53 ? Json(static_cast<std::int64_t>(count)) : Json(count);
  }
  return json;
}

std::string json_text(const Json& json) {
  return json.dump(/*indent=*/2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace quintet
