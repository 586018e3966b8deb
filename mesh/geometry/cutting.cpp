// The volume fractions of the materials in one box. The box is first split at every axis-aligned
// plane, of a shape or a lattice, that runs through it. Any surface that still cuts a sub-box is
// curved or oblique, and find_fragments() integrates the volumes on its two sides. Only what lies
// inside the shape `within` counts. A part is a group of regions (a universe), and a fill is the
// material, region and lattice cell at a point.

#include <algorithm>
#include <cmath>
#include <optional>

#include "mesh/csg/cutting.hpp"
#include "mesh/geometry/detail/fragments.hpp"
#include "mesh/geometry/mixing.hpp"

namespace quintet {
namespace {

/// A smaller volume fraction is taken for the round-off of a surface that only touches the box.
constexpr double min_fraction = 1e-13;

/// A smaller box that is still intricate, as at the apex of a cone, takes what is at its centre.
constexpr double min_halved_fraction = 1e-9;

struct AxisPlane {
  int axis = 0;
  double position = 0;
};

/// Finds what cuts a box. It examines the regions that reach into the box, from the last (which has
/// priority) to the first, and stops at the first axis-aligned plane.
class BoxClassifier {
 public:
  BoxClassifier(const Geometry& geometry, const Box& box, const Vector3& tolerance,
                const Shape& within)
      : geometry_(&geometry), box_(box), tolerance_(tolerance) {
    is_outside = cover(within, {}) == Cover::none;
    if (is_outside || plane) return;
    if (geometry.csg) {
      visit(*geometry.csg);
    } else if (cover(geometry.domain, {}) != Cover::none) {
      visit(geometry.root(), {});
    }
  }

  bool is_halved = false;          ///< whether `plane` is no surface, but makes the box simpler
  bool is_outside = false;         ///< whether the box lies wholly outside `within`
  std::optional<AxisPlane> plane;  ///< a plane that splits the box; `surfaces` is then incomplete
  std::vector<Shape> surfaces;     ///< the curved or oblique surfaces that cut the box

 private:
  enum class Cover : std::uint8_t { none, part, all };

  [[nodiscard]] bool cuts(int axis, double position) const {
    return position > box_.low[axis] + tolerance_[axis] &&
           position < box_.high[axis] - tolerance_[axis];
  }

  /// How much of the box a shape covers, when it is moved to `origin`. If only a part, this records
  /// the `plane` or the surface that cuts the box.
  Cover cover(const Shape& local, const Vector3& origin) {
    const Box bounds = local.bounds.shifted(origin);
    std::optional<AxisPlane> face;
    for (int axis = 0; axis < 3; ++axis) {
      if (bounds.low[axis] > box_.high[axis] - tolerance_[axis] ||
          bounds.high[axis] < box_.low[axis] + tolerance_[axis]) {
        return Cover::none;
      }
      if (cuts(axis, bounds.low[axis])) face = {axis, bounds.low[axis]};
      if (cuts(axis, bounds.high[axis])) face = {axis, bounds.high[axis]};
    }
    const Shape shape = local.shifted(origin);
    // The level-set function is negative inside the shape's curved or oblique surface.
    const auto [least, greatest] = shape.level_range(box_);
    if (least >= 0 && greatest > 0) return Cover::none;
    if (face) {
      plane = face;
      return Cover::part;
    }
    if (greatest <= 0) return Cover::all;
    surfaces.push_back(shape);
    return Cover::part;
  }

  void visit(const csg::Geometry& cells) {
    // More surfaces than this are slow to integrate at once.
    constexpr std::size_t max_surfaces = 6;
    const Box inner{sum(box_.low, tolerance_), difference(box_.high, tolerance_)};
    int axis = csg::find_cutting_shapes(cells, inner, [&](const Shape& shape) {
      if (std::ranges::count(surfaces, shape) == 0) cover(shape, {});
      return !plane && surfaces.size() <= max_surfaces;
    });
    if (surfaces.size() > max_surfaces) {
      axis = std::ranges::max({0, 1, 2}, {}, [&](int each) {
        const auto varies = [&](const Shape& shape) { return shape.surface_varies_along(each); };
        return box_.width(each) * static_cast<double>(std::ranges::count_if(surfaces, varies));
      });
    }
    is_halved = !plane && axis >= 0;
    if (is_halved) plane = {axis, box_.centre()[axis]};
  }

  void visit(const Part& part, const Vector3& origin) {
    for (int i = part.region_count - 1; i >= 0 && !plane; --i) {
      const Region& region = geometry_->regions[part.first_region + i];
      const Cover covered = cover(region.shape, origin);
      if (covered != Cover::none && region.lattice >= 0 && !plane) {
        visit(geometry_->lattices[region.lattice], origin);
      }
      if (covered == Cover::all) return;
    }
  }

  void visit(const Lattice& lattice, const Vector3& origin) {
    const auto cell = lattice.cell_at(difference(box_.centre(), origin));
    const Box bounds = lattice.cell_bounds(cell).shifted(origin);
    for (int axis = 0; axis < 3; ++axis) {
      if (cuts(axis, bounds.low[axis])) plane = {axis, bounds.low[axis]};
      if (cuts(axis, bounds.high[axis])) plane = {axis, bounds.high[axis]};
    }
    const int part = geometry_->entries[lattice.entry(cell)].part;
    visit(geometry_->parts[part], sum(origin, lattice.centre(cell)));
  }

  const Geometry* geometry_;
  Box box_;
  Vector3 tolerance_;
};

/// Splits a box recursively, and adds up the volume fraction of each fill.
class Cutter {
 public:
  Cutter(const Geometry& geometry, const Box& whole, const Shape& within,
         std::vector<Piece>& pieces)
      : geometry_(&geometry), within_(&within), pieces_(&pieces) {
    // A plane this close to a face of the box counts as that face, so round-off leaves no slivers.
    for (int axis = 0; axis < 3; ++axis) {
      if (whole.width(axis) == 0) continue;
      const double rounding = 1e-14 * std::abs(whole.low[axis]);
      tolerance_[axis] = std::min(1e-8 * whole.width(axis) + rounding, 0.25 * whole.width(axis));
    }
  }

  /// `fraction` is the share of the whole box's volume that `box` has.
  void cut(const Box& box, double fraction) {
    const BoxClassifier classifier(*geometry_, box, tolerance_, *within_);
    if (classifier.is_outside) return;
    if (classifier.is_halved && fraction < min_halved_fraction) {
      if (within_->contains(box.centre())) add(box.centre(), fraction);
    } else if (classifier.plane) {
      const auto [axis, position] = *classifier.plane;
      Box below = box;
      Box above = box;
      below.high[axis] = position;
      above.low[axis] = position;
      cut(below, fraction * below.width(axis) / box.width(axis));
      cut(above, fraction * above.width(axis) / box.width(axis));
    } else if (classifier.surfaces.empty()) {
      add(box.centre(), fraction);
    } else {
      for (const detail::Fragment& fragment : detail::find_fragments(classifier.surfaces, box)) {
        if (fragment.measure > min_fraction && within_->level(fragment.sample) <= 0) {
          add(fragment.sample, fraction * fragment.measure);
        }
      }
    }
  }

 private:
  void add(const Vector3& sample, double fraction) {
    const Fill fill =
        geometry_->csg ? geometry_->csg->tracer().fill_at(sample) : geometry_->locate(sample);
    const auto same = std::ranges::find(*pieces_, fill, &Piece::fill);
    if (same == pieces_->end()) {
      pieces_->push_back({fill, fraction});
    } else {
      same->fraction += fraction;
    }
  }

  const Geometry* geometry_;
  const Shape* within_;
  std::vector<Piece>* pieces_;
  Vector3 tolerance_{};
};

}  // namespace

void cut_into_pieces(const Geometry& geometry, const Box& box, const Shape& within,
                     std::vector<Piece>& pieces) {
  pieces.clear();
  Cutter(geometry, box, within, pieces).cut(box, 1);
}

}  // namespace quintet
