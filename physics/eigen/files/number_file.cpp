#include "physics/eigen/files/number_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "io/escape.hpp"

namespace quintet::eigen {
namespace {

constexpr std::size_t longest_line = 1 << 24;
constexpr std::size_t max_comments = 1000;

bool is_separator(char c) {
  // 0x1a is the mark with which DOS ends a text file.
  return c == ' ' || c == ',' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
}

}  // namespace

ByteFile::ByteFile(const std::filesystem::path& path)
    : name_(path), file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError({name_}, fmt::format("cannot be read: {}", std::strerror(errno)));
}

std::size_t ByteFile::read(void* bytes, std::size_t count) {
  const std::size_t got = gzfread(bytes, 1, count, file_.get());
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_OK) return got;
  throw InputError({name_}, code == Z_ERRNO
                                ? fmt::format("cannot be read: {}", std::strerror(errno))
                                : "the gzipped data are damaged or cut short; copy the file again");
}

NumberFile::NumberFile(const std::filesystem::path& path, std::string comment_marks)
    : bytes_(path), marks_(std::move(comment_marks)) {}

bool NumberFile::read_line() {
  line_.clear();
  words_.clear();
  next_ = 0;
  for (;;) {
    if (used_ == buffer_.size()) {
      buffer_.resize(1 << 16);
      buffer_.resize(bytes_.read(buffer_.data(), buffer_.size()));
      used_ = 0;
      if (buffer_.empty() && line_.empty()) return false;
      has_line_end_ = !buffer_.empty();
      if (!has_line_end_) break;
      if (line_.size() > longest_line) fail("this is not a text of short lines");
    }
    const char c = buffer_[used_++];
    if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
    if (c == '\n' || c == '\r') break;
    line_ += c;
  }
  if (++line_number_ == 1) {
    // These are the byte-order marks of UTF-8 and of UTF-16.
    if (line_.starts_with("\xef\xbb\xbf")) line_.erase(0, 3);
    if (line_.starts_with("\xff\xfe") || line_.starts_with("\xfe\xff")) {
      fail("the text is in UTF-16; save it as ASCII or UTF-8");
    }
  }
  return true;
}

bool NumberFile::next_line() {
  while (read_line()) {
    const std::size_t mark = std::min(line_.find_first_of(marks_), line_.size());
    if (mark < line_.size() && comments_.size() < max_comments) {
      comments_.push_back(line_.substr(mark));
    }
    const char* const end = line_.data() + mark;
    for (const char* at = line_.data(); (at = std::find_if_not(at, end, is_separator)) != end;) {
      const char* start = std::exchange(at, std::find_if(at, end, is_separator));
      words_.emplace_back(start, at);
    }
    if (!words_.empty()) return true;
  }
  return false;
}

void NumberFile::require_line(std::string_view what) {
  if (!next_line()) fail(fmt::format("the file ends before {}", what));
}

std::string NumberFile::raw_line() {
  if (!read_line()) fail("the file is empty");
  return line_;
}

void NumberFile::end_line() const {
  if (words_left() > 0)
    fail(fmt::format("the line should end before '{}'", printable(words_[next_])));
}

std::string_view NumberFile::peek(std::size_t ahead) const {
  return ahead < words_left() ? words_[next_ + ahead] : std::string_view();
}

bool NumberFile::is_integer(std::size_t ahead) const {
  return ahead < words_left() &&
         words_[next_ + ahead].find_first_not_of("+-0123456789") == std::string_view::npos;
}

std::string_view NumberFile::word(std::string_view what) {
  if (words_left() == 0) fail(fmt::format("the line ends before {}", what));
  return words_[next_++];
}

double NumberFile::number(std::string_view what) {
  const std::string_view text = word(what);
  const std::optional<double> value = parse_number(text);
  if (!value) fail(fmt::format("{} should be a number, not '{}'", what, printable(text)));
  if (!has_line_end_ && text.data() + text.size() == line_.data() + line_.size()) {
    warnings_.push_back(fmt::format(
        "{} has no line end after its last number, {}, so it may be cut short; if it is "
        "whole, add one",
        bytes_.name(), text));
  }
  return *value;
}

double NumberFile::last_number(std::string_view what) {
  if (is_integer() && parse_number(peek(1))) {
    const std::string_view both(peek().data(), peek(1).data() + peek(1).size());
    if (both[peek().size()] == ',' && std::ranges::count(line_, ',') == 1)
      fail(fmt::format("'{}' seems to have a decimal comma; write a point", both));
    if (!is_integer(1) && peek().find('-') == std::string_view::npos) {
      fail(
          fmt::format("'{}' looks like one label too many before {}; if the first number is the "
                      "value, write it with a decimal point",
                      both, what));
    }
  }
  return number(what);
}

int NumberFile::integer(std::string_view what, int least, int most) {
  const double value = number(what);
  if (value != std::round(value) || value < least || value > most) {
    fail(
        fmt::format("{} should be a whole number from {} to {}, not {}", what, least, most, value));
  }
  return static_cast<int>(value);
}

Orbit NumberFile::orbit(int species, int first_n) {
  return {species, integer("n", first_n, max_shell) - first_n, integer("l", 0, max_shell),
          integer("2j", 1, 2 * max_shell + 1)};
}

void NumberFile::fail(const std::string& message) const {
  throw InputError(where(), message);
}

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  // What is too small for a double is 0.
  if (error == std::errc::result_out_of_range)
    value = std::strtod(std::string(word).c_str(), nullptr);
  if (error == std::errc::invalid_argument || !std::isfinite(value)) return std::nullopt;
  const auto length = static_cast<std::size_t>(end - word.data());
  if (length == word.size()) return value;
  if (*end != 'd' && *end != 'D') return std::nullopt;
  return parse_number(std::string(word).replace(length, 1, "e"));
}

std::string why_last_orbit_is_invalid(const std::vector<Orbit>& orbits) {
  assert(!orbits.empty());
  const Orbit& orbit = orbits.back();
  if (std::min(orbit.n, orbit.l) < 0 || std::max(orbit.n, orbit.l) > max_shell || orbit.two_j < 1 ||
      std::abs(orbit.two_j - 2 * orbit.l) != 1) {
    return fmt::format("no orbit has n = {}, l = {} and 2j = {}", orbit.n, orbit.l, orbit.two_j);
  }
  if (index_of(orbit, orbits) + 1 < std::ssize(orbits)) {
    return fmt::format("the orbit {} is listed twice", orbit.full_name());
  }
  return {};
}

}  // namespace quintet::eigen
