#pragma once

#include <vector>

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "mesh/geometry/geometry.hpp"

namespace quintet::read {

/// A lattice as the deck draws it.
struct LatticeMap {
  Lattice lattice;         ///< its corner, pitch and cells
  std::vector<int> cells;  ///< in map order: which entry of `key` each holds
};

[[nodiscard]] schema::Schema lattice_schema();
[[nodiscard]] LatticeMap lattice_map(const deck::Value& lattice);

}  // namespace quintet::read
