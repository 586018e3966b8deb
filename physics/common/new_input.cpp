#include "physics/common/new_input.hpp"

#include <algorithm>
#include <cstddef>
#include <sstream>

#include "io/deck/comparison.hpp"

namespace quintet {
namespace {

const deck::Value* part_named(const deck::Value& whole, const std::string& name) {
  if (whole.is_map()) return whole.find(name);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (std::to_string(i) == name) return &whole.at(i);
  }
  return nullptr;
}

}  // namespace

const deck::Value* value_at(const deck::Value& deck, const std::string& key) {
  const deck::Value* value = &deck;
  std::istringstream names(key);
  for (std::string name; value != nullptr && std::getline(names, name, '.');)
    value = part_named(*value, name);
  return value;
}

bool is_new_input(const std::string& key, const deck::Value& deck, const deck::Value& earlier) {
  const deck::Value* value = value_at(deck, key);
  if (key.empty() || value == nullptr) return false;
  const auto is_same = [&](const deck::Value& other) {
    return deck::differences(other, *value).empty();
  };
  const std::size_t last_dot = key.rfind('.');
  const std::string above = last_dot == std::string::npos ? "" : key.substr(0, last_dot);
  const deck::Value* list = value_at(deck, above);
  if (list == nullptr || !list->is_list()) {
    const deck::Value* before = value_at(earlier, key);
    return before == nullptr || !is_same(*before);
  }
  // Of several equal items, those beyond the earlier number are the new ones.
  const deck::Value* before = value_at(earlier, above);
  return before == nullptr || std::count_if(list->items().data(), value, is_same) >=
                                  std::ranges::count_if(before->items(), is_same);
}

}  // namespace quintet
