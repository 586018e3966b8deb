#include "io/deck/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "core/suggest.hpp"

namespace quintet::deck {
namespace {

constexpr std::size_t page_width = 100;

/// Whether a node is a text of whole lines, such as the map of a lattice.
bool is_drawing(const Node& node) {
  const auto is_shown = [](char letter) { return letter >= ' ' || letter == '\n'; };
  return node.kind == Node::Kind::scalar && node.text.ends_with('\n') &&
         std::ranges::all_of(node.text, is_shown);
}

bool needs_lines(const Node& node) {
  return is_drawing(node) || std::ranges::any_of(node.items, needs_lines);
}

std::string flow_text(const Node& node);

std::vector<std::string> flow_items(const Node& node) {
  std::vector<std::string> items;
  for (const Node& item : node.items)
    items.push_back((node.kind == Node::Kind::map ? yaml_scalar(item.key) + ": " : "") +
                    flow_text(item));
  return items;
}

std::string flow_text(const Node& node) {
  if (node.kind == Node::Kind::null) return "null";
  if (node.kind == Node::Kind::scalar) return yaml_scalar(node.text);
  return node.kind == Node::Kind::map ? fmt::format("{{{}}}", fmt::join(flow_items(node), ", "))
                                      : fmt::format("[{}]", fmt::join(flow_items(node), ", "));
}

/// Continues `line` with a list or a map of scalars, over as many lines as it needs.
std::string wrapped(const Node& node, std::string line, std::size_t indent) {
  const bool is_map = node.kind == Node::Kind::map;
  std::string text;
  line += is_map ? " {" : " [";
  for (const std::string& item : flow_items(node)) {
    if (line.ends_with(',') && line.size() + item.size() + 2 > page_width) {
      text += line + '\n';
      line.assign(indent + 4, ' ');
    }
    line += (line.ends_with(',') ? " " : "") + item + ',';
  }
  line.back() = is_map ? '}' : ']';
  return text + line + '\n';
}

void print_entry(const Node& node, const std::string& label, std::size_t indent,
                 std::string& text) {
  const std::string head = std::string(indent, ' ') + label;
  const bool is_map = node.kind == Node::Kind::map;
  std::string comment = is_map && !node.text.empty() ? "  # " + node.text : "";
  std::erase_if(comment, [](unsigned char letter) { return letter < ' '; });
  if (is_drawing(node)) {
    text += head + (node.text.starts_with(' ') ? " |2\n" : " |\n");
    std::istringstream lines(node.text);
    for (std::string line; std::getline(lines, line);)
      text += std::string(indent + 2, ' ') + line + '\n';
    return;
  }
  const std::string line = head + ' ' + flow_text(node);
  if (node.items.empty() || (indent > 0 && line.size() <= page_width && !needs_lines(node))) {
    text += line + comment + '\n';
    return;
  }
  const auto is_simple = [](const Node& item) { return item.items.empty() && !is_drawing(item); };
  if (indent > 0 && comment.empty() && std::ranges::all_of(node.items, is_simple)) {
    text += wrapped(node, head, indent);
    return;
  }
  text += head + comment + '\n';
  for (const Node& item : node.items)
    print_entry(item, is_map ? yaml_scalar(item.key) + ':' : "-", indent + 2, text);
}

}  // namespace

std::string printed(const Node& deck) {
  std::string text;
  for (const Node& section : deck.items) {
    if (!section.items.empty()) text += '\n';
    print_entry(section, yaml_scalar(section.key) + ':', 0, text);
  }
  return text;
}

std::string yaml_scalar(const std::string& text) {
  const auto is_among = [](char letter, std::string_view others) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           others.find(letter) != std::string_view::npos;
  };
  const auto is_plain = [&](char letter) { return is_among(letter, " _.+-*/^()"); };
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() > first && is_among(text[first], "_/(") && text.back() != ' ' &&
      std::ranges::all_of(text, is_plain) && lower_case(text) != "null" &&
      std::ranges::count(text, '(') == std::ranges::count(text, ')')) {
    return text;
  }
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    const auto code = static_cast<unsigned char>(letter);
    result += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return result + '"';
}

}  // namespace quintet::deck
