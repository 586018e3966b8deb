#pragma once

#include "physics/eigen/apply/term.hpp"

namespace quintet::eigen {

/// Which kernel each remainder of a term is given to, and what that costs for one vector, in about
/// nanoseconds. It needs only the census.
struct Strategy {
  Strategy(const Census& census, const Term& term);

  /// The remainders of one sector of the outer species, to be taken in a sweep.
  struct Family {
    std::vector<int> remainders;
    double cost = 0;
  };

  int outer = proton;  ///< the species that lies across the lanes of sweeps
  std::vector<Family> families;
  std::vector<std::pair<int, double>> loners;  ///< the other remainders, with their costs
  double cost = 0;
  double scratch_bytes = 0;  ///< of each worker
  double least_entries = 0;  ///< of a vector, that a share may read however small it is
};

/// Of a remainder that is taken alone: the neutrons, whose index runs fastest in a vector, unless
/// they would make very short runs.
[[nodiscard]] int inner_species(const Term::Remainder& remainder);

}  // namespace quintet::eigen
