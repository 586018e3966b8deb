#include "physics/pic/measure/density.hpp"

#include "core/warp.hpp"
#include "physics/pic/tile_patch.hpp"

namespace quintet::pic {
namespace {

template <int order, int dimensions>
struct DepositDensity {
  Population population;
  Density kind;
  PaddedArray array;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr TilePatch patch(dimensions, 1, 2);
    const particles::Columns& columns = population.columns;
    const particles::Segment segment = columns.segments[team.league_rank()];
    if (segment.count == 0) return;
    auto* sums =
        static_cast<double*>(team.team_scratch(0).get_shmem(patch.size() * sizeof(double)));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, patch.size()), [&](int i) { sums[i] = 0; });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, segment.count), [&](int i) {
      const std::int64_t slot = segment.first + i;
      const double amount =
          columns.weight(slot) * (kind == Density::charge ? population.charge_of(slot) : 1);
      const int own =
          patch.number(particles::Site{dimensions}.cell(columns.sites[slot])) - patch.number({});
      Cloud<order, double>(dimensions, columns.offset(slot))
          .spread([&](const Index3& point, double share) {
            add_in_scratch(&sums[own + patch.number(point)], amount * share);
          });
    });
    team.team_barrier();
    const particles::Tile& tile = population.tiles[team.league_rank()];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, patch.size()), [&](int i) {
      if (sums[i] != 0)
        Kokkos::atomic_add(&array(tile.block, 0, tile.in_block + patch.box.cell(i)), sums[i]);
    });
  }
};

template <int order, int dimensions>
void launch(const Population& population, Density kind, const PaddedArray& array) {
  Teams policy = teams(population.tile_count, 64);
  policy.set_scratch_size(
      0, Kokkos::PerTeam((TilePatch(dimensions, 1, 2).size() + 2) * sizeof(double)));
  Kokkos::parallel_for("pic::deposit_density", policy,
                       DepositDensity<order, dimensions>{population, kind, array});
}

template <int order>
constexpr std::array by_dimensions{launch<order, 1>, launch<order, 2>, launch<order, 3>};

}  // namespace

void deposit_density(const Plasma& plasma, int species, Density kind, const PaddedArray& array) {
  if (plasma.tiling().size() == 0) return;
  constexpr std::array by_order{by_dimensions<1>, by_dimensions<2>, by_dimensions<3>};
  by_order.at(plasma.options().shape - 1)
      .at(plasma.frame.dimensions - 1)(plasma.population(species), kind, array);
}

}  // namespace quintet::pic
