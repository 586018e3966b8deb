#include "io/deck/file_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace quintet::deck {
namespace {

constexpr std::string_view name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Removes NAME or {NAME} from the front of `text`, and returns the name, or nothing if it is
/// malformed.
std::string take_name(std::string_view& text) {
  const bool braced = text.starts_with('{');
  if (braced) text.remove_prefix(1);
  std::string name(text.substr(0, text.find_first_not_of(name_letters)));
  text.remove_prefix(name.size());
  if (!braced) return name;
  if (!text.starts_with('}')) return {};
  text.remove_prefix(1);
  return name;
}

/// The text that replaces $NAME: the value of an arithmetic definition such as `2 * n`, and
/// otherwise the definition as it is written.
std::string substitution_text(const Definition& definition, const Definitions& definitions) {
  // A plain number keeps its spelling, as 007 or 1.50 must in the name of a file.
  if (definition.text.find_first_not_of("0123456789.-eE") == std::string::npos) {
    return definition.text;
  }
  try {
    const CompiledExpression compiled = compile_expression(definition.text, {}, definitions);
    const Expression& expression = compiled.expression;
    const bool is_number = expression.is_constant() && compiled.dimension == dimensions::none;
    return is_number ? fmt::format("{:.12g}", expression()) : definition.text;
  } catch (const InputError&) {
    return definition.text;
  }
}

/// Expands $NAME and ${NAME} recursively. `expansions_left` counts down, so that a cycle ends in an
/// error.
std::string expand(std::string_view text, const Definitions& definitions, const Location& where,
                   int& expansions_left) {
  std::string result;
  while (!text.empty()) {
    const char letter = text[0];
    text.remove_prefix(1);
    if (letter != '$' || text.starts_with('$')) {
      result += letter;
      if (letter == '$') text.remove_prefix(1);
      continue;
    }
    const std::string name = take_name(text);
    if (name.empty()) throw InputError(where, "write $NAME or ${NAME}, or $$ for a dollar sign");
    if (--expansions_left < 0)
      throw InputError(where, fmt::format("${} expands without end", name));
    if (const auto found = definitions.find(name);
        found != definitions.end() && !found->second.table) {
      result += expand(substitution_text(found->second, definitions), definitions, where,
                       expansions_left);
    } else if (const char* value = std::getenv(name.c_str())) {
      result += value;
    } else {
      throw InputError(where, fmt::format("${} is neither in `define` nor in the environment; "
                                          "set it in one of them",
                                          name));
    }
  }
  return result;
}

}  // namespace

Definitions definitions_of(const Node& deck) {
  Definitions definitions;
  if (const Node* section = deck.find("define")) {
    for (const Node& item : section->items) {
      if (item.kind == Node::Kind::scalar) definitions[item.key] = {item.text, item.where};
    }
  }
  return definitions;
}

std::filesystem::path resolve_file(const Node& name, const Definitions& definitions) {
  int expansions_left = 100;
  std::filesystem::path file = expand(name.text, definitions, name.where, expansions_left);
  if (!name.overridden) file = std::filesystem::path(name.where.file).parent_path() / file;
  std::error_code error;
  if (std::filesystem::is_regular_file(file, error)) return file;
  throw InputError(name.where,
                   fmt::format("there is no file '{}'; this name is relative to {}", file.string(),
                               name.overridden ? "the working folder" : "the deck's folder"));
}

std::filesystem::path absolute_name(const std::filesystem::path& file) {
  return std::filesystem::canonical(std::filesystem::absolute(file).parent_path()) /
         file.filename();
}

std::string escape_dollars(std::string_view path) {
  std::string text;
  for (const char letter : path) text.append(letter == '$' ? 2 : 1, letter);
  return text;
}

bool mentions(const Node& node, std::string_view name) {
  std::string_view text = node.text;
  for (auto at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
    text.remove_prefix(at + 1);
    if (take_name(text) == name) return true;
  }
  return std::ranges::any_of(node.items, [&](const Node& item) { return mentions(item, name); });
}

}  // namespace quintet::deck
