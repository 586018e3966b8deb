#pragma once

#include "io/deck/value.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/grid.hpp"

namespace quintet::tables {

/// Makes a table of the columns of a sheet: the arguments first, and the value last. With several
/// arguments the rows may come in any order, but must fill a grid. `chosen` is the table's key
/// `columns`, or null for them all. Throws InputError with the line.
[[nodiscard]] TableGrid grid_of_columns(Sheet sheet, const deck::Value* chosen,
                                        bool is_logarithmic);

}  // namespace quintet::tables
