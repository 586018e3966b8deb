#pragma once

#include <cstdint>

#include "physics/common/tally.hpp"
#include "physics/mc/tables/function.hpp"
#include "physics/mc/tallies/filter.hpp"
#include "physics/mc/tallies/tally_mesh.hpp"

namespace quintet::mc {

/// A tally's axis of nuclides. Without one there is a single bin, for the whole material.
struct NuclideBins {
  int count = 1;
  int whole = 0;  ///< the bin of the whole material, or -1
  std::int64_t stride = 0;
  TableView<int> bin_of;  ///< by Nuclide::number, or -1; empty if no nuclide has a bin
  /// For microscopic scores, 1 / the atom density, by material and then by bin; otherwise empty.
  TableView<double> scales;
};

/// A tally whose bins are a product of filters (docs/mc-tallies.md). The index of a value is a sum
/// with a term for each axis, and the scores are interleaved. FilteredScorer scores it.
struct FilteredTally {
  /// The index of a bin's first score, and a factor on all of them. A negative index is no bin.
  struct Bin {
    std::int64_t index = -1;
    double factor = 0;
  };

  TallyEstimator estimator = TallyEstimator::track_length;
  TableView<Score> scores;
  int first_score_index = 0;  ///< the first score's index in TallyLayout::scores
  std::int64_t first_value = 0;

  TableView<Filter> filters;
  int combinations = 1;  ///< the product of the filters' widths
  int last_family = 0;   ///< the highest family of delayed neutrons that has a bin; 0 without any
  bool has_body = false;
  ConvexBody body;  ///< nothing scores outside it
  TallyMesh mesh;
  std::int64_t face_stride = 0;
  NuclideBins nuclides;
  TableView<double> time_edges;  ///< time is the last axis
  Function1D energy_function;    ///< empty if there is none

  /// One of the `combinations` of bins that the filters give an event.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bin match(const FilteredEvent& event,
                                                      int combination) const {
    Bin bin{first_value, 1};
    for (const Filter& filter : filters) {
      int which = 0;
      if (filter.width > 1) {
        which = combination % filter.width;
        combination /= filter.width;
      }
      const Filter::Match own = filter.match(event, which);
      if (own.bin < 0) return {};
      bin.index += own.bin * filter.stride;
      bin.factor *= own.factor;
    }
    if (energy_function.x.empty()) return bin;
    if (event.energy < energy_function.x[0] || event.energy > energy_function.x.back()) return {};
    return {bin.index, bin.factor * energy_function(event.energy)};
  }

  /// What the shape, the mesh and the time bins add to the index of an event at `distance` along a
  /// ray; negative if it is outside any of them.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset_at(const Ray& ray, double distance,
                                                                   double time) const {
    const int bin = time_bin(time_edges, time);
    if (bin < 0 || (has_body && !body.intersect(ray).holds(distance))) return -1;
    const std::int64_t cell = mesh.offset_at(ray.at(distance));
    return cell < 0 ? -1 : cell + std::int64_t{bin} * scores.size;
  }
};

}  // namespace quintet::mc
