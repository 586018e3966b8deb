#pragma once

#include "physics/eigen/apply/term.hpp"
#include "physics/eigen/basis/configurations.hpp"
#include "physics/eigen/window/patches.hpp"

namespace quintet::eigen {

/// One rank's share of the work of a term. The work is taken in order and cut into equal shares
/// for the workers of all ranks, so that each rank needs about as much of a vector as the others.
struct Hand {
  /// The term must outlive it.
  Hand(const Census& census, const Term& dealt, int rank, int ranks);

  /// A worker's part of the outer determinants of a sweep, or of the states of a lone remainder.
  struct Share {
    int worker;
    std::int64_t first;
    std::int64_t end;
  };
  struct Lot {
    std::vector<int> remainders;
    bool is_sweep;
    int outer;                  ///< a species
    std::vector<Share> shares;  ///< one after another, and at least one
  };

  /// Adds the lines, of each lot's outer species, that the work reads and writes.
  void add_lines(const Configurations& configurations, Lines& lines) const;

  const Term* term;
  std::vector<Lot> lots;
};

}  // namespace quintet::eigen
