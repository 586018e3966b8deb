#pragma once

#include <vector>

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "mesh/geometry/geometry.hpp"

namespace quintet::read {

/// A lattice as the deck draws it: a map of symbols, and a `key` that says what each stands for.
struct LatticeMap {
  Lattice lattice;  ///< the corner, the pitch and the numbers of cells
  /// For each cell in the order of the map, the index of its symbol.
  std::vector<int> cells;
  std::vector<std::string> symbols;  ///< those of `key` or, without one, the words of the map
};

[[nodiscard]] schema::Schema lattice_schema();
[[nodiscard]] LatticeMap lattice_map(const deck::Value& lattice);

}  // namespace quintet::read
