#pragma once

#include "physics/common/particles/store.hpp"

namespace quintet::particles {

/// Particle migration: moves particles to the tiles and ranks that own their cells after a push.
/// The object only keeps its buffers from one call to the next.
class Migration {
 public:
  /// Collective. Moves the particles that have left their tile, and as many others as fill the
  /// gaps. Particles wrap around a periodic axis, and are removed when they leave the domain along
  /// any other. Beforehand, `drift` is added to every particle's cell; it is -1 along the axis of a
  /// moving window that has just shifted. Returns the particles that were extracted, as scratch
  /// space that is valid until the next extraction. Those removed have their weights negated.
  Array1<Particle> run(Store& store, const Index3& drift = {});

  /// Collective. After load balancing, sends away the particles of the blocks that change rank, and
  /// gives the store its new `tiling`.
  void redistribute(Store& store, const ParticleTiling& tiling);

  /// Removes the discarded particles, and adds the first `count` of `created`, which lie in this
  /// rank's cells. No other particle may have left its tile.
  void add_and_purge(Store& store, const Array1<Particle>& created, std::int64_t count);

  /// Collective. Adds the first `count` of `created`, which lie in the domain, on the ranks that
  /// own their cells.
  void add(Store& store, const Array1<Particle>& created, std::int64_t count);

 private:
  /// Moves the particles that must leave their tile to `movers_`, and returns their number. Tiles
  /// in [kept[0], kept[1]) lose only the particles that have left them; the other tiles lose all.
  std::int64_t extract(Store& store, const Index3& drift, std::array<int, 2> kept);

  Array1<Particle> movers_;
  /// For each mover, the index that it had within its tile; later, scratch space.
  Array1<int> holes_;
};

}  // namespace quintet::particles
