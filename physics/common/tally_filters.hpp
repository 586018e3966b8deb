#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "physics/common/filter_kinds.hpp"
#include "physics/common/tally_result.hpp"

// The bins of a Monte Carlo tally as a product of filters, each of which is one axis of its result.

namespace quintet {

struct TallyFilter {
  FilterKind kind = FilterKind::place;
  TallyAxis axis;
  /// For a filter that sorts by a number, such as a material's or a group's, the `width` bins of
  /// each number, with -1 for none. A number beyond the table has none.
  std::vector<int> bins_of;
  /// The most bins that one event can score in. A point lies in a cell at each level.
  int width = 1;
  FillNumber number = FillNumber::material;  ///< what a filter of places sorts by
  /// For a filter of places, the only material of each bin; -1, or no entry, if there may be
  /// several.
  std::vector<int> material_of_bin;
  MeshCoordinate coordinate = MeshCoordinate::x;  ///< that of a mesh's axis

  [[nodiscard]] int bins() const { return static_cast<int>(axis.size()); }
};

struct TallyFilters {
  /// In the order of the result's axes. It is never empty.
  std::vector<TallyFilter> list;
  TallyEstimator estimator = TallyEstimator::track_length;
  Vector3 mesh_centre{};  ///< the origin of the mesh's coordinates
  /// Multiplies every score, and is zero beyond its table. It is empty if there is none.
  ResponseCurve energy_function;
  bool is_microscopic = false;  ///< whether a nuclide's scores are for 1 atom per barn-cm
  /// By material, whether the filters of places let it score.
  std::vector<char> materials;
  std::vector<Box> lattice_cells;  ///< see TallyResult

  /// The first filter of a kind, or null.
  [[nodiscard]] const TallyFilter* find(FilterKind kind) const {
    const auto found = std::ranges::find(list, kind, &TallyFilter::kind);
    return found == list.end() ? nullptr : &*found;
  }
};

/// The entry of `nuclides` that stands for the whole material.
inline constexpr const char* all_nuclides = "total";

}  // namespace quintet
