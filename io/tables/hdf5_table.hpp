#pragma once

#include "io/deck/value.hpp"
#include "io/tables/grid.hpp"

namespace quintet::tables {

/// Reads the table that an entry of `tables` gives by its `file`, `dataset` and `axes`. Throws
/// InputError.
[[nodiscard]] TableGrid read_hdf5_table(const deck::Value& entry, bool is_logarithmic);

}  // namespace quintet::tables
