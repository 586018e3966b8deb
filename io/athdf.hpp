#pragma once

#include <filesystem>
#include <span>

#include "io/block_table.hpp"
#include "io/xdmf.hpp"

namespace quintet {

/// Writes a small .athdf file beside the field file `fields`, through which yt and Athena++'s
/// athena_read.py read it. It has the layout of Athena++'s HDF5 output, with a virtual dataset that
/// points into `fields` in place of the values. Not collective.
void write_athdf_index(const std::filesystem::path& fields, const BlockTable& blocks,
                       std::span<const xdmf::Array> arrays, std::int64_t step, double time);

}  // namespace quintet
