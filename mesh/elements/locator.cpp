#include "mesh/elements/locator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace quintet {
namespace {

/// The children of each box in the bounding-volume hierarchy. Those of box i are the boxes from i *
/// branches on in the level below, and level 0 has one box for each element.
constexpr std::size_t branches = 4;

std::vector<int> all_of(const ElementMesh& mesh) {
  std::vector<int> elements(mesh.size());
  std::iota(elements.begin(), elements.end(), 0);
  return elements;
}

}  // namespace

ElementLocator::LinearInverse::LinearInverse(const ElementMap& map)
    : origin(map.points()[0]), is_simplex(reference_of(map.kind()).is_simplex) {
  const int dimensions = reference_of(map.kind()).dimensions;
  Jacobian linear;
  linear.columns[2] = {0, 0, 1};
  for (int axis = 0; axis < dimensions; ++axis) {
    Vector3 corner{};
    corner[axis] = 1;
    linear.columns[axis] = difference(map.position(corner), origin);
  }
  const auto adjugate = linear.adjugate();
  for (int axis = 0; axis < dimensions; ++axis)
    rows[axis] = scaled(adjugate[axis], 1 / linear.determinant());
  // The error anywhere is at most the Lebesgue constant, 2, times the greatest at a node.
  const LagrangeBasis& basis = LagrangeBasis::get(map.kind(), map.order());
  for (int node = 0; node < basis.size(); ++node) {
    const auto [x, y, z] = difference((*this)(map.points()[node]), basis.position(node));
    slack = std::max(slack, 2 * (std::abs(x) + std::abs(y) + std::abs(z)));
  }
}

Vector3 ElementLocator::LinearInverse::operator()(const Vector3& point) const {
  const Vector3 offset = difference(point, origin);
  return {dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset)};
}

bool ElementLocator::LinearInverse::excludes(const Vector3& point, double tolerance) const {
  const Vector3 xi = (*this)(point);
  const double highest = is_simplex ? xi[0] + xi[1] + xi[2] : std::ranges::max(xi);
  const double margin = 1e-6 + 2 * tolerance;  // for round-off, and for the map beyond the element
  return std::max(highest - 1, -std::ranges::min(xi)) > slack * (1 + 10 * margin) + margin;
}

ElementLocator::ElementLocator(const ElementMesh& mesh) : ElementLocator(mesh, all_of(mesh)) {}

ElementLocator::ElementLocator(const ElementMesh& mesh, const std::vector<int>& elements)
    : mesh_(&mesh), elements_(elements), levels_(1) {
  for (const int element : elements) {
    const ElementMap map(mesh, element);
    if (mesh.geometry_order > 1) inverses_.emplace_back(map);
    const Box box = map.bounds();
    // The margin keeps round-off from losing a point that lies on a face.
    const Vector3 margin = scaled(difference(box.high, box.low), 1e-6);
    levels_[0].push_back({difference(box.low, margin), sum(box.high, margin)});
  }
  while (levels_.back().size() > 1) {
    const std::vector<Box>& below = levels_.back();
    std::vector<Box> above((below.size() + branches - 1) / branches, Box::empty());
    for (std::size_t i = 0; i < below.size(); ++i) {
      above[i / branches].include(below[i].low);
      above[i / branches].include(below[i].high);
    }
    levels_.push_back(std::move(above));
  }
}

std::vector<ElementPoint> ElementLocator::find(const Vector3& point, double tolerance) const {
  std::vector<ElementPoint> found;
  // The boxes still to be tested, as (level, index), starting from the root.
  std::vector<std::pair<std::size_t, std::size_t>> open{{levels_.size() - 1, 0}};
  while (!open.empty()) {
    const auto [level, index] = open.back();
    open.pop_back();
    if (index >= levels_[level].size() || !levels_[level][index].contains(point)) continue;
    if (level > 0) {
      for (std::size_t i = 0; i < branches; ++i) open.emplace_back(level - 1, index * branches + i);
    } else if (inverses_.empty() || !inverses_[index].excludes(point, tolerance)) {
      if (const auto at = ElementMap(*mesh_, elements_[index]).locate(point, tolerance))
        found.push_back({elements_[index], *at});
    }
  }
  return found;
}

}  // namespace quintet
