// Reads a two-nucleon force in the relative LSJT format of the `shell` programs that go with MFDn.
// Its elements are reduced in isospin, with a tensor rank T0 from 0 to 2.

#include <fmt/format.h>

#include <algorithm>

#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/number_file.hpp"
#include "physics/eigen/forces/wigner.hpp"

namespace quintet::eigen {
namespace {

/// A state of relative motion as the file gives it: N = 2n + L, L, S, J and T.
struct RelativeLabel {
  int quanta;
  int l;
  int spin;
  int j;
  int isospin;
};

RelativeLabel read_label(NumberFile& file, int max_quanta, int most_j) {
  const RelativeLabel label{file.integer("N", 0, max_quanta), file.integer("L", 0, max_quanta),
                            file.integer("S", 0, 1), file.integer("J", 0, most_j),
                            file.integer("T", 0, 1)};
  if (label.l > label.quanta || (label.quanta - label.l) % 2 != 0 ||
      !is_triangle(2 * label.l, 2 * label.spin, 2 * label.j) ||
      (label.l + label.spin + label.isospin) % 2 == 0) {
    file.fail("two nucleons have no state of this N, L, S, J and T");
  }
  return label;
}

/// Identifies a relative element: the neutrons in the pair, S, J, and then n and l of the lower and
/// of the higher state.
using RelativeIndex = std::array<int, 7>;

RelativeIndex relative_index(const PartialWave& wave, RelativeState bra, RelativeState ket) {
  if (std::pair(bra.n, bra.l) > std::pair(ket.n, ket.l)) std::swap(bra, ket);
  return {wave.neutrons, wave.spin, wave.j, bra.n, bra.l, ket.n, ket.l};
}

}  // namespace

RelativeFile read_relative(const std::filesystem::path& path) {
  NumberFile file(path);
  file.require_line("the version");
  file.integer("the version", 1, 1);
  file.require_line("the ranks of the operator");
  file.integer("a Hamiltonian's J0", 0, 0);
  file.integer("a Hamiltonian's g0", 0, 0);
  const int least_rank = file.integer("T0_min", 0, 2);
  const int most_rank = file.integer("T0_max", least_rank, 2);
  file.require_line("Nmax and Jmax");
  const int quanta = file.integer("Nmax", 0, 10 * max_shell);
  const int most_j = file.integer("Jmax", 0, 10 * max_shell + 1);

  // Each element is the sum of its isoscalar, isovector and isotensor parts, indexed by T0.
  std::map<RelativeIndex, std::array<double, 3>> elements;
  bool is_whole = false;
  while (file.next_line()) {
    const int rank = file.integer("T0", least_rank, most_rank);
    const RelativeLabel bra = read_label(file, quanta, most_j);
    const RelativeLabel ket = read_label(file, quanta, most_j);
    const double value = file.number("the element");
    file.end_line();
    // A complete file ends with the highest state of its highest partial wave.
    is_whole = rank == most_rank && std::min(bra.quanta, ket.quanta) >= quanta - 1 &&
               ket.j >= std::min(most_j, quanta);
    if (value == 0) continue;
    if (bra.j != ket.j || bra.spin != ket.spin || bra.isospin != ket.isospin) {
      file.fail("elements that change J, S or T are not supported");
    }
    // T = 0 is pn alone; T = 1 is pp, pn and nn.
    for (int neutrons = 1 - ket.isospin; neutrons <= 1 + ket.isospin; ++neutrons) {
      const int two_t = 2 * ket.isospin;
      const int two_tz = 2 - 2 * neutrons;
      elements[relative_index({neutrons, ket.spin, ket.j}, {(bra.quanta - bra.l) / 2, bra.l},
                              {(ket.quanta - ket.l) / 2, ket.l})][rank] =
          value * clebsch_gordan(two_t, two_tz, 2 * rank, 0, two_t, two_tz);
    }
  }
  if (!is_whole) {
    file.fail(fmt::format("the file ends before the states with N = {} of its last wave", quanta));
  }
  return {[elements = std::move(elements)](const PartialWave& wave, RelativeState bra,
                                           RelativeState ket) {
            const auto found = elements.find(relative_index(wave, bra, ket));
            if (found == elements.end()) return 0.0;
            return found->second[0] + found->second[1] + found->second[2];
          },
          quanta, file.warnings()};
}

}  // namespace quintet::eigen
