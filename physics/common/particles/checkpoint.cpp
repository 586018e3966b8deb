#include "physics/common/particles/checkpoint.hpp"

#include <numeric>

#include "physics/common/particles/selection.hpp"

namespace quintet::particles {
namespace {

/// The datasets of a species. A checkpoint holds only doubles, so an id is split at bit 32, and the
/// particle's state is stored above its high half. "cell" is the linear index within the mesh.
constexpr std::array item_names{"offset_0",   "offset_1", "offset_2", "momentum_0", "momentum_1",
                                "momentum_2", "weight",   "cell",     "id_low",     "id_high"};
constexpr int cell_item = attribute::count;
constexpr int id_low_item = attribute::count + 1;
constexpr int item_count = item_names.size();

/// An item is an index into `item_names`, which starts in the order of `attribute`. Offsets along
/// omitted axes are not stored.
bool is_stored(int item, int dimensions) {
  return item < dimensions || item >= attribute::momentum;
}

/// The number of particles in the leaves (the blocks of the whole mesh) before `leaf`.
std::int64_t count_before(const std::vector<double>& counts, std::ptrdiff_t leaf) {
  return static_cast<std::int64_t>(std::accumulate(counts.begin(), counts.begin() + leaf, 0.0));
}

std::vector<double> fetch_item(const Store& store, int item) {
  const ParticleArrays arrays = store.arrays();
  const Array1<Tile> tiles = store.tiling().tiles();
  const Index3 cells = store.tiling().mesh().grid().all().end;
  return SelectedParticles(store).fetch<double>(KOKKOS_LAMBDA(int tile, std::int64_t slot) {
    if (item < attribute::count) return arrays.get(item, slot);
    if (item == cell_item) {
      const Index3 cell = arrays.cell(slot, tiles(tile).in_mesh);
      return (1.0 * cell[2] * cells[1] + cell[1]) * cells[0] + cell[0];
    }
    if (item == id_low_item) return static_cast<double>(arrays.ids[slot] & 0xffffffffU);
    return static_cast<double>(arrays.ids[slot] >> 32U) + 0x1p32 * arrays.state(slot);
  });
}

/// The inverse of fetch_item(). "id_low" must be set before "id_high".
void set_item(Particle& particle, int item, double value, const IndexBox& mesh) {
  if (item < attribute::momentum) {
    particle.offset[item] = value;
  } else if (item < attribute::weight) {
    particle.momentum[item - attribute::momentum] = value;
  } else if (item == attribute::weight) {
    particle.weight = value;
  } else if (item == cell_item) {
    particle.cell = mesh.cell(static_cast<std::int64_t>(value));
  } else if (item == id_low_item) {
    particle.id = static_cast<std::uint64_t>(value);
  } else {
    particle.id |= static_cast<std::uint64_t>(value) << 32U;
    particle.state = static_cast<int>(value / 0x1p32);
  }
}

}  // namespace

std::vector<double> count_by_leaf(const Store& store) {
  const ParticleTiling& tiling = store.tiling();
  std::vector<double> counts(tiling.mesh().tree().size());
  for (int tile = 0; tile < tiling.size(); ++tile) {
    counts[tiling.mesh().first_leaf() + tile / tiling.per_block()] += store.segments()[tile].count;
  }
  tiling.mesh().ranks().sum(counts);
  return counts;
}

void save(const Store& store, const std::string& name, CheckpointWriter& checkpoint) {
  const std::vector<double> counts = count_by_leaf(store);
  checkpoint.write_list(name + ".counts", counts);
  const Block mine{{count_before(counts, std::ssize(counts))},
                   {count_before(counts, store.tiling().mesh().first_leaf())},
                   {store.size()}};
  for (int item = 0; item < item_count && mine.global[0] > 0; ++item) {
    if (!is_stored(item, store.tiling().dimensions())) continue;
    checkpoint.write_array(name + "." + item_names[item], mine, fetch_item(store, item));
  }
}

std::vector<double> saved_counts(const std::string& name, const CheckpointReader& checkpoint) {
  return checkpoint.read_list(name + ".counts");
}

void restore(Store& store, const std::string& name, const CheckpointReader& checkpoint,
             double weight_factor) {
  constexpr std::int64_t batch = 1 << 20;  // particles read at once, to bound the memory
  const ParticleTiling& tiling = store.tiling();
  const BlockMesh& mesh = tiling.mesh();
  const IndexBox cells = mesh.grid().all();
  const std::vector<double> counts = saved_counts(name, checkpoint);
  const std::int64_t total = count_before(counts, std::ssize(counts));
  const std::int64_t end = count_before(counts, mesh.first_leaf() + mesh.block_count());
  const auto for_each_batch = [&](const auto& items, const auto& take) {
    for (std::int64_t first = count_before(counts, mesh.first_leaf()); first < end;
         first += batch) {
      std::vector<Particle> list(std::min(batch, end - first));
      std::vector<double> values(list.size());
      for (int item = 0; item < item_count; ++item) {
        if (!items(item)) continue;
        checkpoint.read_array(name + "." + item_names[item], {{total}, {first}, {std::ssize(list)}},
                              values);
        for (std::size_t i = 0; i < list.size(); ++i) set_item(list[i], item, values[i], cells);
      }
      for (Particle& particle : list) particle.weight *= weight_factor;
      take(to_device("particles::restored", list));
    }
  };
  // Counting the particles of each tile first lets the store allocate its arrays once.
  std::vector<int> by_tile(tiling.size());
  for_each_batch([](int item) { return item == cell_item; },
                 [&](const Array1<Particle>& list) {
                   const std::vector<int> more = store.count_by_tile(list);
                   std::ranges::transform(by_tile, more, by_tile.begin(), std::plus());
                 });
  store.reserve(by_tile);
  for_each_batch([&](int item) { return is_stored(item, tiling.dimensions()); },
                 [&](const Array1<Particle>& list) {
                   store.insert(list, static_cast<std::int64_t>(list.size()));
                 });
}

}  // namespace quintet::particles
