#include "physics/eigen/files/int_elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace quintet::eigen {
namespace {

/// Two values of one element that differ by less than this, in MeV, differ only in their rounding.
constexpr double rounding_of_elements = 1.5e-4;

/// The orbits a, b, c and d of an element, its J and its T.
using IntLabels = std::array<int, 6>;

bool joins_species(const Interaction::Tbme& element, const Interaction& table) {
  return table.orbits[element.a].species != table.orbits[element.b].species;
}

/// Says why a line cannot be meant, or returns an empty string.
std::string why_invalid(const IntContents::Line& line, Convention convention,
                        const Interaction& table) {
  const auto [a, b, c, d, j, value] = line.element;
  if (value == 0) return {};
  const std::string advice = "; check that `space` lists the orbits in this file's order";
  const int isospin = convention == Convention::isospin ? line.isospin : 1;
  if (const std::string fault = table.why_forbidden(line.element, isospin); !fault.empty())
    return fault + advice;
  if (convention == Convention::xpn && line.isospin == 0 && joins_species(line.element, table) &&
      (a < b) != (c < d)) {
    return "with T = 0, the sign of an xpn element depends on who wrote it if only one pair has "
           "its neutron first, and BIGSTICK stops there; write both pairs with the proton first, "
           "or use upn if the file is for NuShellX";
  }
  if (line.isospin == isospin || joins_species(line.element, table)) return {};
  // T means nothing in an xpn file, but BIGSTICK puts it into the phase of a pair that it turns.
  if (convention == Convention::xpn && (a < b) == (c < d)) return {};
  return "two like nucleons cannot have T = 0; write 1, or if the file has isospin, give "
         "`convention: isospin`";
}

/// Returns the line with its orbits in ascending order, and with the phase for that.
IntContents::Line ordered_line(IntContents::Line line, Convention convention,
                               const Interaction& table) {
  const auto [a, b, c, d, j, value] = line.element;
  line.element = table.in_order(line.element);
  if (convention == Convention::xpn) {
    if (!joins_species(line.element, table)) line.isospin = 1;
  } else if (line.isospin == 0 && (a > b) != (c > d)) {
    // Interaction::in_order() has the phase for T = 1. With T = 0, each swap has one more sign.
    line.element.value *= -1;
  }
  return line;
}

IntLabels labels_of(const IntContents::Line& line) {
  const auto [a, b, c, d, j, value] = line.element;
  return {a, b, c, d, j, line.isospin};
}

/// Returns each element once. Files often list one in several orders of its orbits. BIGSTICK would
/// add repeats and KSHELL's converter keep one, so a file whose repeats differ has no one meaning.
std::map<IntLabels, IntContents::Line> distinct_lines(const IntContents& contents,
                                                      Convention convention, Interaction& result) {
  std::map<IntLabels, IntContents::Line> distinct;
  std::set<IntLabels> written;
  int first_copy = 0;
  for (const IntContents::Line& given : contents.lines) {
    const Location place{contents.header_place.file, given.number};
    if (const std::string fault = why_invalid(given, convention, result); !fault.empty())
      throw InputError(place, fault);
    const IntContents::Line line = ordered_line(given, convention, result);
    const IntContents::Line& first = distinct.emplace(labels_of(line), line).first->second;
    if (std::abs(first.element.value - line.element.value) > rounding_of_elements) {
      throw InputError(
          place, fmt::format("this element was given on line {} with another value; BIGSTICK adds "
                             "the two and KSHELL's converter keeps one, so replace them with the "
                             "one value that is meant",
                             first.number));
    }
    if (!written.insert(labels_of(given)).second && given.element.value != 0 && first_copy == 0)
      first_copy = given.number;
  }
  if (first_copy > 0) {
    result.warnings.push_back(fmt::format(
        "{}:{}: this element is given twice, and counts once; BIGSTICK would add the two",
        contents.header_place.file, first_copy));
  }
  return distinct;
}

/// Whether the file looks whole. One that was cut short names pairs whose diagonal elements it does
/// not all have, and does not end with the last element that the space allows.
bool looks_whole(const IntContents& contents, Convention convention, const Interaction& table) {
  if (contents.lines.empty()) return false;
  const bool has_isospin = convention == Convention::isospin;
  std::set<std::pair<int, int>> pairs;
  std::set<std::array<int, 4>> diagonal;
  for (const IntContents::Line& line : contents.lines) {
    const auto [a, b, c, d, j, value] = table.in_order(line.element);
    pairs.insert({{a, b}, {c, d}});
    if (a == c && b == d) diagonal.insert({a, b, j, has_isospin ? line.isospin : 1});
  }
  const auto is_complete = [&](std::pair<int, int> pair) {
    const auto [a, b] = pair;
    for (int j = 0; j <= table.orbits[a].two_j + table.orbits[b].two_j; ++j) {
      for (int t = has_isospin ? 0 : 1; t <= 1; ++t) {
        if (table.why_forbidden({a, b, a, b, j, 1}, t).empty() && !diagonal.contains({a, b, j, t}))
          return false;
      }
    }
    return true;
  };
  const int last = static_cast<int>(table.orbits.size()) / (has_isospin ? 2 : 1) - 1;
  const auto [a, b, c, d, j, value] = contents.lines.back().element;
  return std::ranges::all_of(pairs, is_complete) ||
         (std::min({a, b, c, d}) == last && is_complete({last, last}));
}

}  // namespace

void add_int_tbmes(const IntContents& contents, Convention convention, Interaction& result) {
  for (const auto& [labels, line] : distinct_lines(contents, convention, result)) {
    if (convention == Convention::isospin) {
      result.add_with_isospin(line.element, line.isospin);
    } else if (convention == Convention::upn && joins_species(line.element, result)) {
      result.add_unnormalised(line.element);
    } else {
      result.tbmes.push_back(line.element);
    }
  }
  result.sum_repeats();
}

void check_int_count(const IntContents& contents, const IntHeader& header, Convention convention,
                     Interaction& result) {
  const double count = std::abs(header.count);
  const auto found = static_cast<double>(contents.lines.size());
  if (count == 0 || count == found) return;
  const std::string facts = fmt::format("announces {} elements and has {}", count, found);
  const bool is_short = found < count && !header.has_no_real_count();
  if (is_short && !looks_whole(contents, convention, result)) {
    throw InputError(
        contents.header_place,
        "the file " + facts + ", so it seems to be cut short; if it is whole, correct the count");
  }
  std::string warning = fmt::format("{} {}; these are used", contents.header_place.file, facts);
  if (is_short) warning += ", but check that the file was not cut short";
  if (found > count) warning += ", though BIGSTICK and KSHELL's converter would stop at the count";
  result.warnings.push_back(warning);
}

}  // namespace quintet::eigen
