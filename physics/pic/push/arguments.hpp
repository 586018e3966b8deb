#pragma once

#include <cassert>
#include <vector>

#include "physics/pic/plasma.hpp"

// The arguments that the CPU and the GPU kernels of the fused gather, push and deposit share.

namespace quintet::pic {

/// One species, with the options that decide how it is pushed.
struct PushedSpecies {
  SpeciesView view;
  Pusher pusher = Pusher::boris;
  bool is_mobile = true;
  bool deposits = true;
};

/// One of the `parts` into which a tile's particles are divided. Only a dense tile has several.
struct WorkItem {
  int tile = 0;
  int part = 0;
  int parts = 1;

  /// Returns this part's slots of one species, which start at a whole SIMD pack.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION particles::TileSlots segment(
      const particles::ParticleArrays& arrays) const {
    assert(part >= 0 && part < parts);
    const particles::TileSlots all = arrays.segments[tile];
    if (parts == 1) return all;
    constexpr int unit = particles::Store::alignment;
    const int share = ((all.count + parts - 1) / parts + unit - 1) / unit * unit;
    const int begin = math::min(all.count, part * share);
    return {all.first + begin, math::min(share, all.count - begin)};
  }
};

struct PushArguments {
  TotalFields fields;
  PaddedLayout current_layout;
  double* current;
  const particles::Tile* tiles;
  Array1<WorkItem> items;
  Array1<PushedSpecies> species;
  int dimensions;
  int shape;  ///< the order of the deposit's particle shape
  GatherScheme gather;
  DitheredSum add;
  double kick;      ///< the time between the old and the new momenta, in time steps
  Vector3 courant;  ///< c dt / dx along each axis; zero along an omitted one
  /// The nodes of the reflecting walls. They are far outside the mesh where a face does not
  /// reflect.
  IndexBox walls;
  bool has_walls;
  Array1<double> energies;  ///< sums of weight * (gamma - 1), by work item and then species
};

/// The CPU kernel, in lanes.hpp. It exists only where SIMD packs are wider than one number.
template <class Real>
void push_in_lanes(const PushArguments& args);

/// The GPU kernel, in teams.hpp.
template <class Real>
void push_in_teams(const PushArguments& args);

}  // namespace quintet::pic
