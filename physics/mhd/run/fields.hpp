#pragma once

#include <string>
#include <vector>

#include "io/field.hpp"
#include "physics/mhd/flow.hpp"

namespace quintet::mhd {

[[nodiscard]] std::vector<std::string> field_names(const Options& options, const Model& model);

/// Collective. The primitive variables: block by block if the model has refinement, and else on
/// each rank's `box` of the grid.
[[nodiscard]] std::vector<Field> publish_fields(Flow& flow, const Options& options,
                                                const Model& model, const IndexBox& box);

}  // namespace quintet::mhd
