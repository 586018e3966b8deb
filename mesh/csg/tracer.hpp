#pragma once

#include <limits>

#include "mesh/csg/boundary.hpp"
#include "mesh/csg/lattice.hpp"
#include "mesh/csg/zone.hpp"
#include "mesh/geometry/geometry.hpp"

namespace quintet::csg {

/// Follows rays through cells, universes and lattices, on the host or the device
/// (docs/mc-methods.md, Cells).
struct Tracer {
  /// Below the root universe, boundaries within this many cm of each other count as one. Those of
  /// a lattice and of the cell that holds it are meant to coincide, but round differently.
  static constexpr double coincidence = 1e-9;
  /// A thinner gap between cells, in cm along the ray, is passed over.
  static constexpr double max_sliver = 1e-5;
  static constexpr int remembered_levels = 6;
  static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

  /// What fills a cell: a material, a universe or a lattice.
  struct CellFill {
    int material = -1;
    int number = -1;  ///< that of a material cell among its kind
    int universe = -1;
    int lattice = -1;
    int first_path = 0;  ///< the number of paths through the earlier cells of its universe
    int motion = -1;     ///< an index into `motions`; -1 for none
    Slice surfaces;      ///< in `surface_lists`, ascending
  };

  struct Tile {
    int universe = -1;  ///< -1 for a gap
    int first_path = 0;
  };

  struct TiledLattice {
    Tiling tiling;
    int first_tile = 0;  ///< in `tiles`; the one before it is the outer universe
  };

  /// A universe or a lattice that a ray is in, with the ray in its coordinates.
  struct Level {
    Ray ray;
    double exit = 0;  ///< the distance at which the ray leaves it
    int universe = 0;
    int lattice = -1;
    int depth = 0;
    int first_path = 0;
    /// The nearest end of a zone above that has a boundary condition, and that zone.
    double boundary = unbounded;
    int boundary_zone = -1;
  };

  /// Where a ray is, kept from one segment to the next.
  struct State {
    /// The innermost universe and lattice, which spare most searches a descent from the root.
    /// Their `exit` is zero if the ray is in none below the root.
    Level inner;
    Level outer;
    double start = 0;             ///< the distance at which the present segment began
    double boundary = unbounded;  ///< if the segment ends here, it may be at a boundary condition
    int boundary_zone = -1;       ///< -1 if the flight has started outwards from the boundary
    int zone = -1;                ///< that of the segment
    int next_zone = -1;           ///< that which probably follows it in its universe
    /// The zones of the last descent, by depth, in which the next flight probably starts.
    std::array<int, remembered_levels> zones{};

    KOKKOS_FORCEINLINE_FUNCTION void start_flight() { inner.exit = outer.exit = 0; }
  };

  ZoneFinder finder;
  TableView<CellFill> cells;
  TableView<Motion> motions;
  TableView<TiledLattice> lattices;
  TableView<Tile> tiles;
  TableView<int> surface_lists;
  TableView<BoundaryCondition> boundary_conditions;  ///< by surface
  TableView<char> is_placed_once;   ///< by surface: whether it is never moved, nor repeated
  TableView<int> material_of_path;  ///< empty unless a cell has a material for each instance
  int root = 0;
  int void_material = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return cells.empty(); }

  /// Sets `fill` to what lies at `distance` along the ray, and returns the greater distance at
  /// which that ends. In a gap the fill is outside, and the result is not a number.
  KOKKOS_FORCEINLINE_FUNCTION double distance_to_boundary(const Ray& ray, double distance,
                                                          State& state, Fill& fill) const {
    state.start = distance;
    const double end = search(ray, distance, state, fill, [](const Level&, int) {});
    return end > distance ? end : pass_sliver(ray, distance, state, fill);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Fill fill_at(const Vector3& point) const {
    State state;
    Fill fill{.material = void_material, .region = Fill::outside};
    // A point on the boundary is in the cell on one side of it.
    for (double sign = 1; sign >= -1 && fill.region == Fill::outside; sign -= 2) {
      visit_levels(Ray::from(point, scaled({0.48, 0.6, 0.64}, sign)), 0, state, fill,
                   [](const Level&, int) {});
    }
    return fill;
  }

  /// Calls `visit(level, zone)` from the root down at one point of a ray. Returns the distance at
  /// which the fill ends, or zero in a gap.
  template <class Visit>
  QUINTET_OUT_OF_LINE double visit_levels(const Ray& ray, double distance, State& state, Fill& fill,
                                          const Visit& visit) const {
    state.start_flight();
    state.zone = state.next_zone = -1;
    return search(ray, distance, state, fill, visit);
  }

  /// +1 or -1 if a ray crosses `surface` to that side at about `distance`, and otherwise 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int crossing(int surface, const Ray& ray, double start,
                                                         double distance) const {
    const Sense before =
        sense_of(finder.surfaces[surface], ray, math::max(distance - 2 * coincidence, start));
    if (before.until > distance + coincidence) return 0;
    return before.is_positive ? -1 : 1;
  }

  /// As crossing(), for the segment that ends at `distance`, if the surface bounds one of its
  /// cells.
  [[nodiscard]] QUINTET_OUT_OF_LINE int crosses(int surface, const Ray& ray, double distance,
                                                const State& state) const {
    if (is_placed_once[surface] != 0 && crossing(surface, ray, state.start, distance) == 0)
      return 0;
    State copy = state;
    Fill fill;
    int side = 0;
    visit_levels(ray, state.start, copy, fill, [&](const Level& level, int zone) {
      for (const int own : cells[finder.zones[zone].cell].surfaces.of(surface_lists)) {
        if (own == surface && side == 0) side = crossing(surface, level.ray, state.start, distance);
      }
    });
    return side;
  }

  /// The surface with a boundary condition at which the segment ends, or -1. It sets the `side`
  /// that the ray goes to.
  KOKKOS_FORCEINLINE_FUNCTION int boundary_surface(const Ray& ray, const State& state,
                                                   int& side) const {
    if (state.boundary_zone < 0) return -1;
    for (const int surface : finder.zones[state.boundary_zone].boundaries.of(surface_lists)) {
      side = crossing(surface, ray, state.start, state.boundary);
      if (side != 0) return surface;
    }
    return -1;
  }

  /// A tiny step from a point on the boundary into a cell; zero if there is no cell so near.
  [[nodiscard]] QUINTET_OUT_OF_LINE Vector3 way_in(const Vector3& point) const {
    for (int i = 0; i < 24; ++i) {
      // Each octant is tried near each of its three edges.
      Vector3 step{i % 2 == 0 ? 1. : -1., i / 2 % 2 == 0 ? 1.1 : -1.1, i / 4 % 2 == 0 ? 1.2 : -1.2};
      step[i / 8] *= 5;
      step = scaled(step, coincidence);
      if (fill_at(sum(point, step)).region != Fill::outside) return step;
    }
    return {};
  }

 private:
  /// distance_to_boundary() without regard for slivers. It returns zero in any gap.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION double search(const Ray& ray, double distance, State& state,
                                            Fill& fill, const Visit& visit) const {
    const double beyond = distance + coincidence;
    // The level is a local copy, so that it stays in registers.
    Level level{ray, unbounded, root};
    int guess = distance == 0 ? state.zones[0] : state.next_zone;
    int left = distance == 0 ? -1 : state.zone;
    if (beyond < state.inner.exit) {
      level = state.inner;
    } else if (state.inner.exit > 0) {
      if (beyond < state.outer.exit) level = state.outer;
      guess = left = -1;
    }
    for (;; left = -1) {
      bool is_filled = true;
      if (level.lattice >= 0) {
        state.outer = level;
        is_filled = enter_tile(level, beyond);
      }
      const int slot = math::min(level.depth, remembered_levels - 1);
      if (level.depth > 0 && left < 0) {
        guess = distance == 0 ? state.zones[slot] : -1;
        state.inner = level;
      }
      if (!is_filled) return 0;
      if (level.depth == 0) state.start_flight();
      // The root universe is searched exactly, so that no boundary condition can be passed over.
      const ZoneFinder::Found found =
          finder.find(level.universe, level.ray, level.depth == 0 ? distance : beyond, guess, left);
      if (found.zone < 0) return 0;
      visit(level, found.zone);
      state.zones[slot] = found.zone;
      const Zone& zone = finder.zones[found.zone];
      const CellFill& cell = cells[zone.cell];
      const double end = found.end + coincidence < level.exit ? found.end : level.exit;
      const bool is_nearer = zone.boundaries.size > 0 && end < level.boundary;
      state.boundary = is_nearer ? end : level.boundary;
      state.boundary_zone = is_nearer ? found.zone : level.boundary_zone;
      const int path = level.first_path + cell.first_path;
      if (cell.material >= 0) {
        fill = {material_of_path.empty() ? cell.material : material_of_path[path], cell.number,
                path};
        state.zone = found.zone;
        state.next_zone = found.next_zone;
        return end;
      }
      if (cell.motion >= 0) motions[cell.motion].apply(level.ray);
      level.exit = end;
      level.universe = cell.universe;
      level.lattice = cell.lattice;
      level.first_path = path;
      level.boundary = state.boundary;
      level.boundary_zone = state.boundary_zone;
      ++level.depth;
    }
  }

  /// Turns the level of a lattice into that of one tile. Returns false if nothing fills it.
  KOKKOS_FORCEINLINE_FUNCTION bool enter_tile(Level& level, double distance) const {
    const TiledLattice& lattice = lattices[level.lattice];
    Tiling::Indices indices;
    const double exit =
        math::max(lattice.tiling.locate(level.ray, distance, indices), distance + coincidence);
    const Tile& tile = tiles[lattice.first_tile + lattice.tiling.number(indices)];
    if (exit + coincidence < level.exit) level.exit = exit;
    level.ray.origin = difference(level.ray.origin, lattice.tiling.centre(indices));
    level.universe = tile.universe;
    level.lattice = -1;
    level.first_path += tile.first_path;
    return tile.universe >= 0;
  }

  /// Gives a gap that round-off has left to the cell beyond it. If the cell that holds the gap ends
  /// first, the gap is void up to there.
  QUINTET_OUT_OF_LINE double pass_sliver(Ray ray, double distance, State& state, Fill& fill) const {
    fill = {.material = void_material, .region = Fill::outside};
    for (double step = coincidence; step < 2 * max_sliver; step *= 10) {
      const Level& level = state.inner;
      if (level.exit > 0 && level.exit <= distance + step + coincidence) {
        state.boundary = level.boundary;
        state.boundary_zone = level.boundary_zone;
        return level.exit;
      }
      state.start_flight();
      const double end = search(ray, distance + step, state, fill, [](const Level&, int) {});
      if (end > distance) return end;
    }
    if (distance > 0 || way_in(ray.origin)[0] == 0) return not_a_number;
    // The flight starts on the boundary, and outwards.
    state.boundary_zone = -1;
    return state.boundary = coincidence;
  }
};

}  // namespace quintet::csg
