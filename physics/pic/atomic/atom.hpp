#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/pic/pointwise/channel.hpp"

// Atomic data on the host: elements, their levels, and the transitions between the levels.

namespace quintet::pic {

struct Element {
  std::string symbol;
  double mass = 0;                 ///< in atomic units of mass
  std::vector<double> potentials;  ///< ionization potentials in eV, indexed by charge
  /// The ground configurations from the neutral atom up, separated by spaces, as far as they differ
  /// from subshells filled in the order of n and l. Each names the subshell that is ionized, and
  /// then any other open ones, as in "4s2.3d6".
  std::string configurations;
};

/// Hydrogen to uranium, in the order of their atomic numbers.
[[nodiscard]] const std::vector<Element>& built_in_elements();

struct Level {
  std::string name;
  int charge = 0;
  double energy = 0;  ///< eV above the neutral atom's ground level
  double weight = 1;  ///< the statistical weight g
};

/// An electron-impact excitation or ionization, to a higher level of the same or the next charge.
/// Its cross section is the table `points`, or else the built-in one for `lotz_electrons`.
/// `from` and `to`, here and in Decay, are indices into Atom::levels.
struct Impact {
  int from = 0;
  int to = 0;
  double lotz_electrons = 0;
  std::vector<CrossSectionPoint> points;
  /// The binding energies and electrons that the built-in cross section adds, from the outside in.
  std::vector<CrossSectionPoint> inner_subshells;
};

/// A spontaneous radiative decay.
struct Decay {
  int from = 0;
  int to = 0;
  double rate = 0;  ///< the Einstein coefficient, in 1/s
};

/// The levels of an element and the transitions between them. Level z, up to `protons`, is the
/// ground level of charge z; excited levels follow.
struct Atom {
  /// Builds the ground levels, with Lotz's ionization of all their subshells.
  explicit Atom(const std::vector<double>& potentials);

  int protons = 0;
  std::vector<Level> levels;
  std::vector<Impact> impacts;
  std::vector<Decay> decays;
};

/// Which recombination processes are switched on.
struct Recombination {
  bool three_body = true;
  bool radiative = true;
};

/// All processes that leave each level of an atom, the inverse collisions included.
struct Channels {
  Channels(const Atom& atom, const Recombination& recombination);

  std::vector<AtomicProcess> all;
  std::vector<int> starts;                ///< each level's first channel, and then the total
  std::vector<CrossSectionPoint> points;  ///< the tables of all channels, one after another
};

}  // namespace quintet::pic
