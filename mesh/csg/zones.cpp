// Divides each universe by a k-d tree, so that a search tries few cells, and an intricate cell few
// surfaces. The water around a thousand rods thus becomes a zone for each leaf, with a rod or two.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "core/narrow.hpp"
#include "mesh/csg/geometry.hpp"

namespace quintet::csg {
namespace {

/// A cell with up to this many tests is one zone, and a leaf that has no more in any cell, and up
/// to `max_leaf_cells`, is not split.
constexpr int max_zone_tests = 4;
constexpr std::size_t max_leaf_cells = 5;
constexpr int max_tree_depth = 48;

/// A cell as it appears within a node of the tree.
struct Member {
  int cell = 0;
  Region region;
};

struct Split {
  int axis = 0;
  double position = 0;

  [[nodiscard]] std::array<Box, 2> halves(const Box& box) const {
    std::array result{box, box};
    result[0].high[axis] = result[1].low[axis] = position;
    return result;
  }
};

/// The terms of an intersection, or else the region itself.
std::span<const Region> factors_of(const Region& region) {
  return region.kind == Region::Kind::intersection ? std::span(region.terms)
                                                   : std::span(&region, 1);
}

/// Appends the tests of a region. They go on at `if_inside` or `if_outside`, one of which is the
/// step after them.
void compile(const Region& region, int if_inside, int if_outside, std::vector<SenseTest>& steps) {
  if (region.kind == Region::Kind::half_space) {
    const bool jumps_inside = if_inside != std::ssize(steps) + 1;
    steps.push_back({region.surface, region.is_positive == jumps_inside,
                     jumps_inside ? if_inside : if_outside});
    return;
  }
  const bool is_union = region.kind == Region::Kind::set_union;
  for (const Region& term : region.terms) {
    const int next = static_cast<int>(steps.size()) + term.half_space_count();
    const bool is_last = &term == &region.terms.back();
    compile(term, is_last || is_union ? if_inside : next, is_last || !is_union ? if_outside : next,
            steps);
  }
}

/// Orders boxes by size, with infinite widths counted as very large.
double size_of(const Box& box) {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) product *= std::clamp(box.width(axis), 0.0, 1e20);
  return product;
}

class ZoneBuilder {
 public:
  ZoneBuilder(const Geometry& geometry, Tables& tables)
      : geometry_(&geometry), tables_(&tables), whole_zones_(geometry.cells.size(), -1) {}

  void add_universe(int universe) {
    std::vector<Member> members;
    const std::size_t first_zone = tables_->zones.size();
    for (const int cell : geometry_->universes[universe].cells) {
      const Region& region = geometry_->cells[cell].region;
      if (!has_volume(rough_bounds(region, geometry_->shapes))) continue;
      members.push_back({cell, region});
      if (test_count(region) <= max_zone_tests) whole_zones_[cell] = add_zone(members.back(), {});
    }
    link_neighbours(first_zone);
    build_node(universe, {}, members, 0);
  }

 private:
  [[nodiscard]] bool is_face(const Region& factor) const {
    return factor.kind == Region::Kind::half_space &&
           geometry_->shapes[factor.surface].is_axis_plane();
  }

  [[nodiscard]] int test_count(const Region& region) const {
    return region.half_space_count() -
           static_cast<int>(std::ranges::count_if(
               factors_of(region), [&](const Region& factor) { return is_face(factor); }));
  }

  int add_zone(const Member& member, Box faces) {
    Region rest;
    for (const Region& factor : factors_of(member.region)) {
      if (is_face(factor)) {
        faces = faces.intersection(rough_bounds(factor, geometry_->shapes));
      } else {
        rest.terms.push_back(factor);
      }
    }
    const Box around = rough_bounds(rest, geometry_->shapes);
    Zone zone{.box = has_volume(around) ? faces.intersection(padded(around)) : around,
              .has_faces = faces != Box{},
              .cell = member.cell,
              .universe = geometry_->cells[member.cell].owner};
    if (!has_volume(zone.box)) return -1;
    std::vector<SenseTest> steps;
    compile(rest, rest.half_space_count(), SenseTest::rejects, steps);
    zone.tests = {narrow(tables_->tests.size(), "tests of cells"), static_cast<int>(steps.size())};
    tables_->tests.insert(tables_->tests.end(), steps.begin(), steps.end());
    zone.boundaries = add_boundaries(zone);
    tables_->zones.push_back(zone);
    return static_cast<int>(tables_->zones.size()) - 1;
  }

  Slice add_boundaries(const Zone& zone) {
    std::vector<int>& lists = tables_->surface_lists;
    Slice added{.first = narrow(lists.size(), "surfaces of cells")};
    if (geometry_->is_placed_once[zone.universe] == 0) return added;
    const Slice own = tables_->cells[zone.cell].surfaces;
    for (int i = 0; i < own.size; ++i) {
      const int surface = lists[own.first + i];
      if (geometry_->surfaces[surface].boundary.kind == BoundaryCondition::Kind::none) continue;
      if (geometry_->shapes[surface].side_of(padded(zone.box)) != 0) continue;
      lists.push_back(surface);
      ++added.size;
    }
    return added;
  }

  /// Tells each test of the zones from `first` on which of them is probably across its surface: of
  /// those with the other half-space, the one whose box overlaps most.
  void link_neighbours(std::size_t first) {
    constexpr std::size_t max_candidates = 256;
    const std::vector<Zone>& zones = tables_->zones;
    const auto tests_of = [&](std::size_t zone) {
      return std::span(tables_->tests).subspan(zones[zone].tests.first, zones[zone].tests.size);
    };
    // The side that a zone is on is that of a jump, unless the jump rejects.
    const auto is_positive = [](const SenseTest& step) {
      return step.jumps_if_positive != (step.jump == SenseTest::rejects);
    };
    std::map<std::pair<int, bool>, std::vector<int>> users;
    for (std::size_t zone = first; zone < zones.size(); ++zone) {
      for (const SenseTest& step : tests_of(zone))
        users[{step.surface, is_positive(step)}].push_back(static_cast<int>(zone));
    }
    for (std::size_t zone = first; zone < zones.size(); ++zone) {
      for (SenseTest& step : tests_of(zone)) {
        const std::vector<int>& others = users[{step.surface, !is_positive(step)}];
        if (others.empty() || others.size() > max_candidates) continue;
        step.next_zone = std::ranges::max(others, {}, [&](int other) {
          return size_of(zones[other].box.intersection(zones[zone].box));
        });
      }
    }
  }

  [[nodiscard]] std::vector<Member> members_in(const Box& box,
                                               const std::vector<Member>& members) const {
    std::vector<Member> kept;
    for (const Member& member : members) {
      Region part = clipped(member.region, geometry_->shapes, box);
      if (!part.is_nothing()) kept.push_back({member.cell, std::move(part)});
    }
    return kept;
  }

  /// Roughly the time of a search among these cells.
  [[nodiscard]] double work_of(const std::vector<Member>& members) const {
    double work = 0;
    for (const Member& member : members)
      work += 1 + (whole_zones_[member.cell] < 0 ? test_count(member.region) : 0);
    return work;
  }

  /// Planes near the median of the surfaces' ends: that end itself, and the middles of the spaces
  /// beside it.
  [[nodiscard]] std::vector<Split> candidate_splits(const Box& box,
                                                    const std::vector<Member>& members) const {
    std::array<std::vector<double>, 3> ends;
    const auto add_ends = [&](const Box& around) {
      for (int axis = 0; axis < 3; ++axis) {
        for (const double end : {around.low[axis], around.high[axis]})
          if (end > box.low[axis] && end < box.high[axis]) ends[axis].push_back(end);
      }
    };
    for (const Member& member : members) {
      member.region.for_each_half_space(
          [&](const Region& half) { add_ends(geometry_->shapes[half.surface].bounds(false)); });
      add_ends(geometry_->cell_bounds[member.cell]);
    }
    std::vector<Split> splits;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double>& sorted = ends[axis];
      if (box.width(axis) < unbounded) splits.push_back({axis, box.centre()[axis]});
      if (sorted.empty()) continue;
      std::ranges::sort(sorted);
      const double median = sorted[sorted.size() / 2];
      const auto [low, high] = std::ranges::equal_range(sorted, median);
      splits.push_back({axis, median});
      if (low != sorted.begin()) splits.push_back({axis, 0.5 * (median + *std::prev(low))});
      if (high != sorted.end()) splits.push_back({axis, 0.5 * (median + *high)});
    }
    return splits;
  }

  /// The split that makes the least work, if that is clearly less than with none.
  [[nodiscard]] std::optional<Split> best_split(const Box& box,
                                                const std::vector<Member>& members) const {
    const auto is_intricate = [&](const Member& member) {
      return test_count(member.region) > max_zone_tests;
    };
    if (members.size() <= max_leaf_cells && std::ranges::none_of(members, is_intricate)) return {};
    const double whole = work_of(members);
    // The squares favour an even split, and this limit bounds the growth of the tree.
    double least = 1.25 * whole * whole;
    std::optional<Split> best;
    for (const Split& split : candidate_splits(box, members)) {
      const auto [low, high] = split.halves(box);
      const double below = work_of(members_in(low, members));
      const double above = work_of(members_in(high, members));
      if (below * below + above * above >= least || std::max(below, above) == whole) continue;
      least = below * below + above * above;
      best = split;
      if (least < 0.55 * whole * whole && members.size() > 100) break;
    }
    return best;
  }

  void build_node(int index, const Box& box, const std::vector<Member>& members, int depth) {
    const std::optional<Split> split =
        depth < max_tree_depth ? best_split(box, members) : std::nullopt;
    if (!split) return build_leaf(index, box, members);
    const int low_child = narrow(tables_->nodes.size(), "nodes of the geometry's tree");
    tables_->nodes[index] = {split->position, split->axis, low_child};
    tables_->nodes.resize(low_child + 2);
    for (const int side : {0, 1}) {
      const Box half = split->halves(box)[side];
      build_node(low_child + side, half, members_in(half, members), depth + 1);
    }
  }

  void build_leaf(int index, const Box& box, const std::vector<Member>& members) {
    std::vector<int> zones;
    for (const Member& member : members) {
      const int whole = whole_zones_[member.cell];
      const int zone = whole >= 0 ? whole : add_zone(member, box);
      if (zone >= 0) zones.push_back(zone);
    }
    // A small box turns away most points, before any test.
    std::ranges::stable_sort(zones, {}, [&](int zone) {
      const Zone& own = tables_->zones[zone];
      return std::pair(size_of(own.box.intersection(box)), own.tests.size);
    });
    std::vector<int>& all = tables_->leaf_zones;
    tables_->nodes[index].zones = {narrow(all.size(), "zones of cells"),
                                   static_cast<int>(zones.size())};
    all.insert(all.end(), zones.begin(), zones.end());
  }

  const Geometry* geometry_;
  Tables* tables_;
  std::vector<int> whole_zones_;  ///< by cell; -1 for one that has a zone in each leaf
};

}  // namespace

void add_zones(const Geometry& geometry, Tables& tables) {
  tables.nodes.resize(geometry.universes.size());
  ZoneBuilder builder(geometry, tables);
  for (const int universe : geometry.order) builder.add_universe(universe);
}

}  // namespace quintet::csg
