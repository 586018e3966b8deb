#pragma once

#include <atomic>
#include <cassert>
#include <memory>
#include <mutex>

#include "core/flush_to_zero.hpp"
#include "physics/pic/push/tile_currents.hpp"
#include "physics/pic/push/tile_fields.hpp"

namespace quintet::pic {

/// The fused gather, push and deposit of one CPU thread (docs/pic-methods.md, eqs. 3 to 6). It
/// takes a chunk of particles at a time. Shape factors and the push have one particle in each SIMD
/// lane, while the gather and the deposit take particles one by one, with the lanes across grid
/// values.
///
/// The loops over SIMD packs run past the last particle to the end of its pack. Those slots exist,
/// since a tile's slots are a multiple of Store::alignment, and they are left out of the gather,
/// the deposit and the energy.
template <class Real, int dimensions>
class LanePush {
 public:
  explicit LanePush(const PushArguments& args) : args_(args) {}

  /// Processes work item `number`, which is one tile or a part of its particles. `locks` has a
  /// mutex for the current of each block.
  void run(std::int64_t number, std::vector<std::mutex>& locks) {
    const WorkItem item = args_.items(number);
    tile_ = &args_.tiles[item.tile];
    const IndexBox cells = occupied_cells(item);
    const int count = args_.species.extent_int(0);
    if (cells.size() > 0) fields_.read(args_.fields, *tile_, cells);
    bool has_current = false;
    for (int which = 0; which < count; ++which) {
      species_ = &args_.species(which);
      const particles::TileSlots segment = item.segment(species_->view.arrays);
      args_.energies(number * count + which) = advance(segment);
      has_current = has_current || (segment.count > 0 && species_->is_mobile && species_->deposits);
    }
    if (!has_current) return;
    const std::scoped_lock lock(locks[tile_->block]);
    currents_.flush(args_.current, args_.current_layout.indexer(tile_->block).from(tile_->in_block),
                    cells);
  }

 private:
  static constexpr int width = width_of<Real>;
  static constexpr particles::CellEncoding encoding{dimensions};
  using Values = PackOf<Real>;
  using Codes = Simd<std::int32_t, width>;
  using Fields = TileFields<Real, dimensions>;
  using Currents = TileCurrents<Real, dimensions>;

  /// Returns a box around the cells with mobile particles, so that a sparse tile copies few fields.
  [[nodiscard]] IndexBox occupied_cells(const WorkItem& item) const {
    constexpr int few = 16;  // a species with more particles is taken to fill the tile
    IndexBox box{tile_->domain.end, tile_->domain.begin};
    for (int which = 0; which < args_.species.extent_int(0); ++which) {
      if (!args_.species(which).is_mobile) continue;
      const particles::ParticleArrays& arrays = args_.species(which).view.arrays;
      const particles::TileSlots segment = item.segment(arrays);
      if (segment.count > few) return tile_->domain;
      for (std::int64_t slot = segment.first; slot < segment.first + segment.count; ++slot) {
        const Index3 cell = arrays.cell(slot);
        for (int axis = 0; axis < 3; ++axis) {
          box.begin[axis] = std::min(box.begin[axis], cell[axis]);
          box.end[axis] = std::max(box.end[axis], cell[axis] + 1);
        }
      }
    }
    return box.overlap(tile_->domain);
  }

  /// Advances one species' particles, and returns their sum of weight * (gamma - 1).
  double advance(const particles::TileSlots& segment) {
    const SpeciesView& view = species_->view;
    chunk_.charge.fill(static_cast<Real>(view.charge));
    double energy = 0;
    for (int done = 0; done < segment.count; done += chunk_.size) {
      const std::int64_t first = segment.first + done;
      chunk_.count = std::min(chunk_.size, segment.count - done);
      for (int axis = 0; axis < dimensions; ++axis)
        reals_[axis] = view.arrays.data<Real>(axis) + first;
      for (int which = particles::attribute::momentum; which < particles::attribute::count;
           ++which) {
        reals_[which] = view.arrays.data<Real>(which) + first;
      }
      cell_codes_ = view.arrays.cell_codes + first;
      if (!species_->is_mobile) {
        energy += find_velocities();
        continue;
      }
      for (int i = 0; view.charges != nullptr && i < chunk_.count; ++i) {
        chunk_.charge[i] = static_cast<Real>(view.charge_of(first + i));
      }
      with_order(args_.gather.order, [&](auto order) { this->template gather<order()>(); });
      kick();
      energy += find_velocities();
      find_places();
      with_order(args_.shape, [&](auto order) { this->template move<order()>(); });
    }
    return energy;
  }

  /// One attribute of the chunk's particles from i on. The first three are the offsets in the cell.
  [[gnu::always_inline]] Values attribute_pack(int which, int i) const {
    return lanes::get<width>(reals_[which] + i);
  }

  [[gnu::always_inline]] static Values cell_along(Codes cell_codes, int axis) {
    return lanes::convert<Real>(encoding.biased(cell_codes, axis) - particles::CellEncoding::bias);
  }

  /// Computes each particle's shape factors and first grid point, and interpolates E and B to it.
  template <int order>
  [[gnu::noinline]] void gather() {
    for (int i = 0; i < chunk_.count; i += width) {
      const Codes cell_codes = lanes::get<width>(cell_codes_ + i);
      auto index = constant<Values>(Fields::origin);
      QUINTET_UNROLL
      for (int axis = 0; axis < dimensions; ++axis) {
        const ShapeFactors<order, Values> weights =
            args_.gather.weights<order>(attribute_pack(axis, i));
        index +=
            (cell_along(cell_codes, axis) + weights.first) * constant<Values>(Fields::stride(axis));
        QUINTET_UNROLL
        for (int point = 0; point <= order; ++point) {
          lanes::put(&chunk_.mean[axis][point][i], weights.nodes[point]);
          if (point < order) lanes::put(&chunk_.flux[axis][point][i], weights.faces[point]);
        }
      }
      lanes::put(&chunk_.index[i], lanes::convert<std::int32_t>(index));
    }
    fields_.template gather<order>(chunk_);
  }

  [[gnu::always_inline]] Triple<Values> momenta(int i) const {
    constexpr int first = particles::attribute::momentum;
    return {attribute_pack(first, i), attribute_pack(first + 1, i), attribute_pack(first + 2, i)};
  }

  /// Updates the momenta from the gathered fields.
  [[gnu::noinline]] void kick() {
    const auto half_kick = static_cast<Real>(0.5 * args_.kick / species_->view.mass);
    const DitheredSum add = args_.add;
    for (int i = 0; i < chunk_.count; i += width) {
      // Each particle has eight values: E, B and two of padding. They are transposed into one pack
      // for each component.
      std::array<Values, 8> gathered;
      QUINTET_UNROLL
      for (int part = 0; part < 8; ++part)
        gathered[part] = lanes::get<width>(&chunk_.fields[8 * i + part * width]);
      gathered = lanes::deinterleave(gathered);
      const Values factor = half_kick * lanes::get<width>(&chunk_.charge[i]);
      const Triple<Values> u =
          push_momentum(species_->pusher, momenta(i),
                        factor * Triple<Values>{gathered[0], gathered[1], gathered[2]},
                        factor * Triple<Values>{gathered[3], gathered[4], gathered[5]}, add);
      QUINTET_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        lanes::put(reals_[particles::attribute::momentum + axis] + i, u[axis]);
    }
  }

  /// Sets the velocities, and returns the sum of weight * (gamma - 1). As a loop separate from
  /// kick(), its square root and division overlap with those of the next pack.
  [[gnu::noinline]] double find_velocities() {
    Values numbers;
    for (int lane = 0; lane < width; ++lane) numbers[lane] = static_cast<Real>(lane);
    Values energy{};
    for (int i = 0; i < chunk_.count; i += width) {
      const Motion<Values> motion = motion_of(momenta(i));
      QUINTET_UNROLL
      for (int axis = 0; axis < 3; ++axis) lanes::put(&velocities_[axis][i], motion.velocity[axis]);
      const Values own = attribute_pack(particles::attribute::weight, i) * motion.kinetic_energy;
      // Lanes past the last particle add nothing.
      energy += numbers < static_cast<Real>(chunk_.count - i) ? own : Values{};
    }
    return lanes::total(energy);
  }

  /// Replaces the velocities along the mesh's axes by the offsets after the move. In a loop of its
  /// own, the long chain of a dithered sum overlaps with that of the next pack.
  [[gnu::noinline]] void find_places() {
    const DitheredSum add = args_.add;
    const int count = chunk_.count;
    for (int axis = 0; axis < dimensions; ++axis) {
      const Real courant = courant_[axis];
      const Real* offsets = reals_[axis];
      Real* values = velocities_[axis].data();
      for (int i = 0; i < count; i += width) {
        lanes::put(values + i, displaced(lanes::get<width>(offsets + i),
                                         lanes::get<width>(values + i) * courant, add));
      }
    }
  }

  /// Stores a pack's Esirkepov factors along one axis in the chunk.
  template <int order>
  [[gnu::always_inline]] void store_factors(int axis, int i,
                                            const EsirkepovFactors<order, Values>& factors) {
    // The deposit reads the first four points along x as one SIMD row, so those are stored
    // transposed.
    if (axis == 0) {
      const auto store_rows = [&](int which, const auto& values) __attribute__((always_inline)) {
        std::array<Values, 4> first{};
        QUINTET_UNROLL
        for (std::size_t point = 0; point < 4; ++point)
          first[point] = point < values.size() ? values[point] : Values{};
        first = lanes::interleave(first);
        QUINTET_UNROLL
        for (int part = 0; part < 4; ++part)
          lanes::put(&chunk_.rows[which][4 * i + part * width], first[part]);
      };
      store_rows(0, factors.mean);
      store_rows(1, factors.change);
      store_rows(2, factors.flux);
    }
    QUINTET_UNROLL
    for (int point = 0; point <= order + 1; ++point) {
      if (axis == 0 && point < 4) continue;
      lanes::put(&chunk_.mean[axis][point][i], factors.mean[point]);
      lanes::put(&chunk_.change[axis][point][i], factors.change[point]);
      if (point <= order) lanes::put(&chunk_.flux[axis][point][i], factors.flux[point]);
    }
  }

  /// Updates the positions, and deposits the current of the move.
  template <int order>
  [[gnu::noinline]] void move() {
    for (int i = 0; i < chunk_.count; i += width) {
      const Codes cell_codes = lanes::get<width>(cell_codes_ + i);
      const Values charge =
          lanes::get<width>(&chunk_.charge[i]) * attribute_pack(particles::attribute::weight, i);
      auto index = constant<Values>(Currents::origin);
      Values code_change{};
      Values shifts{};  // above zero if the stencil moves, so that the deposit needs one more point
      QUINTET_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (axis >= dimensions) {
          lanes::put(&chunk_.flux[axis][0][i], charge * lanes::get<width>(&velocities_[axis][i]));
          continue;
        }
        const Values offset = attribute_pack(axis, i);
        const Values cell = cell_along(cell_codes, axis);
        Values place = lanes::get<width>(&velocities_[axis][i]);
        if (args_.has_walls) {
          const auto wall = [&](const Index3& nodes) {
            return static_cast<Real>(nodes[axis] - tile_->in_mesh[axis]) - cell;
          };
          Values u = attribute_pack(particles::attribute::momentum + axis, i);
          reflect_at_walls(wall(args_.walls.begin), wall(args_.walls.end), place, u);
          lanes::put(reals_[particles::attribute::momentum + axis] + i, u);
        }
        const NewPosition<Values> end = wrap_into_cell(place);
        lanes::put(reals_[axis] + i, end.offset);
        code_change += end.cells * constant<Values>(encoding.step(axis));

        const EsirkepovFactors<order, Values> factors =
            esirkepov_factors<order>(offset, end, charge * inverse_courant_[axis]);
        index += (cell + factors.first) * constant<Values>(Currents::stride(axis));
        // A row along x always has four points, so there only a cubic shape can need more.
        if (axis > 0 || order == 3) shifts += factors.shift * factors.shift;
        store_factors(axis, i, factors);
      }
      lanes::put(cell_codes_ + i, cell_codes + lanes::convert<std::int32_t>(code_change));
      lanes::put(&chunk_.index[i], lanes::convert<std::int32_t>(index));
      lanes::put(&chunk_.is_wide[i],
                 lanes::convert<std::int32_t>(lanes::min(shifts, constant<Values>(1))));
    }
    if (species_->deposits) currents_.template deposit<order>(chunk_);
  }

  const PushArguments& args_;
  Triple<Real> courant_{static_cast<Real>(args_.courant[0]), static_cast<Real>(args_.courant[1]),
                        static_cast<Real>(args_.courant[2])};
  Triple<Real> inverse_courant_{1 / courant_[0], dimensions > 1 ? 1 / courant_[1] : 0,
                                dimensions > 2 ? 1 / courant_[2] : 0};
  const particles::Tile* tile_ = nullptr;
  const PushedSpecies* species_ = nullptr;
  /// Pointers to the chunk's first particle.
  std::array<Real*, particles::attribute::count> reals_{};
  std::int32_t* cell_codes_ = nullptr;
  Chunk<Real> chunk_{};
  alignas(64) Triple<typename Chunk<Real>::template Column<Real>> velocities_{};
  Fields fields_;
  Currents currents_;
};

/// Each thread works through its own range of work items, which are in its cache from the last
/// step, and then steals from the other threads' ranges.
template <class Real, int dimensions>
void launch_lanes(const PushArguments& args) {
  assert(args.items.size() > 0);
  // The alignment keeps the threads' counters on separate cache lines.
  struct alignas(128) Queue {
    std::atomic<std::int64_t> taken = 0;
  };
  const auto items = static_cast<std::int64_t>(args.items.size());
  const std::int64_t threads = std::min<std::int64_t>(Device().concurrency(), items);
  // Items are in the order of their blocks, so the last has the highest.
  std::vector<std::mutex> locks(args.tiles[args.items(items - 1).tile].block + 1);
  std::vector<Queue> queues(threads);
  Kokkos::parallel_for("pic::push", Range(0, threads).set_chunk_size(1), [&](std::int64_t thread) {
    const FlushToZero flush;
    const auto worker = std::make_unique<LanePush<Real, dimensions>>(args);
    for (std::int64_t turn = 0; turn < threads; ++turn) {
      const std::int64_t owner = (thread + turn) % threads;
      const std::int64_t begin = items * owner / threads;
      const std::int64_t end = items * (owner + 1) / threads;
      for (std::int64_t item = 0; (item = begin + queues[owner].taken++) < end;)
        worker->run(item, locks);
    }
  });
  Device().fence();
}

template <class Real>
void push_in_lanes(const PushArguments& args) {
  constexpr std::array by_dimensions{launch_lanes<Real, 1>, launch_lanes<Real, 2>,
                                     launch_lanes<Real, 3>};
  by_dimensions.at(args.dimensions - 1)(args);
}

}  // namespace quintet::pic
