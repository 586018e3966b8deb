#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "src/problem.hpp"

namespace quintet {

/// HTML figures of the materials in slices across x, y and z, with `pixels` along the longer side
/// of each. They go through `point`, or else the middle of the matter. Empty if nothing varies.
[[nodiscard]] std::string geometry_figures(const Model& model, const std::optional<Vector3>& point,
                                           int pixels);

/// Writes those figures as a page of their own. `through` is a point, or empty.
void write_slices(const Problem& problem, const std::filesystem::path& file,
                  const std::vector<double>& through);

}  // namespace quintet
