#pragma once

#include <algorithm>
#include <vector>

#include "core/linear/halo.hpp"

namespace quintet {

/// Where the entries of a distributed symmetric matrix are, by compressed rows. The matrix is the
/// sum of the ranks' parts, as elements assemble it: a part has rows for its ghosts too.
struct SparsePattern {
  int owned = 0;
  std::vector<Ghost> ghosts;  ///< sorted; their rows and columns follow the own ones
  std::vector<int> offsets{0};
  std::vector<int> columns;  ///< every row has its diagonal first

  [[nodiscard]] int rows() const { return owned + static_cast<int>(ghosts.size()); }
  /// Sorts `ghosts` and removes the repeats.
  void sort_ghosts() {
    std::sort(ghosts.begin(), ghosts.end());
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  }
  [[nodiscard]] int row_of(const Ghost& ghost) const {
    const auto place = std::lower_bound(ghosts.begin(), ghosts.end(), ghost);
    return owned + static_cast<int>(place - ghosts.begin());
  }
  /// The position in `columns` of an entry that exists.
  [[nodiscard]] int find(int row, int column) const {
    int entry = offsets[row];
    while (columns[entry] != column) ++entry;
    return entry;
  }
};

/// Products with matrices that share one pattern, on Kokkos Kernels.
class SparseProduct {
 public:
  SparseProduct(const Communicator& communicator, const SparsePattern& pattern);

  /// y = A x for the matrix with these `values`. The ghosts of both vectors are overwritten.
  void apply(const Vector& values, const Vector& x, const Vector& y);
  [[nodiscard]] VectorHalo& halo() { return halo_; }

 private:
  VectorHalo halo_;
  Array1<int> offsets_;
  Array1<int> columns_;
};

}  // namespace quintet
