#include "physics/eigen/observables/hops.hpp"

#include <cmath>
#include <map>

#include "core/real_pack.hpp"

namespace quintet::eigen {
namespace {

using End = Hops::End;
using Hop = Hops::Hop;

/// This rank's part of the spectators of a sector. Where they are fewer than the ranks, several
/// ranks have the same one, and take turns at its hops.
struct Spectators {
  Spectators(const Communicator& world, std::int64_t all) {
    const auto parts = static_cast<int>(std::min<std::int64_t>(all, world.size()));
    const int part = world.rank() % parts;
    first = all * part / parts;
    count = static_cast<int>(all * (part + 1) / parts - first);
    turn = world.rank() / parts;
    turns = (world.size() - part + parts - 1) / parts;
  }

  std::int64_t first;
  int count;
  int turn;
  int turns;
};

Lines spectator_lines(const Communicator& world, const Census& census, const Basis& basis) {
  Lines lines(census, basis);
  for (const int species : {proton, neutron}) {
    if (census.space().active[1 - species] == 0) continue;
    for (const BasisBlock& block : basis.blocks) {
      const Spectators own(world, census.size(block, species));
      for (int i = 0; i < own.count; ++i) lines.add(block, species, own.first + i);
    }
  }
  return lines;
}

/// Of a block, by the species that moves, the other's sector and the sector that is left.
using Ends = std::multimap<std::array<int, 3>, End>;

Ends ends_of(const Communicator& world, const Configurations& configurations,
             const HopLines& lines) {
  const Census& census = configurations.census();
  Ends ends;
  std::int64_t first_group = 0;
  for (const int species : {proton, neutron}) {
    if (census.space().active[species] == 0) continue;
    const Determinants& groups = configurations.groups(species, 1);
    const LinkTables& tables = configurations.links(species, 1);
    for (const BasisBlock& block : lines.basis->blocks) {
      const int sector = block.sectors[species];
      const Patch& patch = lines.patches.of(block, 1 - species);
      const std::int64_t skipped =
          patch.places == nullptr ? Spectators(world, census.size(block, 1 - species)).first : 0;
      const std::int64_t offset = patch.offset + skipped * (species == proton ? 1 : patch.width);
      for (int number = 0; const Cut& cut : census.cuts(species, sector, 1)) {
        ends.emplace(std::array{species, block.sectors[1 - species], cut.left},
                     End{offset, tables.of(sector, number++), patch.width,
                         first_group + groups.first(cut.taken), groups.size(cut.taken)});
      }
    }
    first_group += groups.size();
  }
  return ends;
}

/// Where a determinant of the moving species starts in a window, and the step between spectators.
struct Line {
  std::int64_t start;
  std::int64_t step;
};

KOKKOS_INLINE_FUNCTION Line line_of(const End& end, int species, Link link) {
  return species == proton ? Line{end.offset + link.index() * end.width, 1}
                           : Line{end.offset + link.index(), end.width};
}

KOKKOS_INLINE_FUNCTION double overlap(const float* a, std::int64_t a_step, const float* b,
                                      std::int64_t b_step, int count) {
  double sum = 0;
  int i = 0;
#if QUINTET_PACK_WIDTH > 1
  if (a_step == 1 && b_step == 1) {
    PackOf<float> sums{};
    constexpr int width = width_of<float>;
    for (; i + width <= count; i += width)
      sums += lanes::get<width>(a + i) * lanes::get<width>(b + i);
    sum = lanes::total(sums);
  }
#endif
  for (; i < count; ++i) sum += a[i * a_step] * b[i * b_step];
  return sum;
}

}  // namespace

HopLines::HopLines(const Communicator& world, const Census& census, const Basis& own)
    : basis(&own), patches(world, spectator_lines(world, census, own)) {}

Array1<float> HopLines::gather(const Vector& x) const {
  auto values = uninitialised<Array1<float>>("eigen::window", patches.window().size());
  patches.window().gather(x, values.data());
  return values;
}

Hops::Hops(const Communicator& world, const Configurations& configurations, const HopLines& bra,
           const HopLines& ket)
    : world_(world), census_(configurations.census()), bra_(bra) {
  const Ends bra_ends = ends_of(world, configurations, bra);
  std::vector<Hop> hops;
  std::int64_t number = 0;
  for (const auto& [key, end] : ends_of(world, configurations, ket)) {
    const auto [species, sector, left] = key;
    const Spectators own(
        world, static_cast<std::int64_t>(census_.sectors_less(1 - species, 0)[sector].size));
    for (auto [match, last] = bra_ends.equal_range(key); match != last; ++match) {
      if (number++ % own.turns != own.turn) continue;
      hops.push_back({match->second, end, species,
                      static_cast<int>(census_.sectors_less(species, 1)[left].size), own.count});
    }
  }
  hops_ = to_device("eigen::hops", hops);
  std::vector<int> states;
  for (const int species : {proton, neutron}) {
    if (census_.space().active[species] == 0) continue;
    const Determinants& groups = configurations.groups(species, 1);
    for (std::int64_t i = 0; i < groups.size(); ++i) states.push_back(groups[i][0]);
  }
  states_ = to_device("eigen::hop_states", states);
}

Dense Hops::density(const Array1<float>& bra, const Array1<float>& ket) const {
  const auto size = static_cast<int>(census_.states().size());
  const Array2<double> sums("eigen::density", size, size);
  const Hop* hops = hops_.data();
  const int* states = states_.data();
  Kokkos::parallel_for(
      "eigen::density", teams(std::ssize(hops_), 64), KOKKOS_LAMBDA(const Team& team) {
        const Hop hop = hops[team.league_rank()];
        for (int pair = 0; pair < hop.bra.groups * hop.ket.groups; ++pair) {
          const std::int64_t a = pair / hop.ket.groups;
          const std::int64_t b = pair % hop.ket.groups;
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, hop.left),
              [&](int left, double& sum) {
                const Link to = hop.bra.links[a * hop.left + left];
                const Link from = hop.ket.links[b * hop.left + left];
                if (to.bits == 0 || from.bits == 0) return;
                const Line x = line_of(hop.bra, hop.species, to);
                const Line y = line_of(hop.ket, hop.species, from);
                sum += to.sign() * from.sign() *
                       overlap(&bra(x.start), x.step, &ket(y.start), y.step, hop.spectators);
              },
              total);
          if (team.team_rank() != 0) continue;
          Kokkos::atomic_add(
              &sums(states[hop.bra.first_group + a], states[hop.ket.first_group + b]), total);
        }
      });
  Dense result(size, size);
  result.values = to_host(sums);
  world_.sum(result.values);
  return result;
}

Array1<float> Hops::raise(const Array1<float>& ket) const {
  std::vector<float> host_factors;
  for (const auto [orbit, two_m] : census_.states()) {
    const int two_j = census_.space().orbits[orbit].two_j;
    host_factors.push_back(
        static_cast<float>(std::sqrt((two_j - two_m) * (two_j + two_m + 2)) / 2));
  }
  const Array1<float> factors = to_device("eigen::raising_factors", host_factors);
  const Array2<float> raised("eigen::raised", 1, bra_.patches.window().size());
  const Hop* hops = hops_.data();
  const int* states = states_.data();
  Kokkos::parallel_for(
      "eigen::raise", teams(std::ssize(hops_), 64), KOKKOS_LAMBDA(const Team& team) {
        const Hop hop = hops[team.league_rank()];
        for (int pair = 0; pair < hop.bra.groups * hop.ket.groups; ++pair) {
          const std::int64_t a = pair / hop.ket.groups;
          const std::int64_t b = pair % hop.ket.groups;
          const int state = states[hop.ket.first_group + b];
          if (states[hop.bra.first_group + a] != state + 1) continue;
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, hop.left), [&](int left) {
            const Link to = hop.bra.links[a * hop.left + left];
            const Link from = hop.ket.links[b * hop.left + left];
            const float factor = factors(state) * to.sign() * from.sign();
            const Line x = line_of(hop.bra, hop.species, to);
            const Line y = line_of(hop.ket, hop.species, from);
            for (int i = 0; factor != 0 && i < hop.spectators; ++i) {
              Kokkos::atomic_add(&raised(0, x.start + i * x.step),
                                 factor * ket(y.start + i * y.step));
            }
          });
        }
      });
  const auto dimension = static_cast<std::int64_t>(bra_.basis->dimension);
  const Vector own("eigen::raised", Distribution(dimension, world_.size(), world_.rank()).length);
  bra_.patches.window().add_back(raised, 0, own);
  return bra_.gather(own);
}

}  // namespace quintet::eigen
