// The Pauli principle blocks very different shares of the elements of different basis states, so
// they are counted along a random walk through the basis.

#include "physics/eigen/apply/element_count.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "core/random.hpp"

namespace quintet::eigen {
namespace {

/// A heat-bath walk. Each step takes out a random group of nucleons and puts it back in any of the
/// ways that stay in the basis, all equally likely, so that every state is visited equally often.
class BasisWalk {
 public:
  /// The ways to put a group back, by how many of its nucleons have then moved.
  using Ways = std::array<double, SectorTable::max_removed + 1>;

  BasisWalk(const SectorTable& sector_table, const Basis& basis)
      : table_(sector_table), basis_(basis), is_filled_(sector_table.states().size()) {
    for (const int species : {proton, neutron}) {
      for (int state = table_.first_state(species); state < table_.first_state(species + 1);
           ++state) {
        keys_.push_back(table_.quantum_numbers_of(state));
        of_species_[species].push_back(state);
        of_two_m_[species][keys_.back().two_m].push_back(state);
      }
      for (int i = 0; i < table_.space().active[species]; ++i) {
        occupied_.push_back(of_species_[species][i]);
        fill(occupied_.back(), true);
      }
    }
  }

  /// Moves single nucleons until the state is in the basis. Returns false if it finds none.
  bool enter_basis() {
    for (int i = 0; i < 1'000'000 && distance(total_) > 0; ++i) {
      int& from = occupied_[random_.below(static_cast<int>(occupied_.size()))];
      const std::vector<int>& states = of_species_[species_of(from)];
      const int to = states[random_.below(static_cast<int>(states.size()))];
      if (is_filled_[to]) continue;
      // A short step away is sometimes taken, to leave a dead end.
      const int slack = random_.below(20) == 0 ? 1 : 0;
      if (distance(total_.plus(keys_[from], -1).plus(keys_[to])) > distance(total_) + slack)
        continue;
      fill(std::exchange(from, to), false);
      fill(to, true);
    }
    return distance(total_) == 0;
  }

  Ways step(int count) {
    for (int i = 0; i < count; ++i) {
      std::swap(occupied_[i], occupied_[i + random_.below(static_cast<int>(occupied_.size()) - i)]);
      fill(occupied_[i], false);
    }
    group_.assign(occupied_.begin(), occupied_.begin() + count);
    std::ranges::sort(group_);
    ways_ = {};
    found_ = 0;
    place(total_, /*moved=*/0);
    for (int i = 0; i < count; ++i) fill(occupied_[i], true);
    return ways_;
  }

  /// Returns how many single-particle states all the steps have tried.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  [[nodiscard]] int species_of(int state) const {
    return state < table_.first_state(neutron) ? proton : neutron;
  }

  void fill(int state, bool is_filled) {
    is_filled_[state] = is_filled;
    total_ = total_.plus(keys_[state], is_filled ? 1 : -1);
  }

  /// Returns how far these quantum numbers are from those of the basis.
  [[nodiscard]] int distance(const QuantumNumbers& key) const {
    int sum = std::abs(key.two_m - basis_.two_m) / 2;
    if ((key.is_odd != 0) != (basis_.parity < 0)) ++sum;
    for (int i = 0; const WeightLimit& limit : table_.space().limits) {
      const int weight = key.weights[i++];
      sum += std::max({0, limit.least - weight, weight - limit.most});
    }
    return sum;
  }

  [[nodiscard]] bool is_too_heavy(const QuantumNumbers& key, int state) const {
    for (int i = 0; const WeightLimit& limit : table_.space().limits) {
      if (key.weights[i] + keys_[state].weights[i] > limit.most) return true;
      ++i;
    }
    return false;
  }

  /// Counts the ways to place the rest of the group in ascending states after those of `placed_`,
  /// and keeps one of them, drawn evenly, at the front of `occupied_`.
  void place(const QuantumNumbers& key, int moved) {
    if (placed_.size() == group_.size()) {
      if (distance(key) > 0) return;
      ++ways_[moved];
      if (random_() * ++found_ < 1) std::ranges::copy(placed_, occupied_.begin());
      return;
    }
    const int species = species_of(group_[placed_.size()]);
    const std::vector<int>& states = placed_.size() + 1 < group_.size()
                                         ? of_species_[species]
                                         : of_two_m_[species][basis_.two_m - key.two_m];
    work_ += std::ssize(states);
    for (const int state : states) {
      if ((!placed_.empty() && state <= placed_.back()) || is_filled_[state] ||
          is_too_heavy(key, state)) {
        continue;
      }
      placed_.push_back(state);
      place(key.plus(keys_[state]), moved + (std::ranges::count(group_, state) == 0 ? 1 : 0));
      placed_.pop_back();
    }
  }

  const SectorTable& table_;
  const Basis& basis_;
  std::vector<QuantumNumbers> keys_;  ///< by single-particle state
  BySpecies<std::vector<int>> of_species_;
  BySpecies<std::map<int, std::vector<int>>> of_two_m_;
  std::vector<int> occupied_;
  std::vector<bool> is_filled_;
  QuantumNumbers total_;
  std::vector<int> group_;  ///< the states that this step has emptied
  std::vector<int> placed_;
  Ways ways_{};
  double found_ = 0;
  std::int64_t work_ = 0;
  Random random_{1};
};

}  // namespace

double estimate_elements(const SectorTable& sector_table, const Basis& basis, int particle_rank) {
  constexpr int most_steps = 5000;
  constexpr std::int64_t most_work = 10'000'000;
  const double triangle = basis.dimension * (basis.dimension + 1) / 2;
  BasisWalk walk(sector_table, basis);
  if (!walk.enter_basis()) return triangle;
  // The first steps only forget the start.
  for (int i = 0; i < most_steps / 10 && walk.work() < most_work / 10; ++i)
    walk.step(particle_rank);
  const int active = sector_table.space().active_count();
  double neighbours = 0;
  int steps = 0;
  for (; steps == 0 || (steps < most_steps && walk.work() < most_work); ++steps) {
    const BasisWalk::Ways ways = walk.step(particle_rank);
    // A state that differs in `moved` nucleons is found from every group that holds them.
    for (int moved = 1; moved <= particle_rank; ++moved) {
      neighbours += ways[moved] * binomial(active, particle_rank) /
                    binomial(active - moved, particle_rank - moved);
    }
  }
  return std::min(triangle, basis.dimension * (1 + neighbours / steps / 2));
}

double binomial(int count, int chosen) {
  double ways = 1;
  for (int i = 0; i < chosen; ++i) ways *= (count - i) / (i + 1.0);
  return ways;
}

}  // namespace quintet::eigen
