// Reads three-body matrix elements in the text me3j format. After a title line the file is a bare
// list of values, so the order of the loops here defines which element each one is.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

/// The orbits of three nucleons, and their oscillator quanta together.
struct OrbitTriple {
  std::array<int, 3> orbits;
  std::array<int, 3> two_j;
  int quanta;
};

/// Returns the orbit triples a >= b >= c within the limits, in the order of the file. The limits
/// are e1max, e2max and e3max: the most quanta of one, two and three nucleons.
std::vector<OrbitTriple> triples_within(Me3jLimits limits) {
  const std::vector<Orbit> orbits = oscillator_orbits(limits[0]);
  std::vector<OrbitTriple> triples;
  for (int a = 0; a < std::ssize(orbits); ++a) {
    for (int b = 0; b <= a && orbits[a].quanta() + orbits[b].quanta() <= limits[1]; ++b) {
      for (int c = 0; c <= b; ++c) {
        const int quanta = orbits[a].quanta() + orbits[b].quanta() + orbits[c].quanta();
        if (quanta > limits[2]) break;
        triples.push_back({{a, b, c}, {orbits[a].two_j, orbits[b].two_j, orbits[c].two_j}, quanta});
      }
    }
  }
  return triples;
}

/// Calls `visit(bra, ket)` for each element between two orbit triples, in the order of the file: by
/// J_ab, J_de and J, and then the five combinations of (T_ab, T_de, 2T).
template <class Visit>
void for_each_element(const OrbitTriple& bra, const OrbitTriple& ket, const Visit& visit) {
  constexpr std::array<std::array<int, 3>, 5> isospins{
      {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}, {1, 1, 3}}};
  const auto [a, b, c] = bra.two_j;
  const auto [d, e, f] = ket.two_j;
  for (int ab = std::abs(a - b); ab <= a + b; ab += 2) {
    for (int de = std::abs(d - e); de <= d + e; de += 2) {
      const int last = std::min(ab + c, de + f);
      for (int two_j = std::max(std::abs(ab - c), std::abs(de - f)); two_j <= last; two_j += 2) {
        for (const auto& [bra_t, ket_t, two_t] : isospins) {
          visit(ThreeBodyForce::State{bra.orbits, ab / 2, bra_t, two_j, two_t},
                ThreeBodyForce::State{ket.orbits, de / 2, ket_t, two_j, two_t});
        }
      }
    }
  }
}

}  // namespace

std::optional<Me3jLimits> limits_in_name(const std::filesystem::path& path) {
  std::string name = path.filename();
  name.resize(std::min(name.rfind(".me3j"), name.size()));
  Me3jLimits limits{};
  for (int i = 2; i >= 0; --i) {
    const std::size_t start = name.find_last_not_of("0123456789") + 1;
    const std::size_t digits = name.size() - start;
    if (digits == 0 || digits > 2 || (i > 0 && (start == 0 || name[start - 1] != '_'))) {
      return std::nullopt;
    }
    limits[i] = std::stoi(name.substr(start));
    if (i > 0) name.resize(start - 1);
  }
  return limits;
}

ThreeBodyForce read_me3j(const std::filesystem::path& path, Me3jLimits limits, int quanta,
                         std::vector<std::string>& warnings) {
  NumberFile file(path);
  file.raw_line();
  const std::string advice =
      fmt::format("for the limits [{}]; check `truncation`", fmt::join(limits, ", "));
  ThreeBodyForce force(quanta);
  const std::vector<OrbitTriple> triples = triples_within(limits);
  for (auto bra = triples.begin(); bra != triples.end(); ++bra) {
    for (auto ket = triples.begin(); ket <= bra; ++ket) {
      if ((bra->quanta + ket->quanta) % 2 != 0) continue;
      const bool is_kept = std::max(bra->quanta, ket->quanta) <= quanta;
      for_each_element(*bra, *ket, [&](const auto& row, const auto& column) {
        if (file.words_left() == 0 && !file.next_line())
          file.fail("there are too few elements " + advice);
        if (is_kept) {
          force.set(row, column, file.number("an element"));
        } else {
          file.word("an element");
        }
      });
    }
  }
  // Some writers fill the last line with zeros.
  while (parse_number(file.peek()) == 0) file.word("a zero");
  if (file.words_left() > 0 || file.next_line()) file.fail("there are too many elements " + advice);
  warnings.insert(warnings.end(), file.warnings().begin(), file.warnings().end());
  return force;
}

}  // namespace quintet::eigen
