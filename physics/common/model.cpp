#include "physics/common/model.hpp"

#include <algorithm>
#include <cmath>

namespace quintet {

double StepSchedule::length(std::int64_t step) const {
  return std::min(first * std::pow(growth, static_cast<double>(step)), max);
}

bool Source::depends_on_time() const {
  return start > -unbounded || end < unbounded || any_depends_on(strength, Variable::t);
}

bool Model::has_external_source() const {
  const auto incoming = [](const auto& sides) {
    return sides[0].kind == BoundaryKind::incoming || sides[1].kind == BoundaryKind::incoming;
  };
  const auto lets_in = [](const auto& surface) {
    return surface.second.kind == BoundaryKind::incoming;
  };
  return !sources.empty() || std::ranges::any_of(surface_boundaries, lets_in) ||
         std::ranges::any_of(boundaries, incoming);
}

}  // namespace quintet
