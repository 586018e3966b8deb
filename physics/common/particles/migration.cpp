#include "physics/common/particles/migration.hpp"

#include <bit>
#include <cassert>
#include <cstring>
#include <numeric>

#include "core/messages.hpp"
#include "core/temporary.hpp"

// Particle migration: finds the particles that have left their tiles, extracts them, and inserts
// them into their new tiles on this rank or another. Such a particle is called a leaver while it is
// in its old tile, and a mover once it has been copied out. Kept tiles stay on this rank.

namespace quintet::particles {
namespace {

/// Tests whether an encoded cell (see CellEncoding) lies outside a box, without decoding it. If the
/// tile is not kept, the box is empty and every particle is outside.
struct CellBounds {
  CellEncoding encoding;
  /// By axis: the box's start, its extent and the axis's bit field, all shifted as they are in a
  /// code.
  Kokkos::Array<std::uint32_t, 3> low{};
  Kokkos::Array<std::uint32_t, 3> width{};
  Kokkos::Array<std::uint32_t, 3> mask{};

  KOKKOS_FORCEINLINE_FUNCTION CellBounds(const CellEncoding& layout, const IndexBox& box,
                                         bool is_kept)
      : encoding(layout) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_active = axis < encoding.dimensions;
      const int step = is_active ? encoding.step(axis) : 1;
      mask[axis] = is_active ? ((1 << encoding.bits()) - 1) * step : 0;
      low[axis] = is_active ? (box.begin[axis] + CellEncoding::bias) * step : 0;
      width[axis] = is_kept ? box.extent(axis) * step : 0;
    }
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_outside(std::int32_t code) const {
    // The difference is unsigned, so a cell below the box wraps round to a large number.
    const auto beyond = [&](int axis) { return (code & mask[axis]) - low[axis] >= width[axis]; };
    return (int{beyond(0)} | int{beyond(1)} | int{beyond(2)}) != 0;
  }
};

/// Tells which particles must leave their tile. Tiles outside [kept[0], kept[1]) lose all of
/// theirs.
struct LeaverFinder {
  ParticleArrays arrays;
  Array1<Tile> tiles;
  Kokkos::Array<int, 2> kept;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION CellBounds bounds(int tile) const {
    return {arrays.encoding, tiles(tile).domain, tile >= kept[0] && tile < kept[1]};
  }
};

/// Adds `drift` to every encoded cell, and returns the number of leavers of each tile.
std::vector<int> count_leavers(const LeaverFinder& leavers, std::int32_t drift) {
  const auto counts = temporary<int>("particles::leavers", std::ssize(leavers.tiles));
  Kokkos::parallel_for(
      "particles::count_leavers", teams(static_cast<std::int64_t>(counts.size()), threads_per_tile),
      KOKKOS_LAMBDA(const Team& team) {
        const int tile = team.league_rank();
        const TileSlots segment = leavers.arrays.segments[tile];
        std::int32_t* cell_codes = leavers.arrays.cell_codes + segment.first;
        const CellBounds bounds = leavers.bounds(tile);
        const std::int32_t change = drift;
        if (change != 0) {
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, segment.count),
                               [&](int i) { cell_codes[i] += change; });
          team.team_barrier();
        }
        int count = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, segment.count),
            [&](int i, int& sum) { sum += bounds.is_outside(cell_codes[i]) ? 1 : 0; }, count);
        if (team.team_rank() == 0) counts(tile) = count;
      });
  return to_host(counts);
}

/// Copies the leavers of each tile into `movers`, and fills their slots with particles from the end
/// of the tile's segment.
struct ExtractLeavers {
  LeaverFinder leavers;
  Array1<std::int64_t> starts;  ///< where each tile's leavers begin in `movers`
  Array1<Particle> movers;
  Array1<int> holes;  ///< for each mover, the index that it had within its tile
  IndexBox domain;
  Kokkos::Array<bool, 3> periodic;

  /// Wraps a particle around a periodic axis. Beyond any other boundary its weight turns negative,
  /// which marks it for removal.
  KOKKOS_FORCEINLINE_FUNCTION void wrap(Particle& particle) const {
    constexpr double least_weight = 1e-300;  // so that a weight of zero turns negative too
    for (int axis = 0; axis < 3; ++axis) {
      int& index = particle.cell[axis];
      if (index >= domain.begin[axis] && index < domain.end[axis]) continue;
      if (periodic[axis]) {
        index += index < domain.begin[axis] ? domain.extent(axis) : -domain.extent(axis);
      } else {
        particle.weight = -math::max(math::abs(particle.weight), least_weight);
      }
    }
  }

  /// Writes the indices of the tile's `leaving` leavers to `gaps`, in rising order.
  KOKKOS_FORCEINLINE_FUNCTION static void list_leavers(const Team& team, const CellBounds& bounds,
                                                       const std::int32_t* cell_codes, int count,
                                                       int leaving, int* gaps) {
    if constexpr (gpu_loops) {
      for_each_selected(
          team, count, [&](int i) { return bounds.is_outside(cell_codes[i]); },
          [&](int i, int position) { gaps[position] = i; });
    } else {
      // The test is vectorised. The multiplication then packs eight flags into eight bits, so that
      // particles that stay are skipped in bulk.
      constexpr int group = 256;
      for (int start = 0, found = 0; found < leaving; start += group) {
        Kokkos::Array<std::uint8_t, group> flags{};
        const int length = math::min(group, count - start);
        for (int i = 0; i < length; ++i)
          flags[i] = bounds.is_outside(cell_codes[start + i]) ? 1 : 0;
        for (int i = 0; i < length; i += 64) {
          std::uint64_t bits = 0;
          for (int eighth = 0; eighth < 8; ++eighth) {
            std::uint64_t bytes = 0;
            std::memcpy(&bytes, &flags[i + 8 * eighth], sizeof(bytes));
            bits |= (bytes * 0x0102040810204080 >> 56U) << (8 * eighth);
          }
          for (; bits != 0; bits &= bits - 1) gaps[found++] = start + i + std::countr_zero(bits);
        }
      }
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int tile = team.league_rank();
    const auto leaving = static_cast<int>(starts(tile + 1) - starts(tile));
    if (leaving == 0) return;
    const ParticleArrays arrays = leavers.arrays;
    const TileSlots segment = arrays.segments[tile];
    const std::int32_t* cell_codes = arrays.cell_codes + segment.first;
    const CellBounds bounds = leavers.bounds(tile);
    const Index3 origin = leavers.tiles(tile).in_mesh;
    int* gaps = &holes(starts(tile));
    list_leavers(team, bounds, cell_codes, segment.count, leaving, gaps);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, leaving), [&](int i) {
      Particle& mover = movers(starts(tile) + i);
      mover = arrays.read(segment.first + gaps[i], origin);
      wrap(mover);
    });
    team.team_barrier();
    // The last `leaving` slots are given up. Those of their particles that stay are as many as the
    // gaps before them, and fill these in order.
    const int staying = segment.count - leaving;
    for_each_selected(
        team, leaving, [&](int i) { return !bounds.is_outside(cell_codes[staying + i]); },
        [&](int i, int position) {
          const Particle last = arrays.read(segment.first + staying + i, {});
          arrays.write(segment.first + gaps[position], last, last.cell);
        });
  }
};

/// Returns, on the host, the particles among the first `count` movers that belong to other ranks.
std::vector<Particle> emigrants(const ParticleTiling& tiling, const Array1<Particle>& movers,
                                const Array1<int>& scratch, std::int64_t count) {
  const TileFinder& find = tiling.finder();
  const int tiles = tiling.size();
  int found = 0;
  Kokkos::parallel_scan(
      "particles::find_emigrants", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i, int& position, bool is_last) {
        if (movers(i).weight < 0) return;
        const int tile = find(movers(i).cell).tile;
        if (tile >= 0 && tile < tiles) return;
        if (is_last) scratch(position) = static_cast<int>(i);
        ++position;
      },
      found);
  const auto packed = temporary<Particle>("particles::emigrants", found);
  Kokkos::parallel_for(
      "particles::pack_emigrants", Range(0, found),
      KOKKOS_LAMBDA(std::int64_t i) { packed(i) = movers(scratch(i)); });
  return to_host(packed);
}

/// Collective. Sends particles to the ranks that own their cells, and returns the particles
/// received.
std::vector<Particle> swap_with_ranks(const BlockMesh& mesh, const std::vector<Particle>& leaving) {
  static_assert(sizeof(Particle) % sizeof(double) == 0);
  constexpr std::size_t words = sizeof(Particle) / sizeof(double);
  std::vector<std::vector<double>> outgoing(mesh.ranks().size());
  BlockKey last{-1};  // matches no block, so the first particle looks up its owner
  std::vector<double>* message = nullptr;
  for (const Particle& particle : leaving) {
    BlockKey key;
    for (int axis = 0; axis < 3; ++axis) key.place[axis] = particle.cell[axis] / mesh.cells()[axis];
    if (key != last) message = &outgoing[mesh.owner(mesh.tree().find(key))];
    last = key;
    message->resize(message->size() + words);
    std::memcpy(&(*message)[message->size() - words], &particle, sizeof(particle));
  }
  std::vector<Particle> arrived;
  for (const std::vector<double>& incoming : exchange_lists(mesh.ranks(), outgoing)) {
    if (incoming.empty()) continue;
    const std::size_t first = arrived.size();
    arrived.resize(first + incoming.size() / words);
    std::memcpy(&arrived[first], incoming.data(), incoming.size() * sizeof(double));
  }
  return arrived;
}

}  // namespace

Array1<Particle> Migration::run(Store& store, const Index3& drift) {
  const std::int64_t count = extract(store, drift, {0, store.tiling().size()});
  add(store, movers_, count);
  return Array1<Particle>(movers_.data(), count);
}

void Migration::redistribute(Store& store, const ParticleTiling& tiling) {
  assert(tiling.per_block() == store.tiling().per_block());
  // The first tile of the new tiling, counted in the old one. It may be out of range.
  const int first =
      (tiling.mesh().first_leaf() - store.tiling().mesh().first_leaf()) * tiling.per_block();
  const std::int64_t count = extract(store, {}, {first, first + tiling.size()});
  store.retile(tiling);
  add(store, movers_, count);
  movers_ = {};
  holes_ = {};
}

void Migration::add_and_purge(Store& store, const Array1<Particle>& created, std::int64_t count) {
  // Only discarded particles lie outside their tiles, and what is extracted is not put back.
  extract(store, {}, {0, store.tiling().size()});
  store.insert(created, count);
}

std::int64_t Migration::extract(Store& store, const Index3& drift, std::array<int, 2> kept) {
  const ParticleTiling& tiling = store.tiling();
  if (tiling.size() == 0) return 0;
  const LeaverFinder leavers{store.arrays(), tiling.tiles(), {kept[0], kept[1]}};
  const CellEncoding encoding = leavers.arrays.encoding;
  const std::vector<int> counts = count_leavers(
      leavers, encoding.encode(drift, /*state=*/0) - encoding.encode({}, /*state=*/0));
  std::vector<std::int64_t> starts(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1, std::plus(),
                      std::int64_t{0});
  const std::int64_t total = starts.back();
  if (total > 0) {
    make_room(movers_, "particles::movers", total);
    make_room(holes_, "particles::holes", total);
    const auto [x, y, z] = tiling.mesh().tree().roots().periodic;
    Kokkos::parallel_for("particles::extract", teams(tiling.size(), threads_per_tile),
                         ExtractLeavers{leavers,
                                        temporary_copy("particles::starts", starts),
                                        movers_,
                                        holes_,
                                        tiling.domain(),
                                        {x, y, z}});
  }
  store.drop_last(counts);
  return total;
}

void Migration::add(Store& store, const Array1<Particle>& created, std::int64_t count) {
  const ParticleTiling& tiling = store.tiling();
  store.insert(created, count);
  if (tiling.mesh().ranks().size() == 1) return;
  make_room(holes_, "particles::holes", count);
  const std::vector<Particle> arrived =
      swap_with_ranks(tiling.mesh(), emigrants(tiling, created, holes_, count));
  store.insert(temporary_copy("particles::immigrants", arrived), std::ssize(arrived));
}

}  // namespace quintet::particles
