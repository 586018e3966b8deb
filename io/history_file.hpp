#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace quintet {

/// Writes history.csv: a header, and a row for each step that starts with the step's number. Rows
/// are buffered until flush(), because a step can be much quicker than a write.
class HistoryFile {
 public:
  HistoryFile(std::filesystem::path path, std::span<const std::string> columns);

  /// Creates the file. On a restart, it keeps the rows of the history `earlier` up to `last_step`,
  /// with NaN in the columns that only one of the two has. Returns the step of the last row kept,
  /// or 0.
  [[nodiscard]] std::int64_t start(const std::filesystem::path& earlier, std::int64_t last_step);
  void add(std::int64_t step, std::span<const double> values);
  void flush();

  /// Reads the columns back for a plot, `step` first. Each 2 * `stride` rows give two values of
  /// each column, its extremes there, so that no spike is lost. The last rows are kept whole.
  [[nodiscard]] std::vector<std::vector<double>> read(std::int64_t stride) const;

 private:
  std::filesystem::path path_;
  std::string header_ = "step";
  std::size_t width_;  ///< the number of columns, with `step`
  /// What ends each new row: a NaN for each column that only the earlier history has.
  std::string padding_;
  std::string unwritten_;
};

}  // namespace quintet
