#pragma once

#include <string>

namespace quintet {

/// Whether a path of keys, such as "time.end", is `part` or leads into it.
[[nodiscard]] inline bool lies_within(const std::string& path, const std::string& part) {
  return (path + '.').starts_with(part + '.');
}

}  // namespace quintet
