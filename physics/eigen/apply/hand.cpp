#include "physics/eigen/apply/hand.hpp"

#include <algorithm>
#include <cmath>

#include "physics/eigen/apply/strategy.hpp"
#include "physics/eigen/apply/sweeps.hpp"
#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {

Hand::Hand(const Census& census, const Term& dealt, int rank, int ranks) : term(&dealt) {
  Strategy strategy(census, dealt);
  const int first_worker = rank * worker_count();
  const double share = strategy.cost / (ranks * worker_count());
  double done = 0;
  const auto deal = [&](Lot lot, double count, int granule, double cost) {
    const auto start_of = [&](int worker) {
      const double fraction = std::clamp(((first_worker + worker) * share - done) / cost, 0.0, 1.0);
      return static_cast<std::int64_t>(
          std::min(count, granule * std::round(fraction * std::ceil(count / granule))));
    };
    for (int worker = 0; worker < worker_count(); ++worker) {
      if (start_of(worker) < start_of(worker + 1))
        lot.shares.push_back({worker, start_of(worker), start_of(worker + 1)});
    }
    done += cost;
    if (!lot.shares.empty()) lots.push_back(std::move(lot));
  };
  for (Strategy::Family& family : strategy.families) {
    const double count = dealt.remainders()[family.remainders[0]].sizes[strategy.outer];
    deal({std::move(family.remainders), true, strategy.outer, {}}, count, sweep_width, family.cost);
  }
  for (const auto& [number, cost] : strategy.loners) {
    const Term::Remainder& remainder = dealt.remainders()[number];
    deal({{number}, false, 1 - inner_species(remainder), {}}, remainder.size(), tile_width, cost);
  }
}

void Hand::add_lines(const Configurations& configurations, Lines& lines) const {
  std::vector<const Lot*> lot_of(term->remainders().size());
  for (const Lot& lot : lots) {
    for (const int remainder : lot.remainders) lot_of[remainder] = &lot;
  }
  BySpecies<Kokkos::View<const Link*, Kokkos::LayoutRight, Kokkos::HostSpace>> links;
  for (const int species : {proton, neutron}) {
    if (term->taken()[species] == 0) continue;
    links[species] = Kokkos::create_mirror_view_and_copy(
        Kokkos::HostSpace(), configurations.links(species, term->taken()[species]).links);
  }
  for (const Term::Piece& piece : term->pieces()) {
    const Lot* lot = lot_of[piece.remainder];
    if (lot == nullptr || lines.has_all(*piece.block)) continue;
    const int outer = lot->outer;
    const int taken = term->taken()[outer];
    const BySpecies<double>& sizes = term->remainders()[piece.remainder].sizes;
    const auto per_line = static_cast<std::int64_t>(lot->is_sweep ? 1 : sizes[1 - outer]);
    const auto first = static_cast<int>(lot->shares.front().first / per_line);
    const auto last = static_cast<int>((lot->shares.back().end - 1) / per_line);
    Side side{.groups = term->groups(piece, outer)};
    if (taken > 0) {
      const auto& starts = configurations.links(outer, taken).starts;
      side.links = &links[outer](starts[piece.block->sectors[outer]][piece.cuts[outer]]);
    }
    // A blocked link leads to line 0, which sweeps read with a factor of 0.
    for (int group = 0; group < side.groups; ++group) {
      for (int left = first; left <= last; ++left) {
        const Link link = side.link(group, left, static_cast<int>(sizes[outer]));
        lines.add(*piece.block, outer, link.index());
      }
    }
  }
}

}  // namespace quintet::eigen
