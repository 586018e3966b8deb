#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace quintet::eigen {

/// The lower triangle of a real symmetric matrix, as read from a Matrix Market file.
struct MatrixFile {
  /// Its indices count from 0.
  struct Entry {
    int row;
    int column;
    double value;
  };

  int dimension = 0;
  std::vector<Entry> entries;  ///< sorted by row and column, without repeats
  double norm = 0;             ///< the largest sum of magnitudes along a row
  double median_row_sum = 0;   ///< the median of those sums, among the rows that have entries
  double entries_read = 0;     ///< before repeats and transposes were merged
  std::vector<std::string> warnings;
};

/// Throws InputError for a bad file, or for a `general` matrix whose values are not symmetric.
[[nodiscard]] MatrixFile read_matrix_market(const std::filesystem::path& path);

}  // namespace quintet::eigen
