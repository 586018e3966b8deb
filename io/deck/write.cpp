// Writes a checked deck back as YAML, and lists its data files.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/deck/deck.hpp"
#include "io/deck/file_name.hpp"
#include "io/deck/print.hpp"

namespace quintet::deck {
namespace {

constexpr std::size_t line_width = 100;

void write_block(const Value& parent, std::size_t indent, std::string& text) {
  for (const Value& entry : parent.items()) {
    const Value& item = entry.as_written();
    const std::string head =
        std::string(indent, ' ') + (parent.is_map() ? yaml_scalar(entry.key()) + ":" : "-");
    const std::string line = fmt::format("{} {}\n", head, on_one_line(item));
    const bool is_numbers = item.is_list() && std::ranges::all_of(item.items(), &Value::is_number);
    const bool is_section = indent == 0 && item.is_map();
    if (item.size() == 0 || is_numbers || (line.size() <= line_width && !is_section)) {
      text += line;
    } else {
      text += head + '\n';
      write_block(item, indent + 2, text);
    }
  }
}

void find_files(const Value& value, std::vector<std::filesystem::path>& files) {
  if (value.kind() == Value::Kind::file && std::ranges::count(files, value.file()) == 0) {
    files.push_back(value.file());
  }
  for (const Value& item : value.items()) find_files(item, files);
}

}  // namespace

std::string on_one_line(const Value& checked) {
  const Value& value = checked.as_written();
  if (value.kind() == Value::Kind::null) return "null";
  if (!value.is_list() && !value.is_map()) {
    const bool is_file = value.kind() == Value::Kind::file;
    return yaml_scalar(is_file ? escape_dollars(value.spelling()) : value.spelling());
  }
  std::vector<std::string> items;
  items.reserve(value.size());
  for (const Value& item : value.items()) {
    items.push_back((value.is_map() ? yaml_scalar(item.key()) + ": " : "") + on_one_line(item));
  }
  return value.is_map() ? fmt::format("{{{}}}", fmt::join(items, ", "))
                        : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string to_yaml(const Value& deck) {
  std::string text;
  write_block(deck, 0, text);
  return text.empty() ? "{}\n" : text;
}

std::vector<std::filesystem::path> data_files(const Value& deck) {
  std::vector<std::filesystem::path> files;
  find_files(deck, files);
  return files;
}

}  // namespace quintet::deck
