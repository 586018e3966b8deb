#include "physics/eigen/files/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <sstream>
#include <unordered_map>

#include "core/suggest.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

using Entry = MatrixFile::Entry;

struct Banner {
  bool is_array;    ///< every entry is listed, column by column and without indices
  bool has_values;  ///< false for a pattern, whose entries are all 1
  bool is_general;  ///< both triangles are listed
};

Banner read_banner(NumberFile& file) {
  std::istringstream line(lower_case(file.raw_line()));
  std::array<std::string, 5> words;
  for (std::string& word : words) line >> word;
  const auto& [mark, object, layout, field, symmetry] = words;
  if (mark != "%%matrixmarket" || object != "matrix" ||
      (layout != "coordinate" && layout != "array")) {
    file.fail("the first line should be like '%%MatrixMarket matrix coordinate real symmetric'");
  }
  if (field != "real" && field != "double" && field != "integer" && field != "unsigned-integer" &&
      field != "pattern") {
    file.fail("the matrix must be real, integer or pattern");
  }
  if (symmetry != "symmetric" && symmetry != "general" && symmetry != "hermitian") {
    file.fail("the matrix must be symmetric, or general with symmetric values");
  }
  return {layout == "array", field != "pattern", symmetry == "general"};
}

std::vector<Entry> read_entries(NumberFile& file, const Banner& banner, int size) {
  std::vector<Entry> entries;
  if (banner.is_array) {
    for (int column = 0; column < size; ++column) {
      for (int row = banner.is_general ? 0 : column; row < size; ++row) {
        if (file.words_left() == 0) file.require_line("its last entry");
        const double value = file.number("an entry");
        if (value != 0) entries.push_back({row, column, value});
      }
    }
  } else {
    const int count = file.integer("the number of entries", 0, INT_MAX);
    for (int i = 0; i < count; ++i) {
      file.end_line();
      if (!file.next_line())
        file.fail(fmt::format("the file ends after {} of {} entries", i, count));
      entries.push_back({file.integer("the row", 1, size) - 1,
                         file.integer("the column", 1, size) - 1,
                         banner.has_values ? file.number("the entry") : 1});
    }
  }
  file.end_line();
  if (file.next_line()) file.fail("there are more entries than the file announces");
  return entries;
}

std::pair<int, int> lower_place(const Entry& entry) {
  return {std::max(entry.row, entry.column), std::min(entry.row, entry.column)};
}

/// An entry and its transpose that differ by more than their own rounding.
struct Asymmetry {
  int row;
  int column;
  double lower;
  double upper;
};

/// Sums repeated entries, and merges each entry with its transpose. Returns those that disagree.
std::vector<Asymmetry> fold_to_lower_triangle(MatrixFile& matrix, bool is_general,
                                              const std::string& name) {
  std::vector<Entry>& entries = matrix.entries;
  std::ranges::stable_sort(entries, {}, lower_place);
  std::vector<Asymmetry> asymmetries;
  bool has_both_triangles = false;
  auto kept = entries.begin();
  for (auto next = entries.begin(); next != entries.end();) {
    const auto [row, column] = lower_place(*next);
    double lower = 0;
    double upper = 0;
    for (; next != entries.end() && lower_place(*next) == std::pair(row, column); ++next) {
      (next->row == row ? lower : upper) += next->value;
    }
    // A symmetric file normally gives one triangle. Where both are given, they are averaged.
    const bool has_both = row != column && (is_general || (lower != 0 && upper != 0));
    has_both_triangles = has_both_triangles || has_both;
    if (has_both && std::abs(lower - upper) > 1e-12 * std::abs(lower))
      asymmetries.push_back({row, column, lower, upper});
    *kept++ = {row, column, (lower + upper) / (has_both ? 2 : 1)};
  }
  entries.erase(kept, entries.end());
  if (has_both_triangles && !is_general) {
    matrix.warnings.push_back(
        fmt::format("{} is called symmetric, but has entries on both sides of the diagonal; each "
                    "counts once with its transpose, as in a `general` file",
                    name));
  }
  return asymmetries;
}

/// Returns the sum of magnitudes along each row that has entries. It is a map so that a mistaken
/// dimension costs no memory.
std::unordered_map<int, double> row_sums(const std::vector<Entry>& entries) {
  std::unordered_map<int, double> sums;
  for (const auto& [row, column, value] : entries) {
    sums[row] += std::abs(value);
    if (row != column) sums[column] += std::abs(value);
  }
  return sums;
}

double median_of(const std::unordered_map<int, double>& sums) {
  std::vector<double> values;
  values.reserve(sums.size());
  for (const auto& [row, sum] : sums) values.push_back(sum);
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

MatrixFile read_matrix_market(const std::filesystem::path& path) {
  NumberFile file(path, "%");
  const Banner banner = read_banner(file);
  file.require_line("the size of the matrix");
  MatrixFile matrix{file.integer("the number of rows", 1, INT_MAX)};
  if (file.integer("the number of columns", 1, INT_MAX) != matrix.dimension) {
    file.fail("the matrix must be square");
  }
  matrix.entries = read_entries(file, banner, matrix.dimension);
  matrix.warnings = file.warnings();
  matrix.entries_read = static_cast<double>(matrix.entries.size());
  const std::vector<Asymmetry> asymmetries =
      fold_to_lower_triangle(matrix, banner.is_general, path.string());
  const std::unordered_map<int, double> sums = row_sums(matrix.entries);
  for (const auto& [row, sum] : sums) matrix.norm = std::max(matrix.norm, sum);
  matrix.median_row_sum = median_of(sums);
  // Rounding is judged by the smaller of an entry's two rows too, so that a large entry elsewhere,
  // such as a penalty at a boundary, hides nothing.
  for (const auto& [row, column, lower, upper] : asymmetries) {
    const double rounding =
        std::min({1e-12 * matrix.norm, 1e-9 * sums.at(row), 1e-9 * sums.at(column)});
    if (std::abs(lower - upper) <= rounding) continue;
    throw InputError({path.string()},
                     fmt::format("the matrix is not symmetric: entry ({0}, {1}) is {2}, and "
                                 "({1}, {0}) is {3}",
                                 row + 1, column + 1, lower, upper));
  }
  return matrix;
}

}  // namespace quintet::eigen
