// Builds the stored Hamiltonian: screens pairs of basis states by the bit masks of their
// determinants, and evaluates the pairs that remain by the Slater-Condon rules.

#include "physics/eigen/apply/matrix_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/machine.hpp"
#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {
namespace {

/// The determinants of one species as occupation bit masks, for counting quickly how many nucleons
/// differ between two of them.
class OccupationMasks {
 public:
  OccupationMasks(const DeterminantTables& tables, int species)
      : list_(tables.determinants(species)), folded_(list_.size()) {
    const int first = tables.sector_table().first_state(species);
    words_ = (tables.sector_table().first_state(species + 1) - first + 63) / 64;
    if (words_ > 1) full_.resize(list_.size() * words_);
    for (std::int64_t i = 0; i < list_.size(); ++i) {
      for (const int state : list_[i]) {
        const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>((state - first) % 64);
        folded_[i] ^= bit;
        if (words_ > 1) full_[i * words_ + (state - first) / 64] |= bit;
      }
    }
  }

  [[nodiscard]] const Determinants& list() const { return list_; }
  /// Returns a quick lower bound on moved(), from masks whose words are all folded into one.
  [[nodiscard]] int moved_at_least(std::int64_t i, std::int64_t j) const {
    return std::popcount(folded_[i] ^ folded_[j]) / 2;
  }
  /// Returns how many nucleons of determinant i are not in determinant j.
  [[nodiscard]] int moved(std::int64_t i, std::int64_t j) const {
    if (words_ <= 1) return moved_at_least(i, j);
    int bits = 0;
    for (int w = 0; w < words_; ++w)
      bits += std::popcount(full_[i * words_ + w] ^ full_[j * words_ + w]);
    return bits / 2;
  }
  /// Calls `visit(k)` for each k below `count` for which determinants i and first + k differ in at
  /// most `most` nucleons.
  template <class Visit>
  void screen(std::int64_t i, std::int64_t first, int count, int most, const Visit& visit) const {
    const std::uint64_t own = folded_[i];
    const std::uint64_t* others = folded_.data() + first;
    // The tests of 64 determinants are collected as bits, in a loop without branches.
    for (int start = 0; start < count; start += 64) {
      const auto some = static_cast<unsigned>(std::min(64, count - start));
      std::uint64_t near = 0;
      for (std::uint64_t k = 0; k < some; ++k) {
        near |= static_cast<std::uint64_t>(std::popcount(own ^ others[start + k]) <= 2 * most) << k;
      }
      for (; near != 0; near &= near - 1) {
        const int k = start + std::countr_zero(near);
        if (words_ <= 1 || moved(i, first + k) <= most) visit(k);
      }
    }
  }

 private:
  const Determinants& list_;
  int words_ = 0;
  std::vector<std::uint64_t> folded_;  ///< the exclusive or of each determinant's words
  std::vector<std::uint64_t> full_;    ///< `words_` for each determinant; empty if one is enough
};

/// The rows or the columns of a tile: a StateRun, with its determinants numbered among all those of
/// their species.
struct TileSide {
  std::int64_t protons;
  std::int64_t neutrons;
  int count;
  int start;  ///< the index of the first state within its chunk
};

/// Counts and fills the elements between two chunks of the basis, tile by tile. A tile joins two
/// runs of states whose proton determinants differ by no more than the forces' particle rank. A
/// chunk is the consecutive states that form one side of a block of the stored matrix; a run is
/// those of them that share a proton determinant.
class TileBuilder {
 public:
  TileBuilder(const Distribution& distribution, const DeterminantTables& tables, const Basis& basis,
              const SlaterCondon& slater_condon)
      : slater_condon_(slater_condon),
        protons_(tables, proton),
        neutrons_(tables, neutron),
        sides_(distribution.chunks()) {
    const RankGrid grid(distribution);
    for (std::int64_t chunk = 0; chunk < distribution.chunks(); ++chunk) {
      if (!grid.has_row(chunk) && !grid.has_column(chunk)) continue;
      for (const StateRun& state_run :
           state_runs_of(tables.sector_table(), basis, distribution, chunk)) {
        const auto [p, n] = state_run.block->sectors;
        sides_[chunk].push_back({protons_.list().first(p) + state_run.protons,
                                 neutrons_.list().first(n) + state_run.first_neutrons,
                                 state_run.count, state_run.start});
      }
    }
  }

  [[nodiscard]] std::int64_t count(std::int64_t row_chunk, std::int64_t column_chunk) const {
    std::int64_t count = 0;
    for_each_tile(row_chunk, column_chunk,
                  [&](const TileSide& rows, const TileSide& columns, int spare) {
                    screen(rows, columns, spare, [&](int /*i*/, int /*j*/) { ++count; });
                  });
    return count;
  }

  void fill(std::int64_t row_chunk, std::int64_t column_chunk, StoredElement<float>* next) const {
    DeterminantDifference of_protons;
    DeterminantDifference of_all;
    for_each_tile(
        row_chunk, column_chunk, [&](const TileSide& rows, const TileSide& columns, int spare) {
          bool is_first = true;
          screen(rows, columns, spare, [&](int i, int j) {
            // The protons are compared once for a tile, and only if it has an element.
            if (std::exchange(is_first, false)) {
              of_protons = {.spectators = std::move(of_protons.spectators)};
              of_protons.spectators.clear();
              slater_condon_.compare(protons_.list()[rows.protons],
                                     protons_.list()[columns.protons], of_protons);
            }
            of_all = of_protons;
            slater_condon_.compare(neutrons_.list()[rows.neutrons + i],
                                   neutrons_.list()[columns.neutrons + j], of_all);
            // A diagonal element is halved, because every element is also applied transposed.
            const double value =
                slater_condon_.matrix_element(of_all) * (of_all.count == 0 ? 0.5 : 1);
            *next++ = {static_cast<std::uint16_t>(rows.start + i),
                       static_cast<std::uint16_t>(columns.start + j), static_cast<float>(value)};
          });
        });
  }

 private:
  /// Calls `visit(rows, columns, spare)` for each tile, where `spare` is the number of neutrons
  /// that may still differ.
  template <class Visit>
  void for_each_tile(std::int64_t row_chunk, std::int64_t column_chunk, const Visit& visit) const {
    const int particle_rank = slater_condon_.particle_rank();
    for (const TileSide& rows : sides_[row_chunk]) {
      for (const TileSide& columns : sides_[column_chunk]) {
        if (protons_.moved_at_least(rows.protons, columns.protons) > particle_rank) continue;
        const int spare = particle_rank - protons_.moved(rows.protons, columns.protons);
        if (spare >= 0) visit(rows, columns, spare);
        // A chunk with itself needs only the lower triangle.
        if (&rows == &columns) break;
      }
    }
  }

  /// Calls `visit(i, j)` for each row and column of a tile that differ in at most `spare` neutrons.
  template <class Visit>
  void screen(const TileSide& rows, const TileSide& columns, int spare, const Visit& visit) const {
    if (spare == 0) {
      const std::int64_t end =
          std::min(rows.neutrons + rows.count, columns.neutrons + columns.count);
      for (std::int64_t same = std::max(rows.neutrons, columns.neutrons); same < end; ++same) {
        visit(static_cast<int>(same - rows.neutrons), static_cast<int>(same - columns.neutrons));
      }
      return;
    }
    for (int i = 0; i < rows.count; ++i) {
      neutrons_.screen(rows.neutrons + i, columns.neutrons,
                       &rows == &columns ? i + 1 : columns.count, spare,
                       [&](int j) { visit(i, j); });
    }
  }

  const SlaterCondon& slater_condon_;
  OccupationMasks protons_;
  OccupationMasks neutrons_;
  std::vector<std::vector<TileSide>> sides_;  ///< by chunk
};

void require_memory(const Communicator& world, double elements) {
  const auto node = SubCommunicator::of_node(world);
  const double bytes = node->sum(elements) * sizeof(StoredElement<float>);
  const double own = world.max(elements) * sizeof(StoredElement<float>);
  const MemoryLimit limit = memory_of_rank(world);
  const bool fills_rank = limit.is_per_rank() && own > limit.bytes;
  if (!fills_rank && !world.any(bytes > node_memory())) return;
  throw InputError(
      fmt::format("the stored matrix needs {:.3g} GB {}, more than is available; "
                  "use `apply: factorised` or more nodes",
                  (fills_rank ? own : world.max(bytes)) / 1e9,
                  fills_rank ? fmt::format("of {} on a rank", limit.kind()) : "on a node"));
}

}  // namespace

std::vector<BlockRow<float>> build_block_rows(const Communicator& world,
                                              const Distribution& distribution,
                                              const DeterminantTables& tables, const Basis& basis,
                                              const SlaterCondon& slater_condon) {
  assert(distribution.ranks == world.size() && distribution.rank == world.rank());
  const RankGrid grid(distribution);
  const TileBuilder builder(distribution, tables, basis, slater_condon);
  std::vector<BlockRow<float>> block_rows;
  for (std::int64_t chunk = 0; chunk < distribution.chunks(); ++chunk) {
    if (grid.has_row(chunk)) block_rows.push_back({.row_chunk = chunk});
  }
  std::vector<std::int64_t> sizes(block_rows.size());
  on_host_threads("eigen::count_elements", std::ssize(block_rows), [&](std::int64_t i) {
    BlockRow<float>& block_row = block_rows[i];
    for (std::int64_t chunk = 0; chunk < distribution.chunks(); ++chunk) {
      if (!grid.has_column(chunk) || !RankGrid::is_stored(block_row.row_chunk, chunk)) continue;
      const std::int64_t count = builder.count(block_row.row_chunk, chunk);
      if (count > 0) block_row.parts.push_back({chunk, count});
      sizes[i] += count;
    }
  });
  require_memory(world, std::accumulate(sizes.begin(), sizes.end(), 0.0));

  using Mirror = Array1<StoredElement<float>>::host_mirror_type;
  std::vector<Mirror> mirrors;
  for (std::size_t i = 0; i < block_rows.size(); ++i) {
    block_rows[i].elements =
        uninitialised<Array1<StoredElement<float>>>("eigen::elements", sizes[i]);
    mirrors.push_back(device_is_host ? Mirror(block_rows[i].elements.data(), sizes[i])
                                     : uninitialised<Mirror>("eigen::host_elements", sizes[i]));
  }
  on_host_threads("eigen::fill_elements", std::ssize(block_rows), [&](std::int64_t i) {
    StoredElement<float>* next = mirrors[i].data();
    for (const auto& [chunk, count] : block_rows[i].parts) {
      builder.fill(block_rows[i].row_chunk, chunk, std::exchange(next, next + count));
    }
  });
  for (std::size_t i = 0; i < block_rows.size(); ++i)
    Kokkos::deep_copy(block_rows[i].elements, mirrors[i]);
  return block_rows;
}

}  // namespace quintet::eigen
