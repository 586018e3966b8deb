#pragma once

#include "mesh/geometry/geometry.hpp"
#include "physics/common/filter_kinds.hpp"
#include "physics/common/monte_carlo/ray.hpp"
#include "physics/common/monte_carlo/table.hpp"

// The rules that put a place, an energy, a time or an angle into a bin of a tally; -1 is for none.
namespace quintet::mc {

KOKKOS_FORCEINLINE_FUNCTION int number_of(const Fill& fill, FillNumber number) {
  if (number == FillNumber::material) return fill.material;
  return number == FillNumber::region ? fill.region : fill.lattice_cell;
}

/// A bin includes its lower edge, and the last one its upper edge too.
KOKKOS_FORCEINLINE_FUNCTION int bin_between(const TableView<double>& edges, double value) {
  return value < edges[0] || value > edges.back() ? -1 : find_grid_interval(edges, value);
}

/// A bin includes its upper edge. In a multigroup run `bin_of_group` replaces `edges`. Without
/// either there is one bin.
KOKKOS_FORCEINLINE_FUNCTION int energy_bin(const TableView<double>& edges,
                                           const TableView<int>& bin_of_group, double energy) {
  if (!bin_of_group.empty()) return bin_of_group[static_cast<int>(energy)];
  if (edges.empty()) return 0;
  if (energy < edges[0] || energy > edges.back()) return -1;
  // The factor moves an energy that is on an edge into the bin below it.
  return find_grid_interval(edges, energy * (1 - 0x1p-52));
}

/// A bin includes its lower edge. Without edges there is one bin.
KOKKOS_FORCEINLINE_FUNCTION int time_bin(const TableView<double>& edges, double time) {
  if (edges.empty()) return 0;
  return time < edges[0] || time >= edges.back() ? -1 : find_grid_interval(edges, time);
}

/// Calls `visit(bin, during)` for the time bins that `span` of a flight may overlap. `during` is
/// the bin as distances along the flight, which starts at `time`.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_time_bin(const TableView<double>& edges, double time,
                                                   double inverse_speed, const RayInterval& span,
                                                   const Visit& visit) {
  if (edges.empty()) return visit(0, RayInterval{});
  const double speed = 1 / inverse_speed;
  for (int bin = find_grid_interval(edges, time + span.enter * inverse_speed); bin + 1 < edges.size;
       ++bin) {
    const RayInterval during{(edges[bin] - time) * speed, (edges[bin + 1] - time) * speed};
    if (during.enter > span.exit) return;
    visit(bin, during);
  }
}

}  // namespace quintet::mc
