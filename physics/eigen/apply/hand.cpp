#include "physics/eigen/apply/hand.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "physics/eigen/apply/strategy.hpp"
#include "physics/eigen/apply/sweeps.hpp"
#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {

Hand::Hand(const Census& census, const Term& dealt, int rank, int ranks) : term(&dealt) {
  Strategy strategy(census, dealt);
  const double share = strategy.cost / ranks;
  double done = 0;
  // The lot takes `cost` from `done` on. `lift` says where its granules round up; it keeps clear of
  // 0 and 1, so that round-off loses none.
  const auto deal = [&](Lot lot, double count, double cost, double lift) {
    // The border at `place`, which is counted in ranks, between `sharers` of one rank's share.
    const auto border = [&](double place, int sharers) {
      // Whole tiles run fastest, but would make small shares very uneven.
      const bool is_small = count * share / cost < 4.0 * sweep_width * sharers;
      const int granule = !lot.is_sweep ? tile_width : is_small ? sweep_lanes : sweep_width;
      const double fraction = std::clamp((place * share - done) / cost, 0.0, 1.0);
      return static_cast<std::int64_t>(
          std::min(count, granule * std::floor(fraction * std::ceil(count / granule) + lift)));
    };
    // Two ranks find the same bits for their border, whatever threads each has.
    std::int64_t first = border(rank, 1);
    const std::int64_t last = border(rank + 1, 1);
    const int workers = worker_count();
    for (int worker = 0; worker < workers; ++worker) {
      const double place = rank + (worker + 1.0) / workers;
      const std::int64_t end =
          worker + 1 < workers ? std::clamp(border(place, workers), first, last) : last;
      if (first < end) lot.shares.push_back({worker, first, end});
      first = end;
    }
    if (!lot.shares.empty()) lots.push_back(std::move(lot));
  };
  for (Strategy::Family& family : strategy.families) {
    const double count = dealt.remainders()[family.remainders[0]].sizes[strategy.outer];
    deal({std::move(family.remainders), true, strategy.outer, {}}, count, family.cost, 0.5);
    done += family.cost;
  }

  // Lone remainders of one outer sector are all cut at the same fractions, so that a worker's parts
  // of them need the same lines. Those too small to cut are spread by the golden ratio.
  std::map<std::pair<int, int>, Strategy::Family> by_sector;
  for (const auto& [number, cost] : strategy.loners) {
    const Term::Remainder& remainder = dealt.remainders()[number];
    const int outer = 1 - inner_species(remainder);
    Strategy::Family& family = by_sector[{outer, remainder.sectors[outer]}];
    family.remainders.push_back(number);
    family.cost += cost;
  }
  for (const auto& [key, family] : by_sector) {
    for (const int number : family.remainders) {
      deal({{number}, false, key.first, {}}, dealt.remainders()[number].size(), family.cost,
           0.01 + 0.98 * std::fmod(number * std::numbers::phi, 1.0));
    }
    done += family.cost;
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
