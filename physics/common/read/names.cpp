#include "physics/common/read/names.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/suggest.hpp"

namespace quintet::read {

int Names::add(const std::string& name) {
  const auto [entry, is_new] = indices_.try_emplace(name, static_cast<int>(names_.size()));
  if (is_new) names_.push_back(name);
  return entry->second;
}

int Names::find(std::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? -1 : found->second;
}

int Names::at(std::string_view name) const {
  if (const int index = find(name); index >= 0) return index;
  throw InputError(fmt::format("unknown {} '{:.60}'{}", kind_, name, suggestion(name, names_)));
}

int Names::at(std::string_view name, const deck::Value& where) const {
  try {
    return at(name);
  } catch (const InputError& error) {
    where.fail(error.what());
  }
}

}  // namespace quintet::read
