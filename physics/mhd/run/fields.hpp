#pragma once

// The fields that an MHD run offers for output.

#include <string>
#include <vector>

#include "io/field.hpp"
#include "mesh/blocks/remap.hpp"
#include "physics/mhd/flow.hpp"

namespace quintet::mhd {

[[nodiscard]] std::vector<FieldDeclaration> declare_fields(const Options& options,
                                                           const Model& model);

/// Collective. The primitive variables as output fields. They cover the box of the grid that
/// `gather` was made for. If it is null, as on a refined mesh, they are given block by block.
[[nodiscard]] std::vector<Field> output_fields(Flow& flow, const Options& options,
                                               BoxGather* gather);

/// The pressure over the density, from those of output_fields().
[[nodiscard]] Field temperature_field(const std::vector<Field>& fields);

}  // namespace quintet::mhd
