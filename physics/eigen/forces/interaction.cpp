#include "physics/eigen/forces/interaction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <tuple>

#include "physics/eigen/forces/wigner.hpp"

namespace quintet::eigen {
namespace {

/// Returns the phase in |b a; J> = -(-1)^(j_a + j_b - J) |a b; J>.
int swap_sign(const Orbit& a, const Orbit& b, int j) {
  return -phase((a.two_j + b.two_j) / 2 - j);
}

/// Returns the index in `others` of each of `orbits`, or -1 where it is absent.
std::vector<int> places_in(const std::vector<Orbit>& orbits, const std::vector<Orbit>& others) {
  std::vector<int> places(orbits.size());
  for (std::size_t i = 0; i < orbits.size(); ++i) places[i] = index_of(orbits[i], others);
  return places;
}

}  // namespace

void Interaction::add_with_isospin(const Tbme& element, int isospin) {
  assert(isospin == 0 || isospin == 1);
  const auto [a, b, c, d, j, value] = element;
  // This leads from a proton orbit to the same neutron orbit.
  const int shift = static_cast<int>(orbits.size()) / 2;
  if (isospin == 1) {
    tbmes.push_back(element);
    tbmes.push_back({a + shift, b + shift, c + shift, d + shift, j, value});
  }
  // Either nucleon of a pair may be the proton.
  const int bra_sign = swap_sign(orbits[a], orbits[b], j) * phase(1 - isospin);
  const int ket_sign = swap_sign(orbits[c], orbits[d], j) * phase(1 - isospin);
  // Where bra and ket are the same pair, two of the four pn elements are each other's transpose,
  // and only one of them is added.
  const bool is_diagonal = (a == c && b == d) || (a == d && b == c);
  add_unnormalised({a, b + shift, c, d + shift, j, value});
  if (a != b && !(is_diagonal && a == c)) {
    add_unnormalised({b, a + shift, c, d + shift, j, bra_sign * value});
  }
  if (c != d) add_unnormalised({a, b + shift, d, c + shift, j, ket_sign * value});
  if (a != b && c != d && !(is_diagonal && a == d)) {
    add_unnormalised({b, a + shift, d, c + shift, j, bra_sign * ket_sign * value});
  }
}

void Interaction::add_unnormalised(Tbme element) {
  // A pn pair is 1 / sqrt(2) of each isospin state, unless both nucleons have the same n, l and j.
  const auto twins = [&](int a, int b) {
    return orbits[a].with_species(proton) == orbits[b].with_species(proton);
  };
  element.value *=
      std::sqrt((twins(element.a, element.b) ? 2 : 1) * (twins(element.c, element.d) ? 2 : 1)) / 2;
  tbmes.push_back(element);
}

Interaction::Tbme Interaction::in_order(Tbme element) const {
  auto& [a, b, c, d, j, value] = element;
  if (a > b) value *= swap_sign(orbits[a], orbits[b], j);
  if (a > b) std::swap(a, b);
  if (c > d) value *= swap_sign(orbits[c], orbits[d], j);
  if (c > d) std::swap(c, d);
  return std::pair(a, b) <= std::pair(c, d) ? element : Tbme{c, d, a, b, j, value};
}

void Interaction::sum_repeats() {
  std::map<std::array<int, 5>, double> sums;
  for (const Tbme& element : tbmes) {
    const auto [a, b, c, d, j, value] = in_order(element);
    sums[{a, b, c, d, j}] += value;
  }
  tbmes.clear();
  for (const auto& [key, value] : sums) {
    tbmes.push_back({key[0], key[1], key[2], key[3], key[4], value});
  }
}

void Interaction::infer_pair_limits() {
  if (tbmes.empty()) return;
  for (const Orbit& orbit : orbits) weights.push_back(orbit.quanta());
  double most = 0;
  for (const auto& [a, b, c, d, j, value] : tbmes)
    most = std::max({most, weights[a] + weights[b], weights[c] + weights[d]});
  pair_limits.fill(most);
}

std::string Interaction::why_forbidden(const Tbme& element, int isospin) const {
  const auto [a, b, c, d, j, value] = element;
  if (value == 0) return {};
  for (const auto& [first, second] : {std::pair(a, b), std::pair(c, d)}) {
    if (!is_triangle(orbits[first].two_j, orbits[second].two_j, 2 * j)) {
      return fmt::format("{} and {} cannot couple to J = {}", orbits[first].name(),
                         orbits[second].name(), j);
    }
    if (first == second && (j + isospin) % 2 == 0)
      return fmt::format("two nucleons in one orbit cannot have J = {} and T = {}", j, isospin);
  }
  if ((orbits[a].l + orbits[b].l + orbits[c].l + orbits[d].l) % 2 != 0) {
    return "the element changes parity";
  }
  if (orbits[a].species + orbits[b].species != orbits[c].species + orbits[d].species) {
    return "the element changes charge";
  }
  return {};
}

std::string Interaction::why_forbidden(const OneBodyElement& element) const {
  Orbit partner = orbits[element.b];
  partner.n = orbits[element.a].n;
  if (element.value == 0 || partner == orbits[element.a]) return {};
  return "a one-body element must join orbits of one species, l and j";
}

std::string Interaction::missing_for(const TwoBodyBasis& basis) const {
  const std::vector<int> places = places_in(basis.space().orbits, orbits);
  for (const TwoBodyBasis::Channel& channel : basis.channels()) {
    for (const auto [a, b] : channel.pairs) {
      for (const int orbit : {a, b}) {
        if (places[orbit] < 0) return "the orbit " + basis.orbit(orbit).full_name();
      }
      // The file's truncation bounds the sum of the two orbits' weights. They are reals, so 1e-4
      // allows for rounding.
      if (!weights.empty() &&
          weights[places[a]] + weights[places[b]] > pair_limits[channel.neutrons] + 1e-4) {
        return fmt::format("the pair of {} and {}", basis.orbit(a).full_name(),
                           basis.orbit(b).full_name());
      }
    }
  }
  return {};
}

ScalarOperator Interaction::to_operator(const TwoBodyBasis& basis) const {
  const std::vector<int> places = places_in(orbits, basis.space().orbits);
  const int mass =
      scaling.core_mass ? *scaling.core_mass + basis.space().active_count() : basis.space().mass();
  const double factor = std::pow(mass / scaling.reference_mass, scaling.power);
  ScalarOperator result(basis);
  for (const auto& [a, b, value] : one_body) {
    if (places[a] < 0 || places[b] < 0) continue;
    result.one_body(places[a], places[b]) = result.one_body(places[b], places[a]) = value;
  }
  for (const auto& [a, b, c, d, j, value] : tbmes) {
    if (std::min({places[a], places[b], places[c], places[d]}) < 0) continue;
    const auto bra = basis.find(places[a], places[b], j);
    const auto ket = basis.find(places[c], places[d], j);
    if (!bra || !ket || bra->channel != ket->channel) continue;
    Dense& matrix = result.two_body[bra->channel];
    matrix(bra->index, ket->index) = matrix(ket->index, bra->index) =
        bra->sign * ket->sign * factor * value;
  }
  return result;
}

}  // namespace quintet::eigen
