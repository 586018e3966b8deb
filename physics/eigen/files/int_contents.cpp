#include "physics/eigen/files/int_contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

/// Whether the line begins as a two-body matrix element (TBME) does, with four orbit numbers.
bool is_element(const NumberFile& file) {
  for (std::size_t i = 0; i < 4; ++i) {
    if (!file.is_integer(i) || parse_number(file.peek(i)) < 1) return false;
  }
  return file.words_left() > 4;
}

bool is_at_text(const NumberFile& file) {
  return std::isalpha(static_cast<unsigned char>(file.peek().front())) != 0;
}

/// Whether the line is the count of the one-body elements that may follow the TBMEs.
bool is_one_body_count(const NumberFile& file) {
  return file.is_integer() && (file.peek() == "0" || !parse_number(file.peek(1)));
}

/// Reads the header, which may run over several lines. Returns false at the end of the file.
bool read_header_lines(NumberFile& file, int orbit_count, IntContents& contents) {
  contents.begins_with_integer = file.is_integer();
  for (;;) {
    contents.last_header_line_start = static_cast<int>(contents.header.size());
    contents.header.push_back(file.number("the count or a single-particle energy"));
    while (file.words_left() > 0 && !is_at_text(file))
      contents.header.push_back(file.number("a single-particle energy"));
    if (!file.next_line()) return false;
    const bool may_be_whole = 2 * std::ssize(contents.header) > orbit_count;
    if (is_element(file) || (may_be_whole && file.words_left() == 1 && file.is_integer()))
      return true;
  }
}

int read_int_orbit(NumberFile& file, int orbit_count, IntContents& contents) {
  const int number = file.integer("the orbit", 1, orbit_count);
  contents.orbits_named = std::max(contents.orbits_named, number);
  return number - 1;
}

IntContents::Line read_int_line(NumberFile& file, int orbit_count, IntContents& contents) {
  IntContents::Line line{.number = file.where().line};
  auto& [a, b, c, d, j, value] = line.element;
  for (int* orbit : {&a, &b, &c, &d}) *orbit = read_int_orbit(file, orbit_count, contents);
  j = file.integer("J", 0, 4 * max_shell);
  line.isospin = file.integer("T", 0, 1);
  value = file.last_number("the element");
  return line;
}

void read_int_one_body(NumberFile& file, int orbit_count, IntContents& contents) {
  const int count = file.integer("the number of one-body elements", 0, 1 << 20);
  for (int i = 1; i <= count; ++i) {
    file.require_line(fmt::format("one-body element {} of {}", i, count));
    contents.one_body_elements.push_back({read_int_orbit(file, orbit_count, contents),
                                          read_int_orbit(file, orbit_count, contents),
                                          file.last_number("the element")});
  }
}

bool is_placeholder(double count) {
  return std::ranges::count(std::array{999.0, 9999.0, 99999.0}, std::abs(count)) > 0;
}

/// Whether three numbers can be a core's mass, a reference mass and a power.
bool is_mass_scaling(std::span<const double> numbers) {
  return numbers.size() == 3 && numbers[0] >= 0 && numbers[0] <= max_nucleons &&
         numbers[0] == std::round(numbers[0]) && numbers[1] >= 1 && std::abs(numbers[2]) <= 10;
}

bool are_zeros(std::span<const double> numbers) {
  return std::ranges::count(numbers, 0.0) == std::ssize(numbers);
}

/// Whether the header begins with a count. Where its numbers would also be just right without one,
/// two of three signs must speak for a count, and otherwise one of the first two.
bool has_count(const IntContents& contents, int energies) {
  const std::span header(contents.header);
  const double first = header.front();
  const bool is_plausible =
      is_placeholder(first) ||
      (first != 0 && std::abs(first) == static_cast<double>(contents.lines.size()));
  const int signs = (contents.begins_with_integer ? 1 : 0) + (is_plausible ? 1 : 0);
  const bool fits_without = std::ssize(header) == energies ||
                            (std::ssize(header) == energies + 3 && is_mass_scaling(header.last(3)));
  if (!fits_without) return signs >= 1;
  return signs + (contents.orbits_named < energies ? 1 : 0) >= 2;
}

}  // namespace

IntContents read_int_contents(const std::filesystem::path& path, int orbit_count) {
  NumberFile file(path);
  file.require_line("the single-particle energies");
  IntContents contents{.header_place = file.where(), .comments = file.comments()};
  bool has_more = read_header_lines(file, orbit_count, contents);
  for (; has_more && !is_at_text(file) && !is_one_body_count(file); has_more = file.next_line())
    contents.lines.push_back(read_int_line(file, orbit_count, contents));
  if (has_more && !is_at_text(file)) read_int_one_body(file, orbit_count, contents);
  const int end = file.where().line;
  while (file.next_line()) {
    if (file.is_integer())
      file.fail(fmt::format("the elements ended on line {}, but more follow", end));
  }
  contents.warnings = file.warnings();
  return contents;
}

IntHeader::IntHeader(const IntContents& contents, int energy_count) {
  std::span rest(contents.header);
  if (has_count(contents, energy_count)) {
    count = rest.front();
    rest = rest.subspan(1);
  }
  const auto given = rest.first(std::min<std::size_t>(energy_count, rest.size()));
  energies.assign(given.begin(), given.end());
  rest = rest.subspan(given.size());
  // Some files have zeros between the energies and the scaling, where BIGSTICK would not find it.
  for (std::size_t i = 0; i + 3 <= rest.size() && are_zeros(rest.first(i)); ++i) {
    if (!is_mass_scaling(rest.subspan(i, 3)) || !are_zeros(rest.subspan(i + 3))) continue;
    scaling = {rest[i], rest[i + 1], rest[i + 2]};
    demands_scaling = count < 0 && i == 0;
    rest = {};
  }
  // A reference mass of 0 stands for no scaling.
  if (count < 0 && rest.size() >= 3 && (rest[1] == 0 || is_mass_scaling(rest.first(3)))) {
    scaling = {rest[0], rest[1], rest[2]};
    demands_scaling = true;
    rest = rest.subspan(3);
  }
  used = static_cast<int>(contents.header.size() - (are_zeros(rest) ? 0 : rest.size()));
}

bool IntHeader::has_no_real_count() const {
  return count == 0 || is_placeholder(count);
}

}  // namespace quintet::eigen
