#pragma once

#include <cstdint>

#include "physics/mc/tallies/bins.hpp"

namespace quintet::mc {

/// What the filters need to know of a neutron's past. It is kept only if a tally has filters.
struct FilterHistory {
  Fill born;
  Fill from;          ///< the place that it has last left, or else that of its birth
  Fill here;          ///< the place of its latest segment
  double weight = 0;  ///< that with which it has reached its latest crossing or collision
  int collisions = 0;
  int surface = -1;        ///< the surface of its latest crossing, if a tally lists that
  int side = 0;            ///< 1 if that crossing was towards the positive side, else 0
  bool is_placed = false;  ///< whether the places above are set
  /// Whether it has made a crossing that is scored when the place beyond it is known.
  bool is_crossing = false;
};

/// A segment, a collision, a crossing or a neutron out of a collision, as the filters see it.
struct FilteredEvent {
  const FilterHistory& history;
  const Vector3& direction;
  double energy = 0;
  double energy_out = 0;
  double cosine = 0;  ///< between the directions into and out of a collision
  int family = 0;     ///< of delayed neutrons, counted from 1; 0 for none in particular
};

/// One axis of a tally's bins that sorts events. To add a kind, give it a case in match(), and read
/// it in physics/common/read/tally_filters.cpp.
struct Filter {
  struct Match {
    int bin = -1;
    double factor = 1;  ///< multiplies the score
  };

  FilterKind kind = FilterKind::place;
  FillNumber number = FillNumber::material;
  int width = 1;
  std::int64_t stride = 0;  ///< between the values of successive bins
  TableView<int> bins_of;
  TableView<double> edges;

  /// One of the `width` bins in which an event scores; `which` counts them from 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Match match(const FilteredEvent& event,
                                                        int which) const {
    const FilterHistory& history = event.history;
    const Vector3& direction = event.direction;
    switch (kind) {
      case FilterKind::place:
        return {bin_of(history.here, which)};
      case FilterKind::place_born:
        return {bin_of(history.born, which)};
      case FilterKind::place_from:
        return {bin_of(history.from, which)};
      case FilterKind::surface:
        return {bin_of(history.surface), 2.0 * history.side - 1};
      case FilterKind::direction:
        // The factor undoes the sign that the surface has given.
        return {history.side, 2.0 * history.side - 1};
      case FilterKind::energy:
        return {energy_bin(edges, bins_of, event.energy)};
      case FilterKind::energy_out:
        return {energy_bin(edges, bins_of, event.energy_out)};
      case FilterKind::mu:
        return {bin_between(edges, event.cosine)};
      case FilterKind::legendre:
        return {which, legendre_polynomial(which, event.cosine)};
      case FilterKind::polar:
        return {bin_between(edges, math::acos(clamp(direction[2], -1, 1)))};
      case FilterKind::azimuthal:
        return {bin_between(edges, math::atan2(direction[1], direction[0]))};
      case FilterKind::delayed_group:
        return {bin_of(event.family)};
      case FilterKind::collision:
        return {bin_of(history.collisions)};
      case FilterKind::whole:
      case FilterKind::mesh:
      case FilterKind::face:
      case FilterKind::nuclide:
      case FilterKind::time:
        break;
    }
    return {0};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bin_of(const Fill& fill, int which) const {
    return bin_of(number_of(fill, number), which);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bin_of(int key, int which = 0) const {
    const std::int64_t index = std::int64_t{key} * width + which;
    return key >= 0 && index < bins_of.size ? bins_of[static_cast<int>(index)] : -1;
  }

  /// P_order(x), by Bonnet's recursion.
  KOKKOS_INLINE_FUNCTION static double legendre_polynomial(int order, double x) {
    double before = 0;
    double value = 1;
    for (int l = 0; l < order; ++l) {
      const double next = ((2 * l + 1) * x * value - l * before) / (l + 1);
      before = value;
      value = next;
    }
    return value;
  }
};

}  // namespace quintet::mc
