#pragma once

#include <filesystem>
#include <span>

#include "io/block_table.hpp"
#include "io/xdmf.hpp"

namespace quintet {

/// Writes a small file beside the field file `fields` through which yt reads it. It has the layout
/// of Athena++'s output, with a virtual dataset in place of the values. Not collective.
void write_athdf_index(const std::filesystem::path& fields, const BlockTable& blocks,
                       std::span<const xdmf::Array> arrays, std::int64_t step, double time);

}  // namespace quintet
