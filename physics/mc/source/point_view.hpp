#pragma once

#include <string>

#include "physics/common/model.hpp"
#include "physics/mc/geometry/images.hpp"

namespace quintet::mc {

/// Says why the next-event estimator cannot give the uncollided flux at `point` from a source that
/// has laws, and what to do instead. It is empty if it can.
[[nodiscard]] std::string why_point_cannot_see(const Model& model, const Source& source,
                                               const Images& images, const Vector3& point);

}  // namespace quintet::mc
