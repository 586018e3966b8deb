#include "io/deck/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "core/error.hpp"

namespace quintet::deck {
namespace {

using namespace std::string_view_literals;

constexpr char32_t byte_order_mark = 0xFEFF;
constexpr char32_t no_break_space = 0xA0;
constexpr char32_t dos_end_of_file = 0x1A;

char32_t byte_at(std::string_view bytes, std::size_t index) {
  return static_cast<unsigned char>(bytes[index]);
}

std::optional<std::u32string> from_utf8(std::string_view bytes) {
  std::u32string text;
  for (std::size_t i = 0; i < bytes.size();) {
    const auto length =
        static_cast<unsigned>(std::countl_one(static_cast<unsigned char>(bytes[i])));
    if (length == 1 || length > 4 || i + length > bytes.size()) return std::nullopt;
    char32_t point = byte_at(bytes, i++) & (0x7FU >> length);
    for (unsigned more = 1; more < length; ++more, ++i) {
      if ((byte_at(bytes, i) & 0xC0U) != 0x80U) return std::nullopt;
      point = (point << 6U) | (byte_at(bytes, i) & 0x3FU);
    }
    text += point;
  }
  return text;
}

/// Latin-1, UTF-16 or UTF-32, for a `width` of 1, 2 or 4.
std::u32string from_units(std::string_view bytes, std::size_t width, bool big_endian) {
  std::u32string text;
  for (std::size_t i = 0; i + width <= bytes.size(); i += width) {
    char32_t unit = 0;
    for (std::size_t k = 0; k < width; ++k) {
      unit = (unit << 8U) | byte_at(bytes, i + (big_endian ? k : width - 1 - k));
    }
    const bool ends_pair = unit >> 10U == 0x37U && !text.empty() && text.back() >> 10U == 0x36U;
    if (ends_pair) {
      text.back() = 0x10000U + ((text.back() & 0x3FFU) << 10U) + (unit & 0x3FFU);
    } else {
      text += unit;
    }
  }
  if (bytes.size() % width != 0) text += U'\0';  // cut short, which the caller reports
  return text;
}

std::u32string code_points(std::string_view bytes) {
  // Without a mark, a deck's first character is ASCII, so its zero bytes tell the encoding.
  if (bytes.starts_with("\0\0"sv)) return from_units(bytes, 4, true);
  if (bytes.size() >= 4 && bytes.substr(2, 2) == "\0\0"sv) return from_units(bytes, 4, false);
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return from_units(bytes, 2, true);
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[1] == '\0')) {
    return from_units(bytes, 2, false);
  }
  if (auto text = from_utf8(bytes)) return std::move(*text);
  return from_units(bytes, 1, false);
}

void append_utf8(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  unsigned more = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xFF80U >> more) | (point >> (6 * more)));
  while (more-- > 0) text += static_cast<char>(0x80U | ((point >> (6 * more)) & 0x3FU));
}

bool is_text(char32_t point) {
  const bool is_surrogate = point >> 11U == 0x1BU;
  return point == '\t' || point == '\n' || (point >= ' ' && point <= 0x10FFFF && !is_surrogate);
}

/// The code unit of the four-digit escape that `text` starts with, or 0.
unsigned escaped_unit(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < 6) return 0;
  unsigned unit = 0;
  const char* end = text.data() + 6;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? unit : 0;
}

/// Moves the double-quoted scalar that `rest` starts with to `result`.
void move_quoted(std::string_view& rest, std::string& result) {
  std::size_t saved = 0;
  std::size_t i = 1;
  result += '"';
  while (i < rest.size() && rest[i] != '"') {
    const unsigned high = escaped_unit(rest.substr(i));
    const unsigned low = high >> 10U == 0x36U ? escaped_unit(rest.substr(i + 6)) : 0;
    if (low >> 10U == 0x37U) {
      result += fmt::format("\\U{:08X}", 0x10000U + ((high & 0x3FFU) << 10U) + (low & 0x3FFU));
      saved += 2;
      i += 12;
    } else {
      const std::size_t length = rest[i] == '\\' ? 2 : 1;
      result += rest.substr(i, length);
      i += length;
    }
  }
  if (i < rest.size()) result.append(1, '"').append(saved, ' ');
  rest.remove_prefix(std::min(i + 1, rest.size()));
}

/// The length of the single-quoted scalar that `text` starts with, in which '' is a quote.
std::size_t single_quoted_length(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] == '\'') {
    end = std::min(text.find('\'', end + 1), text.size() - 1) + 1;
  }
  return end;
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& file) {
  std::u32string points = code_points(bytes);
  if (points.ends_with(dos_end_of_file)) points.pop_back();
  std::string text;
  char32_t previous = 0;
  for (char32_t point : points) {
    const bool skip = point == byte_order_mark || (point == '\n' && previous == '\r');
    previous = point;
    if (skip) continue;
    if (point == '\r') point = '\n';
    if (point == no_break_space) point = ' ';
    if (!is_text(point)) {
      const auto line = static_cast<int>(std::ranges::count(text, '\n')) + 1;
      throw InputError({file, line}, "this is not text; a deck is a plain-text YAML or JSON file");
    }
    append_utf8(text, point);
  }
  return text;
}

std::string join_surrogate_escapes(std::string_view text) {
  std::string result;
  bool may_open = true;  // a quote in the middle of a plain scalar is only a character
  while (!text.empty()) {
    const char letter = text.front();
    if (letter == '"' && may_open) {
      move_quoted(text, result);
      may_open = false;
      continue;
    }
    std::size_t length = 1;
    if (letter == '\'' && may_open) length = single_quoted_length(text);
    if (letter == '#' && (result.empty() || " \t\n"sv.find(result.back()) != text.npos)) {
      length = std::min(text.find('\n'), text.size());
    }
    result += text.substr(0, length);
    text.remove_prefix(length);
    if (letter != ' ' && letter != '\t') may_open = "\n:,-[{"sv.find(letter) != text.npos;
  }
  return result;
}

}  // namespace quintet::deck
