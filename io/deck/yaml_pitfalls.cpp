#include "io/deck/yaml_pitfalls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace quintet::deck {
namespace {

constexpr auto not_found = std::string_view::npos;

/// The lines of `text`, without their comments.
std::vector<std::string_view> code_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = text.substr(start, end - start);
    const std::size_t comment = std::min(line.find(" #"), line.find("\t#"));
    lines.push_back(line.substr(0, line.starts_with('#') ? 0 : comment));
    start = end + 1;
  }
  return lines;
}

std::ptrdiff_t unclosed_count(std::string_view text, char open, char close) {
  return std::ranges::count(text, open) - std::ranges::count(text, close);
}

bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == not_found;
}

/// Whether two neighbouring items were written as digits, a comma and digits, with no space.
bool looks_like_one_number(const Node& first, const std::string& second, const Location& where) {
  return is_whole_number(first.text) && is_whole_number(second.substr(0, 1)) &&
         where.line == first.where.line &&
         where.column == first.where.column + static_cast<int>(first.text.size()) + 1;
}

[[noreturn]] void fail_decimal_comma(const Node& first, const std::string& second) {
  const std::size_t digits = std::min(second.find_first_not_of("0123456789"), second.size());
  if (digits == 3 && first.text.size() <= 3 && !first.text.starts_with('0')) {
    throw InputError(
        first.where,
        fmt::format("'{0},{1}' has a comma in a number; write {0}{1} if it separates "
                    "thousands{2}, or '{0}, {1}' for two numbers",
                    first.text, second,
                    second.starts_with("000")
                        ? ""
                        : fmt::format(", {}.{} if it is a decimal comma", first.text, second)));
  }
  throw InputError(first.where,
                   fmt::format("'{0},{1}' looks like a decimal comma; write {0}.{1} for one number "
                               "(with no thousands separators), or '{0}, {1}' for two",
                               first.text, second));
}

/// Detects decimal commas in a list. `[0,25]` and `[0,1,2]` are accepted as lists, but `[0,5, 1,5]`
/// is refused, because only some of its commas are followed by a space.
void check_list_commas(const std::vector<Node>& items) {
  const auto has_point = [](const Node& item) { return item.text.find('.') != not_found; };
  if (std::ranges::any_of(items, has_point)) return;
  // `suspect` is the item before the first comma that may be a decimal one, and `partner` the item
  // after the latest.
  const Node* suspect = nullptr;
  const Node* partner = nullptr;
  bool any_spaced = false;
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Node& before = items[i - 1];
    const bool spaced =
        items[i].where.line == before.where.line && !before.text.empty() &&
        items[i].where.column > before.where.column + static_cast<int>(before.text.size()) + 1;
    any_spaced = any_spaced || spaced;
    if (!looks_like_one_number(before, items[i].text, items[i].where)) continue;
    if (&before == partner) return;  // three in a row cannot be one number
    if (suspect == nullptr) suspect = &before;
    partner = &items[i];
    // Nobody pads the item of a list with zeros: [0,05] is 0.05.
    if (partner->text.starts_with('0') && is_whole_number(partner->text.substr(1, 1))) {
      fail_decimal_comma(before, partner->text);
    }
  }
  if (suspect != nullptr && any_spaced) fail_decimal_comma(*suspect, (suspect + 1)->text);
}

std::string advice_for_line(std::string_view line) {
  if (line.starts_with("```")) return "remove the ``` lines of Markdown around the deck";
  if (line.find('?') != not_found) return conditional_advice;
  if (line.find("${") != not_found) return "put a file name with ${NAME} in quotes";
  if (line.find('\\') != not_found) return "put a text with backslashes in single quotes";
  if (line.find('\t') != not_found) return "replace the tab in this line with spaces";
  return "check the indentation and the space after each colon, and put quotes around a value "
         "that holds ': ' or starts with a symbol";
}

}  // namespace

void check_layout(std::string_view text, const std::string& file) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_json = first != not_found && text[first] == '{';
  int number = 0;
  int depth = 0;
  for (const std::string_view line : code_lines(text)) {
    ++number;
    const std::size_t indentation = line.find_first_not_of(" \t\r\n");
    if (!is_json && indentation != not_found && line.find('\t') < indentation) {
      throw InputError({file, number, static_cast<int>(line.find('\t')) + 1},
                       "a tab in the indentation, which YAML forbids; indent with spaces");
    }
    // yaml-cpp scans to the end of nested brackets before it reports the first of them, so their
    // depth is bounded roughly here.
    for (const char letter : line) {
      if (letter == '[' || letter == '{') ++depth;
      if (letter == ']' || letter == '}') --depth;
      if (depth > 10 * max_depth) {
        throw InputError({file, number},
                         fmt::format("nesting deeper than the limit of {} levels", max_depth));
      }
    }
  }
}

void check_commas(const Node& collection) {
  const std::vector<Node>& items = collection.items;
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Node& before = items[i - 1];
    if (before.quoted) continue;
    // YAML reads {a: 1,5} and {a: f(x, y)} as having a second key with no value.
    const bool bare_key = collection.kind == Node::Kind::map && items[i].kind == Node::Kind::null;
    if (unclosed_count(before.text, '(', ')') > 0 &&
        (bare_key || collection.kind == Node::Kind::list)) {
      throw InputError(before.where,
                       fmt::format("'{}' has an open parenthesis; inside brackets or braces YAML "
                                   "splits at every comma, so put the expression in quotes",
                                   before.text));
    }
    if (bare_key && looks_like_one_number(before, items[i].key, items[i].key_where)) {
      fail_decimal_comma(before, items[i].key);
    }
  }
  if (collection.kind == Node::Kind::list) check_list_commas(items);
}

void fail_syntax(std::string_view text, const Location& where, const std::string& reason) {
  const std::vector<std::string_view> lines = code_lines(text);
  const int last = std::clamp(where.line, 1, static_cast<int>(lines.size()));
  // The parser notices an open quote or bracket only some lines later.
  int opened = 0;
  std::ptrdiff_t depth = 0;
  for (int number = 1; number <= static_cast<int>(lines.size()); ++number) {
    const std::string_view line = lines[number - 1];
    if (number <= last && std::ranges::count(line, '"') % 2 == 1) {
      throw InputError({where.file, number}, "a quote in this line is not closed; close it");
    }
    if (depth == 0) opened = number;
    depth += unclosed_count(line, '[', ']') + unclosed_count(line, '{', '}');
  }
  if (depth > 0 && opened <= last) {
    throw InputError({where.file, opened},
                     "a bracket or brace in this line is not closed; close it");
  }
  throw InputError(
      where, fmt::format("not valid YAML ({}); {}", reason, advice_for_line(lines[last - 1])));
}

}  // namespace quintet::deck
