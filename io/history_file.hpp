#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace quintet {

/// history.csv: a header, and a row for each step that starts with the step's number. Rows gather
/// in memory until flush(), because a step can be much quicker than a write.
class HistoryFile {
 public:
  HistoryFile(std::filesystem::path path, std::span<const std::string> columns);

  /// Makes the file, keeping the rows of `earlier` up to `last_step` if it has the same columns.
  /// Returns the step of the last row kept, or 0.
  [[nodiscard]] std::int64_t start(const std::filesystem::path& earlier,
                                   std::int64_t last_step) const;
  void add(std::int64_t step, std::span<const double> values);
  void flush();

  /// The columns, `step` first, in every `stride`th row of the file and in its last.
  [[nodiscard]] std::vector<std::vector<double>> read(std::int64_t stride) const;

 private:
  std::filesystem::path path_;
  std::string header_ = "step";
  std::size_t width_;
  std::string unwritten_;
};

}  // namespace quintet
