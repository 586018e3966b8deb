#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace quintet::tables {

/// The rectangle of numbers in a text file.
struct Sheet {
  struct Column {
    std::vector<double> numbers;  ///< zero where a cell has none
    std::size_t empty_cells = 0;
    /// The first cell that is not a number. It matters only if the column is used.
    std::optional<InputError> fault;
  };

  std::string file;
  std::vector<std::vector<std::string>> headers;  ///< the rows and comments above the numbers
  std::vector<Column> columns;
  std::vector<int> lines;  ///< of each row of numbers
  /// Whether the first cell is empty, as in a table with one argument down its side and another
  /// along its top. That cell is no fault.
  bool has_empty_corner = false;
};

/// Reads numbers that are separated by commas, semicolons, tabs or spaces, as spreadsheets and
/// programs write them. Throws InputError with the line.
[[nodiscard]] Sheet read_csv(const std::filesystem::path& file);

}  // namespace quintet::tables
