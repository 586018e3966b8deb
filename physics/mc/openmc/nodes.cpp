#include "physics/mc/openmc/nodes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/deck/file_name.hpp"
#include "io/deck/print.hpp"
#include "io/deck/yaml.hpp"

namespace quintet::mc::openmc {

deck::Node yaml(const Element& origin, const std::string& text) {
  return deck::parse_fragment(text, origin.where(), /*overridden=*/false);
}

deck::Node text_node(const Element& origin, std::string text) {
  return {.kind = deck::Node::Kind::scalar, .text = std::move(text), .where = origin.where()};
}

deck::Node& add_entry(deck::Node& map, std::string key, deck::Node value) {
  value.key = std::move(key);
  value.key_where = value.where;
  return map.items.emplace_back(std::move(value));
}

deck::Node& put(deck::Node& map, std::string_view path, deck::Node value) {
  const std::size_t dot = path.find('.');
  const std::string key(path.substr(0, dot));
  deck::Node* entry = map.find(key);
  if (entry == nullptr)
    entry = &add_entry(map, key, {.kind = deck::Node::Kind::map, .where = value.where});
  if (dot != std::string_view::npos) return put(*entry, path.substr(dot + 1), std::move(value));
  value.key = key;
  value.key_where = value.where;
  return *entry = std::move(value);
}

deck::Node& put(deck::Node& map, std::string_view path, const Element& origin,
                const std::string& text) {
  return put(map, path, yaml(origin, text));
}

std::string list_of(std::span<const double> numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string literal(const std::string& text) {
  return deck::yaml_scalar(text);
}

std::filesystem::path file_path(const Element& name) {
  return std::filesystem::absolute(name.where().file).parent_path() / name.text();
}

std::string file_name(const Element& name) {
  return literal(deck::escape_dollars(file_path(name).string()));
}

}  // namespace quintet::mc::openmc
