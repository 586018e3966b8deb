#include "mesh/geometry/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace quintet {
namespace {

/// Coordinates that differ by this fraction are taken to be the same.
constexpr double coordinate_rounding = 16 * std::numeric_limits<double>::epsilon();

Box widened_for_rounding(Box box) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= coordinate_rounding * std::abs(box.low[axis]);
    box.high[axis] += coordinate_rounding * std::abs(box.high[axis]);
  }
  return box;
}

bool share_volume(const Box& first, const Box& second) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::max(first.low[axis], second.low[axis]) >=
        std::min(first.high[axis], second.high[axis]))
      return false;
  }
  return true;
}

/// The largest finite coordinate that describes a shape.
double coordinate_scale(const Shape& shape) {
  double scale = norm(shape.centre) + shape.radius;
  for (const Vector3& corner : {shape.bounds.low, shape.bounds.high}) {
    for (const double value : corner) {
      if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
    }
  }
  return scale;
}

/// Searches for a point of one shape that no other covers, by cutting its bounding box until each
/// piece is outside the shape or inside a single cover.
class UncoveredSearch {
 public:
  struct Cover {
    const Shape* shape;
    const Box* box;
  };

  UncoveredSearch(const Shape& shape, const Shape& within, std::int64_t work)
      : shape_(&shape), within_(&within), work_left_(work) {}

  [[nodiscard]] std::int64_t work_left() const { return work_left_; }

  /// Tries the points just inside the box's corners, edges and faces, which finds thin shells.
  [[nodiscard]] bool shows_at_rim(const Box& box, const std::vector<Cover>& covers) const {
    constexpr std::array shares{0.5, 1e-10, 1 - 1e-10};
    for (std::size_t n = 0; n < 27; ++n) {
      const Vector3 point{std::lerp(box.low[0], box.high[0], shares.at(n % 3)),
                          std::lerp(box.low[1], box.high[1], shares.at(n / 3 % 3)),
                          std::lerp(box.low[2], box.high[2], shares.at(n / 9))};
      if (shows_at(point, covers)) return true;
    }
    return false;
  }

  [[nodiscard]] bool may_show(const Box& box, const std::vector<Cover>& covers, int depth) {
    constexpr int max_depth = 200;
    if (shape_->level_range(box)[0] >= 0 || within_->level_range(box)[0] >= 0) return false;
    work_left_ -= 1 + std::ssize(covers);
    std::vector<Cover> near;
    for (const Cover& cover : covers) {
      if (!share_volume(box, *cover.box) || cover.shape->level_range(box)[0] >= 0) continue;
      if (hides(cover, box)) return false;
      near.push_back(cover);
    }
    if (work_left_ < 0 || depth == max_depth || shows_at(box.centre(), near)) return true;
    const std::optional<Cut> at_face = cut_at_face(box, near);
    const Cut cut = at_face ? *at_face : cut_in_half(box, near);
    Box lower = box;
    Box upper = box;
    lower.high[cut.axis] = upper.low[cut.axis] = cut.position;
    return may_show(lower, near, depth + 1) || may_show(upper, near, depth + 1);
  }

 private:
  struct Cut {
    int axis = 0;
    double position = 0;
  };

  [[nodiscard]] bool shows_at(const Vector3& point, const std::vector<Cover>& covers) const {
    return shape_->level(point) < 0 && within_->level(point) < 0 &&
           std::ranges::none_of(
               covers,
               [&](const Cover& cover) {
                 return cover.box->contains(point) && cover.shape->level(point) <= 0;
               });
  }

  [[nodiscard]] bool hides(const Cover& cover, const Box& box) const {
    if (!cover.box->contains(box.low) || !cover.box->contains(box.high)) return false;
    const Shape& outer = *cover.shape;
    return std::min(protrusion(*shape_, box, outer), protrusion(*within_, box, outer)) <=
           coordinate_rounding * (norm(outer.centre) + outer.radius);
  }

  /// Finds a flat face of a cover that crosses the box. Starting in the middle of the list tends to
  /// halve a regular array of covers.
  static std::optional<Cut> cut_at_face(const Box& box, const std::vector<Cover>& covers) {
    for (std::size_t n = 0; n < covers.size(); ++n) {
      const Box& faces = *covers[(n + covers.size() / 2) % covers.size()].box;
      for (int axis = 0; axis < 3; ++axis) {
        for (const double position : {faces.low[axis], faces.high[axis]}) {
          if (position > box.low[axis] && position < box.high[axis]) return Cut{axis, position};
        }
      }
    }
    return std::nullopt;
  }

  /// Halves the longest of the axes along which a curved or oblique surface varies.
  [[nodiscard]] Cut cut_in_half(const Box& box, const std::vector<Cover>& covers) const {
    const auto useful_width = [&](int axis) {
      const auto varies = [&](const Cover& cover) {
        return cover.shape->surface_varies_along(axis);
      };
      const bool matters = shape_->surface_varies_along(axis) ||
                           within_->surface_varies_along(axis) ||
                           std::ranges::any_of(covers, varies);
      return matters ? box.width(axis) : 0;
    };
    const int axis = std::ranges::max({0, 1, 2}, {}, useful_width);
    return {axis, box.centre()[axis]};
  }

  const Shape* shape_;
  const Shape* within_;
  std::int64_t work_left_;
};

}  // namespace

double protrusion(const Shape& inner, const Box& box, const Shape& outer) {
  if (outer.kind == ShapeKind::box) return -unbounded;
  const bool is_plane = outer.kind == ShapeKind::half_space;
  const auto distance = [&](double level) {
    return is_plane ? level
                    : std::sqrt(std::max(0.0, level + outer.radius * outer.radius)) - outer.radius;
  };
  const double of_box = distance(outer.level_range(box)[1]);
  if (inner.kind == ShapeKind::box) return of_box;
  if (inner.kind == ShapeKind::half_space) {
    const bool is_parallel = is_plane && inner.normal == outer.normal;
    return is_parallel ? std::min(of_box, outer.level(inner.centre)) : of_box;
  }
  // Along the axes on which `inner` is round, its farthest point lies one radius from its centre,
  // straight away from the centre of `outer` or along its normal. On the others, the box decides.
  Vector3 away{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!inner.surface_varies_along(axis) || !outer.surface_varies_along(axis)) continue;
    away[axis] = is_plane ? outer.normal[axis] : inner.centre[axis] - outer.centre[axis];
  }
  for (int axis = 0; axis < 3 && norm(away) == 0; ++axis) {
    if (inner.surface_varies_along(axis) && outer.surface_varies_along(axis)) away[axis] = 1;
  }
  if (norm(away) == 0) return of_box;
  Box farthest = box;
  for (int axis = 0; axis < 3; ++axis) {
    if (!inner.surface_varies_along(axis)) continue;
    farthest.low[axis] = farthest.high[axis] =
        inner.centre[axis] + inner.radius * (away[axis] / norm(away));
  }
  return std::min(of_box, distance(outer.level_range(farthest)[1]));
}

Overlay::Overlay(std::vector<Shape> shapes) : shapes_(std::move(shapes)) {
  boxes_.reserve(shapes_.size());
  for (const Shape& shape : shapes_) boxes_.push_back(widened_for_rounding(shape.bounding_box()));
}

bool Overlay::may_show(std::size_t index, const Shape& within) {
  if (!share_volume(boxes_[index], within.bounds)) return false;
  const Shape& shape = shapes_[index];
  if (!share_volume(shape.bounding_box(), within.bounding_box())) return false;
  Box box = shape.bounding_box().intersection(within.bounding_box());
  std::vector<UncoveredSearch::Cover> covers;
  double scale = std::max({1.0, coordinate_scale(shape), coordinate_scale(within)});
  for (std::size_t later = index + 1; later < shapes_.size(); ++later) {
    if (!share_volume(box, boxes_[later])) continue;
    covers.push_back({&shapes_[later], &boxes_[later]});
    scale = std::max(scale, coordinate_scale(shapes_[later]));
  }
  // Nothing changes far beyond all the shapes, so an infinite box is cut off there.
  const double far = 1e3 * scale;
  box = box.intersection({{-far, -far, -far}, {far, far, far}});

  const std::int64_t work = std::min(work_left_, 200'000 + 200 * std::ssize(covers));
  UncoveredSearch search(shape, within, work);
  if (search.shows_at_rim(box, covers)) return true;
  const bool shows = search.may_show(box, covers, /*depth=*/0);
  work_left_ -= work - search.work_left();
  return shows;
}

bool may_overlap(const Shape& first, const Shape& second) {
  return Overlay({first}).may_show(0, second);
}

}  // namespace quintet
