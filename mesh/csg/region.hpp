#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "mesh/csg/surface.hpp"

namespace quintet::csg {

/// The space that a cell fills: a half-space, or an intersection or a union of further regions.
/// Complements have been moved down to the half-spaces. The default is all of space.
struct Region {
  enum class Kind : std::uint8_t { intersection, set_union, half_space };

  Kind kind = Kind::intersection;
  bool is_positive = false;  ///< the side of `surface`
  int surface = -1;
  std::vector<Region> terms;

  [[nodiscard]] bool is_everything() const { return kind == Kind::intersection && terms.empty(); }
  [[nodiscard]] bool is_nothing() const { return kind == Kind::set_union && terms.empty(); }
  void for_each_half_space(const std::function<void(const Region&)>& visit) const;
  [[nodiscard]] int half_space_count() const;
};

/// Parses an expression such as "-a b ~(c | -d)". `index_of` looks up the name of a surface. Throws
/// InputError, with no location.
[[nodiscard]] Region parse_region(std::string_view text,
                                  const std::function<int(std::string_view)>& index_of);

/// A region that is the same within `box`, without the surfaces that do not matter there.
[[nodiscard]] Region clipped(const Region& region, std::span<const Surface> surfaces,
                             const Box& box);

/// A box around a region, from those of its half-spaces. Oblique planes, cones and general
/// quadrics do not narrow it.
[[nodiscard]] Box rough_bounds(const Region& region, std::span<const Surface> surfaces);

/// The same, but where that box is infinite it seeks the region's end by bisection.
[[nodiscard]] Box bounds_of(const Region& region, std::span<const Surface> surfaces);

[[nodiscard]] bool has_volume(const Box& box);
[[nodiscard]] Box enclosing(Box first, const Box& second);

}  // namespace quintet::csg
