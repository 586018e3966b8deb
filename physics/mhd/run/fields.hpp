#pragma once

#include <string>
#include <vector>

#include "io/field.hpp"
#include "mesh/blocks/remap.hpp"
#include "physics/mhd/flow.hpp"

namespace quintet::mhd {

[[nodiscard]] std::vector<std::string> field_names(const Options& options, const Model& model);

/// Collective. The primitive variables: on each rank's box of the grid, or block by block if
/// there is no `gather`, as on a refined mesh.
[[nodiscard]] std::vector<Field> publish_fields(Flow& flow, const Options& options,
                                                BoxGather* gather);

}  // namespace quintet::mhd
