#include "physics/pic/atomic/atom.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>
#include <sstream>
#include <string_view>

namespace quintet::pic {
namespace {

struct Subshell {
  int shell = 1;  ///< the principal quantum number n
  int l = 0;
  int electrons = 0;

  [[nodiscard]] int places() const { return 4 * l + 2; }

  /// The statistical weight: the ways to put its electrons in the subshell.
  [[nodiscard]] double weight() const {
    double ways = 1;
    for (int i = 0; i < electrons; ++i) ways *= (places() - i) / (i + 1.0);
    return ways;
  }
};

/// Subshells fill in the order of n and then l, as they do up to argon and in highly charged ions.
Subshell last_in_order(int electrons) {
  for (int shell = 1;; ++shell) {
    for (int l = 0; l < shell; ++l) {
      const Subshell last{shell, l, electrons};
      if (electrons <= last.places()) return last;
      electrons -= last.places();
    }
  }
}

/// Returns the subshell from which an ion's ground level is ionized, and then its other open ones.
std::vector<Subshell> ground_configuration(int protons, int charge) {
  const std::vector<Element>& elements = built_in_elements();
  std::istringstream listed(protons <= std::ssize(elements) ? elements[protons - 1].configurations
                                                            : "");
  std::string word;
  for (int i = 0; i <= charge; ++i) {
    if (!(listed >> word)) return {last_in_order(protons - charge)};
  }
  std::vector<Subshell> subshells;
  std::istringstream parts(word);
  for (std::string part; std::getline(parts, part, '.');) {
    subshells.push_back({part[0] - '0', static_cast<int>(std::string_view("spdf").find(part[1])),
                         std::stoi(part.substr(2))});
  }
  return subshells;
}

/// Estimates the binding energies of an ion's inner subshells (docs/pic-methods.md, "Kinetics").
/// `outer` and `potentials` have the subshell that each charge loses, and its energy, from this
/// ion's on.
std::vector<CrossSectionPoint> inner_subshells(std::span<const Subshell> outer,
                                               std::span<const double> potentials) {
  constexpr double hartree = si::fine_structure * si::fine_structure * electron_rest_ev;
  std::vector<CrossSectionPoint> found;
  double screening = 0;  // the potential of the electrons that have gone, at those further in
  double binding = potentials[0];
  auto left = static_cast<int>(outer.size()) - outer[0].electrons;
  for (std::size_t i = 1; i < outer.size() && left > 0; ++i) {
    screening += std::sqrt(2 * hartree * potentials[i - 1]) / outer[i - 1].shell;
    const auto is_same = [&](const Subshell& other) {
      return other.shell == outer[i].shell && other.l == outer[i].l;
    };
    if (std::ranges::any_of(outer.first(i), is_same)) continue;
    // Within a shell the screening is incomplete. There the step in the ionization energies, less
    // the step after it, is the gap between the subshells.
    const bool is_in_shell = outer[i].shell == outer[i - 1].shell && i + 1 < outer.size();
    const double gap = is_in_shell ? 2 * potentials[i] - potentials[i - 1] - potentials[i + 1] : 0;
    binding = std::max(binding, is_in_shell ? binding + gap : potentials[i] - screening);
    const int electrons = std::min(left, static_cast<int>(std::ranges::count_if(outer, is_same)));
    found.push_back({binding, static_cast<double>(electrons)});
    left -= electrons;
  }
  // Some heavy ions rearrange as they are stripped, and refill the outer subshell from the next.
  if (!found.empty()) found.front().value += left;
  return found;
}

/// The radiative recombination from the ground level of `charge` to that of the charge below.
AtomicProcess radiative_capture(const Atom& atom, int charge) {
  assert(charge >= 1 && charge <= atom.protons);
  const Subshell after = ground_configuration(atom.protons, charge - 1).front();
  // The fraction of the shell's 2 n^2 states that is empty before the capture. The subshells of
  // lower l hold 2 l^2 electrons.
  const double vacant =
      1 - (2 * after.l * after.l + after.electrons - 1.0) / (2 * after.shell * after.shell);
  return {.process = Process::radiative,
          .to = charge - 1,
          .gap = atom.levels[charge].energy - atom.levels[charge - 1].energy,
          .factor = after.shell * vacant,
          .shell = after.shell,
          .charge = charge};
}

}  // namespace

Atom::Atom(const std::vector<double>& potentials) : protons(static_cast<int>(potentials.size())) {
  std::vector<Subshell> outer;
  outer.reserve(protons);
  for (int charge = 0; charge < protons; ++charge)
    outer.push_back(ground_configuration(protons, charge).front());
  double energy = 0;
  for (int charge = 0; charge <= protons; ++charge) {
    const std::vector<Subshell> subshells = ground_configuration(protons, charge);
    double weight = 1;
    for (const Subshell& subshell : subshells) weight *= subshell.weight();
    levels.push_back({std::to_string(charge), charge, energy, weight});
    if (charge == protons) break;
    impacts.push_back({.from = charge,
                       .to = charge + 1,
                       .lotz_electrons = static_cast<double>(subshells.front().electrons),
                       .inner_subshells = inner_subshells(std::span(outer).subspan(charge),
                                                          std::span(potentials).subspan(charge))});
    energy += potentials[charge];
  }
}

Channels::Channels(const Atom& atom, const Recombination& recombination) {
  std::vector<std::vector<AtomicProcess>> by_level(atom.levels.size());
  for (const Impact& impact : atom.impacts) {
    const Level& lower = atom.levels[impact.from];
    const Level& upper = atom.levels[impact.to];
    const bool ionizes = upper.charge > lower.charge;
    AtomicProcess channel{.process = ionizes ? Process::ionization : Process::excitation,
                          .to = impact.to,
                          .gap = upper.energy - lower.energy,
                          .factor = lower.weight / upper.weight,
                          .lotz_electrons = impact.lotz_electrons,
                          .first_point = static_cast<int>(points.size()),
                          .points = static_cast<int>(impact.points.size()),
                          .inner_subshells = static_cast<int>(impact.inner_subshells.size())};
    points.insert(points.end(), impact.inner_subshells.begin(), impact.inner_subshells.end());
    points.insert(points.end(), impact.points.begin(), impact.points.end());
    by_level[impact.from].push_back(channel);
    // The inverse process shares the cross section, through detailed balance.
    channel.process = ionizes ? Process::three_body : Process::deexcitation;
    channel.to = impact.from;
    if (!ionizes || recombination.three_body) by_level[impact.to].push_back(channel);
  }
  for (const auto& [from, to, rate] : atom.decays) {
    by_level[from].push_back(
        {Process::decay, to, atom.levels[from].energy - atom.levels[to].energy, rate});
  }
  for (int charge = 1; recombination.radiative && charge <= atom.protons; ++charge) {
    by_level[charge].push_back(radiative_capture(atom, charge));
  }
  for (const std::vector<AtomicProcess>& own : by_level) {
    starts.push_back(static_cast<int>(all.size()));
    all.insert(all.end(), own.begin(), own.end());
  }
  starts.push_back(static_cast<int>(all.size()));
}

}  // namespace quintet::pic
