#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace quintet::tables {

/// The rectangle of numbers in a text file.
struct Sheet {
  std::string file;
  std::vector<std::vector<std::string>> headers;  ///< the rows above the numbers that have none
  std::vector<std::vector<double>> columns;
  std::vector<int> lines;  ///< of each row of numbers
  /// Whether the first cell is empty, as in a table with one argument down its side and another
  /// along its top. It is then zero in `columns`.
  bool has_empty_corner = false;
};

/// Reads numbers that are separated by commas, semicolons, tabs or spaces, as spreadsheets and
/// programs write them. Throws InputError with the line.
[[nodiscard]] Sheet read_csv(const std::filesystem::path& file);

}  // namespace quintet::tables
