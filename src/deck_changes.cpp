#include "src/deck_changes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace quintet {
namespace {

nlohmann::ordered_json text_or_null(const std::optional<std::string>& text) {
  return text ? nlohmann::ordered_json(*text) : nlohmann::ordered_json();
}

std::optional<std::string> text_unless_null(const nlohmann::ordered_json& json) {
  if (json.is_null()) return std::nullopt;
  return json.get<std::string>();
}

std::string value_for_screen(const std::optional<std::string>& text) {
  constexpr std::size_t max_length = 100;
  if (!text) return "(not given)";
  return text->size() > max_length ? text->substr(0, max_length) + "..." : *text;
}

}  // namespace

nlohmann::ordered_json changes_json(const std::vector<DeckChange>& changes) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const DeckChange& change : changes) {
    nlohmann::ordered_json entry;
    entry["step"] = change.step;
    entry["time"] = change.time;
    entry["key"] = change.key;
    entry["old"] = text_or_null(change.before);
    entry["new"] = text_or_null(change.after);
    list.push_back(entry);
  }
  return list;
}

std::vector<DeckChange> parse_changes(const std::string& text) {
  std::vector<DeckChange> changes;
  for (const nlohmann::ordered_json& entry : nlohmann::ordered_json::parse(text)) {
    changes.push_back({entry.at("step").get<std::int64_t>(), entry.at("time").get<double>(),
                       entry.at("key").get<std::string>(), text_unless_null(entry.at("old")),
                       text_unless_null(entry.at("new"))});
  }
  return changes;
}

std::vector<std::string> change_lines(const Problem& problem,
                                      const std::vector<DeckChange>& changes) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const DeckChange& change : changes) {
    const std::string when = problem.plan.time_dependent
                                 ? ", at t = " + problem.time_text(change.time, /*digits=*/6)
                                 : "";
    lines.push_back(fmt::format("Changed after step {}{}: {} from {} to {}", change.step, when,
                                change.key, value_for_screen(change.before),
                                value_for_screen(change.after)));
  }
  return lines;
}

}  // namespace quintet
