#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/deck/node.hpp"
#include "physics/mc/openmc/xml.hpp"

// Makes the nodes of a deck. Each has the place of the XML element that it comes from, so that the
// deck's reader reports its errors there.
namespace quintet::mc::openmc {

/// Parses a fragment of YAML.
[[nodiscard]] deck::Node yaml(const Element& origin, const std::string& text);
/// A text that is taken as it is.
[[nodiscard]] deck::Node text_node(const Element& origin, std::string text);

/// Adds an entry to a map, whatever its key holds, and returns it.
deck::Node& add_entry(deck::Node& map, std::string key, deck::Node value);
/// Sets the entry at a dotted path below a map, with any maps on the way, and returns it.
deck::Node& put(deck::Node& map, std::string_view path, deck::Node value);
deck::Node& put(deck::Node& map, std::string_view path, const Element& origin,
                const std::string& text);

/// The YAML of a list of numbers, with all their digits.
[[nodiscard]] std::string list_of(std::span<const double> numbers);
/// The YAML of a text.
[[nodiscard]] std::string literal(const std::string& text);
/// The file that an element names, which is relative to the model's folder.
[[nodiscard]] std::filesystem::path file_path(const Element& name);
/// The YAML of that file's absolute path.
[[nodiscard]] std::string file_name(const Element& name);

}  // namespace quintet::mc::openmc
