#include "physics/mc/openmc/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <pugixml.hpp>
#include <system_error>

#include "core/suggest.hpp"

namespace quintet::mc::openmc {
namespace {

constexpr std::string_view white_space = " \t\r\n";

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(white_space) + 1 - first));
}

std::string xml_bytes(const std::filesystem::path& file) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (!failure && size > max_xml_bytes) {
    throw InputError({file.string()}, fmt::format("the file passes the limit of {} MiB for XML",
                                                  max_xml_bytes >> 20U));
  }
  std::string bytes(failure ? 0 : size, '\0');
  if (!failure && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    failure = {errno, std::generic_category()};
  if (!failure) return bytes;
  throw InputError({file.string()},
                   fmt::format("cannot read the file ({}); check its name", failure.message()));
}

}  // namespace

/// Copies pugixml's tree, within the limits, and gives each element its line.
class Element::Builder {
 public:
  /// pugixml counts positions in UTF-8, so they give no lines in a file of wider characters.
  Builder(std::string file, std::string_view bytes) : file_(std::move(file)) {
    if (bytes.substr(0, 4).find('\0') != std::string_view::npos) return;
    line_starts_.push_back(0);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes.substr(i + 1, 1) != "\n"))
        line_starts_.push_back(static_cast<std::ptrdiff_t>(i) + 1);
    }
  }

  [[nodiscard]] Location place(std::ptrdiff_t offset) const {
    return {file_, static_cast<int>(std::ranges::upper_bound(line_starts_, offset) -
                                    line_starts_.begin())};
  }

  Element build(const pugi::xml_node& node, const std::string& parent, int depth) {
    Element element = make(node.name(), parent, place(node.offset_debug()));
    if (depth > max_xml_depth) {
      throw InputError(element.where_,
                       fmt::format("nesting deeper than the limit of {} levels", max_xml_depth));
    }
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      // These only tell an editor where to find a schema.
      const std::string_view name = attribute.name();
      if (name.starts_with("xmlns") || name.starts_with("xsi:")) continue;
      element.children_.push_back(make(attribute.name(), element.name_, element.where_));
      element.children_.back().text_ = trimmed(attribute.value());
    }
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() == pugi::node_element) {
        element.children_.push_back(build(child, element.name_, depth + 1));
      } else {
        element.text_.append(child.value()).push_back(' ');
      }
    }
    element.text_ = trimmed(element.text_);
    return element;
  }

 private:
  Element make(const char* name, const std::string& parent, const Location& where) {
    if (++count_ > max_xml_elements) {
      throw InputError(where, fmt::format("the file passes the limit of {} elements and attributes",
                                          max_xml_elements));
    }
    Element element;
    element.name_ = name;
    element.parent_ = parent;
    element.where_ = where;
    return element;
  }

  std::string file_;
  std::vector<std::ptrdiff_t> line_starts_;
  std::size_t count_ = 0;
};

Element Element::read(const std::filesystem::path& file) {
  const std::string bytes = xml_bytes(file);
  Builder builder(file.string(), bytes);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
  if (parsed.status != pugi::status_ok) {
    throw InputError(builder.place(parsed.offset),
                     fmt::format("this is not valid XML: {}", lower_case(parsed.description())));
  }
  const pugi::xml_node root = document.document_element();
  if (const pugi::xml_node second = root.next_sibling(); !second.empty()) {
    throw InputError(builder.place(second.offset_debug()),
                     fmt::format("this follows the end of <{}>; move it inside", root.name()));
  }
  return builder.build(root, /*parent=*/"", /*depth=*/1);
}

bool Element::has(std::string_view child) const {
  return std::ranges::find(children_, child, &Element::name_) != children_.end();
}

const Element* Element::find(std::string_view child) const {
  const std::vector<const Element*> found = all(child);
  if (found.size() > 1) {
    found[1]->fail(
        fmt::format("is given twice (first on line {}); keep one", found[0]->where_.line));
  }
  return found.empty() ? nullptr : found[0];
}

const Element& Element::operator[](std::string_view child) const {
  if (const Element* found = find(child)) return *found;
  fail(fmt::format("has no '{}'; add it", child));
}

std::vector<const Element*> Element::all(std::string_view child) const {
  std::vector<const Element*> found;
  for (const Element& one : children_) {
    if (one.name_ != child) continue;
    one.is_read_ = true;
    found.push_back(&one);
  }
  return found;
}

const std::string& Element::text() const {
  is_text_read_ = true;
  return text_;
}

std::string Element::word() const {
  return lower_case(text());
}

std::vector<std::string> Element::words() const {
  std::vector<std::string> words;
  for (std::size_t at = text().find_first_not_of(white_space); at != std::string::npos;) {
    const std::size_t end = text_.find_first_of(white_space, at);
    words.push_back(text_.substr(at, end - at));
    at = text_.find_first_not_of(white_space, end);
  }
  return words;
}

double Element::number_from(std::string_view word) const {
  const char* const last = word.data() + word.size();
  double value = 0;
  const auto [end, error] =
      std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, value);
  if (error != std::errc() || end != last || std::isnan(value))
    fail(fmt::format("'{:.40}' is not a number; write one such as 1.5e-3", word));
  return value;
}

std::int64_t Element::integer_from(std::string_view word) const {
  const double value = number_from(word);
  if (value != std::floor(value) || std::abs(value) > 9e18)
    fail(fmt::format("'{:.40}' is not a whole number", word));
  return static_cast<std::int64_t>(value);
}

double Element::number() const {
  return number_from(text());
}

std::vector<double> Element::numbers() const {
  std::vector<double> values;
  for (const std::string& word : words()) values.push_back(number_from(word));
  return values;
}

std::vector<double> Element::numbers(std::size_t count) const {
  std::vector<double> values = numbers();
  if (values.size() != count) fail(fmt::format("has {} numbers; give {}", values.size(), count));
  return values;
}

std::int64_t Element::integer() const {
  return integer_from(text());
}

std::vector<std::int64_t> Element::integers() const {
  std::vector<std::int64_t> values;
  for (const std::string& word : words()) values.push_back(integer_from(word));
  return values;
}

bool Element::boolean() const {
  const std::string value = word();
  if (value == "true" || value == "1" || value == "yes") return true;
  if (value == "false" || value == "0" || value == "no") return false;
  fail(fmt::format("'{:.40}' is neither true nor false", text_));
}

void Element::ignore(std::initializer_list<std::string_view> children) const {
  for (const Element& child : children_) {
    if (std::ranges::count(children, child.name_) > 0) child.ignore();
  }
}

void Element::ignore() const {
  is_read_ = is_text_read_ = true;
  for (const Element& child : children_) child.ignore();
}

void Element::refuse_unread() const {
  for (const Element& child : children_) {
    if (!child.is_read_) child.fail("is unknown or not supported here; correct it or remove it");
    child.refuse_unread();
  }
  if (!is_text_read_ && !text_.empty())
    fail(fmt::format("the text '{:.40}' means nothing here; remove it", text_));
}

void Element::fail(const std::string& message) const {
  throw InputError(where_,
                   fmt::format("{}{}{}: {}", parent_, parent_.empty() ? "" : "/", name_, message));
}

void Element::unsupported(const std::string& feature) const {
  fail(
      fmt::format("Quintet does not support {}; remove this if the model can do without", feature));
}

}  // namespace quintet::mc::openmc
