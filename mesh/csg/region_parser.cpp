// The grammar of a region. A complement binds tightest, then an intersection, then a union.
//     union        = intersection {"|" intersection}
//     intersection = factor {factor}
//     factor       = "~" factor | "(" union ")" | ["+" | "-"] name

#include <fmt/format.h>

#include <utility>

#include "core/error.hpp"
#include "mesh/csg/region.hpp"

namespace quintet::csg {
namespace {

constexpr int max_parentheses = 1000;
constexpr std::string_view blanks = " \t\r\n";

/// Adds `term` to an intersection or a union, merging one of the same kind.
void add_term(Region& whole, Region term) {
  if (term.kind != whole.kind) return whole.terms.push_back(std::move(term));
  for (Region& inner : term.terms) whole.terms.push_back(std::move(inner));
}

Region without_wrapper(Region region) {
  return region.terms.size() == 1 ? Region(std::move(region.terms[0])) : region;
}

class RegionParser {
 public:
  RegionParser(std::string_view text, const std::function<int(std::string_view)>& index_of)
      : rest_(text), index_of_(&index_of) {}

  Region whole() {
    if (next() == '\0') return {};
    Region region = read_union(/*is_complement=*/false, 0);
    if (next() != '\0') throw InputError("has a ')' with no '(' before it");
    return region;
  }

 private:
  /// The next character that is not blank, or zero at the end.
  char next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool takes(char symbol) {
    if (next() != symbol) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Under a complement, unions and intersections change places, by De Morgan's laws.

  Region read_union(bool is_complement, int depth) {
    Region region{.kind = is_complement ? Region::Kind::intersection : Region::Kind::set_union};
    add_term(region, read_intersection(is_complement, depth));
    while (takes('|')) add_term(region, read_intersection(is_complement, depth));
    return without_wrapper(std::move(region));
  }

  Region read_intersection(bool is_complement, int depth) {
    Region region{.kind = is_complement ? Region::Kind::set_union : Region::Kind::intersection};
    add_term(region, read_factor(is_complement, depth));
    while (next() != '\0' && next() != '|' && next() != ')')
      add_term(region, read_factor(is_complement, depth));
    return without_wrapper(std::move(region));
  }

  Region read_factor(bool is_complement, int depth) {
    while (takes('~')) is_complement = !is_complement;
    if (takes('(')) {
      if (depth == max_parentheses)
        throw InputError(fmt::format("nests more than {} parentheses", max_parentheses));
      Region region = read_union(is_complement, depth + 1);
      if (!takes(')')) throw InputError("has a '(' that is not closed");
      return region;
    }
    const bool is_negative = takes('-');
    if (!is_negative) takes('+');
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" \t\r\n()|~"));
    if (name.empty()) {
      throw InputError(
          fmt::format("lacks the name of a surface {}; write, say, -a b ~(c | -d)",
                      rest_.empty() ? "at its end" : fmt::format("before '{:.20}'", rest_)));
    }
    rest_.remove_prefix(name.size());
    return {Region::Kind::half_space, is_negative == is_complement, (*index_of_)(name)};
  }

  std::string_view rest_;
  const std::function<int(std::string_view)>* index_of_;
};

}  // namespace

Region parse_region(std::string_view text, const std::function<int(std::string_view)>& index_of) {
  return RegionParser(text, index_of).whole();
}

}  // namespace quintet::csg
