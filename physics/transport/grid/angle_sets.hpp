#pragma once

#include <vector>

#include "physics/transport/angles/harmonics.hpp"
#include "physics/transport/angles/quadrature.hpp"

namespace quintet::transport {

/// How the directions of an octant are cut into equal sets that are swept one after another. A set
/// is whole packs; the last is filled up with copies of a direction that have no weight.
struct AngleLayout {
  /// On a CPU, the faces of a few rows of cells then stay in the first-level cache. On a GPU
  /// a set must fit a team.
  static constexpr int most_width = gpu_loops ? 128 : 64;

  AngleLayout(int direction_count, int dimensions);

  int directions;  ///< in an octant
  int octants;
  int sets;
  int width;

  [[nodiscard]] int padded_directions() const { return sets * width; }
};

/// The quadrature and the harmonics as the sweep reads them.
struct AngleTables {
  AngleTables(const std::vector<Direction>& directions, const AngleLayout& layout,
              const Harmonics& basis);

  Array1<double> weights;    ///< (direction)
  Array2<double> cosines;    ///< (axis, direction), positive
  Array2<double> currents;   ///< weight times cosine
  Array3<double> harmonics;  ///< (set * octants + octant, moment, direction within the set)
  Array3<double> weighted_harmonics;
  /// By axis: the current that a unit isotropic flux sends through a face; 1/4 if it were exact.
  std::array<double, 3> partial_current{};
};

}  // namespace quintet::transport
