#include "mesh/csg/region.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace quintet::csg {
namespace {

/// A region that reaches this far, in cm, is taken to have no end.
constexpr double max_reach = 1e8;

/// An upper bound on `sign` times a region's coordinate along `axis`, within a finite box. It keeps
/// halving the outermost box that may hold some of the region.
double bisect_for_end(const Region& region, std::span<const Surface> surfaces, const Box& start,
                      int axis, double sign) {
  constexpr int max_halvings = 3000;
  const auto end_of = [&](const Box& box) { return sign * (sign > 0 ? box.high : box.low)[axis]; };
  // Among equal keys the latest is last, so that the search goes depth first.
  std::multimap<double, std::pair<Box, Region>> open{{end_of(start), {start, region}}};
  for (int i = 0; i < max_halvings && !open.empty(); ++i) {
    const auto outermost = std::prev(open.end());
    const auto [box, rest] = outermost->second;
    int widest = -1;
    rest.for_each_half_space([&](const Region& half) {
      for (int each = 0; each < 3; ++each) {
        const bool is_wider = widest < 0 || box.width(each) > box.width(widest);
        if (is_wider && surfaces[half.surface].varies_along(each)) widest = each;
      }
    });
    if (widest < 0 || box.width(widest) < 1e-4 * (1 + std::abs(end_of(box)))) break;
    open.erase(outermost);
    std::array halves{box, box};
    halves[0].high[widest] = halves[1].low[widest] = box.centre()[widest];
    for (const Box& half : halves) {
      Region part = clipped(rest, surfaces, half);
      if (!part.is_nothing()) open.emplace(end_of(half), std::pair(half, std::move(part)));
    }
  }
  return open.empty() || open.rbegin()->first >= max_reach ? unbounded : open.rbegin()->first;
}

}  // namespace

void Region::for_each_half_space(const std::function<void(const Region&)>& visit) const {
  if (kind == Kind::half_space) visit(*this);
  for (const Region& term : terms) term.for_each_half_space(visit);
}

int Region::half_space_count() const {
  int count = kind == Kind::half_space ? 1 : 0;
  for (const Region& term : terms) count += term.half_space_count();
  return count;
}

Region clipped(const Region& region, std::span<const Surface> surfaces, const Box& box) {
  if (region.kind == Region::Kind::half_space) {
    const int side = surfaces[region.surface].side_of(box);
    if (side == 0) return region;
    return (side > 0) == region.is_positive ? Region{} : Region{.kind = Region::Kind::set_union};
  }
  Region result{.kind = region.kind};
  for (const Region& term : region.terms) {
    Region part = clipped(term, surfaces, box);
    if (part.kind == region.kind) {
      for (Region& inner : part.terms) result.terms.push_back(std::move(inner));
    } else if (part.is_everything() || part.is_nothing()) {
      return part;
    } else {
      result.terms.push_back(std::move(part));
    }
  }
  return result.terms.size() == 1 ? Region(std::move(result.terms[0])) : result;
}

Box rough_bounds(const Region& region, std::span<const Surface> surfaces) {
  if (region.kind == Region::Kind::half_space)
    return surfaces[region.surface].bounds(region.is_positive);
  const bool is_union = region.kind == Region::Kind::set_union;
  Box box = is_union ? Box::empty() : Box{};
  for (const Region& term : region.terms) {
    const Box part = rough_bounds(term, surfaces);
    box = is_union ? enclosing(box, part) : box.intersection(part);
  }
  return box;
}

Box bounds_of(const Region& region, std::span<const Surface> surfaces) {
  Box box = rough_bounds(region, surfaces);
  bool has_vague_surface = false;
  region.for_each_half_space([&](const Region& half) {
    has_vague_surface = has_vague_surface || surfaces[half.surface].bounds(false) == Box{};
  });
  if (!has_vague_surface || !has_volume(box)) return box;
  const Box limit{{-max_reach, -max_reach, -max_reach}, {max_reach, max_reach, max_reach}};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.low[axis] == -unbounded)
      box.low[axis] = -bisect_for_end(region, surfaces, box.intersection(limit), axis, -1);
    if (box.high[axis] == unbounded)
      box.high[axis] = bisect_for_end(region, surfaces, box.intersection(limit), axis, 1);
  }
  return box;
}

bool has_volume(const Box& box) {
  return box.width(0) > 0 && box.width(1) > 0 && box.width(2) > 0;
}

Box enclosing(Box first, const Box& second) {
  if (!has_volume(second)) return first;
  first.include(second.low);
  first.include(second.high);
  return first;
}

}  // namespace quintet::csg
