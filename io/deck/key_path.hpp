#pragma once

#include <string>

namespace quintet {

/// Whether a dotted path of keys equals `part` or lies below it, as "time.end" lies below "time".
[[nodiscard]] inline bool lies_within(const std::string& path, const std::string& part) {
  return (path + '.').starts_with(part + '.');
}

/// The path of an override, KEY=VALUE.
[[nodiscard]] inline std::string assigned_key(const std::string& assignment) {
  return assignment.substr(0, assignment.find('='));
}

}  // namespace quintet
