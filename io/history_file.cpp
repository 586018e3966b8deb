#include "io/history_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

#include "io/escape.hpp"
#include "io/files.hpp"

namespace quintet {
namespace {

/// Reads one row of CSV as its cells, which stay escaped. A quoted cell may span lines.
std::vector<std::string> read_cells(std::istream& rows) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (char letter = 0; rows.get(letter) && (is_quoted || letter != '\n');) {
    if (letter == '"') is_quoted = !is_quoted;
    if (letter == ',' && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  return cells;
}

/// Returns a row with the cell `sources[i]` in column i, or NaN where the row has no such cell.
std::string rearranged(const std::string& row, const std::vector<std::size_t>& sources) {
  std::istringstream text(row);
  const std::vector<std::string> cells = read_cells(text);
  std::string result;
  for (const std::size_t source : sources)
    result += (result.empty() ? "" : ",") + (source < cells.size() ? cells[source] : "nan");
  return result;
}

/// Replaces the last `count` values by their least and their greatest, in the order of the file.
void keep_extremes(std::vector<double>& values, std::int64_t count) {
  const auto [least, most] = std::minmax_element(values.end() - count, values.end());
  const std::array kept{*std::min(least, most), *std::max(least, most)};
  values.resize(values.size() - count);
  values.insert(values.end(), kept.begin(), kept.end());
}

}  // namespace

HistoryFile::HistoryFile(std::filesystem::path path, std::span<const std::string> columns)
    : path_(std::move(path)), width_(columns.size() + 1) {
  for (const std::string& column : columns) header_ += "," + escape_csv(column);
}

std::int64_t HistoryFile::start(const std::filesystem::path& earlier, std::int64_t last_step) {
  std::ifstream rows(earlier);
  std::istringstream own_header(header_);
  std::vector<std::string> columns = read_cells(own_header);
  const std::vector<std::string> before = read_cells(rows);
  const bool is_history = before.front() == "step";
  // A restart may add and remove tallies. The columns of those that are gone are kept, at the end.
  for (const std::string& name : before) {
    if (!is_history || std::ranges::count(columns, name) > 0) continue;
    columns.push_back(name);
    padding_ += ",nan";
  }
  std::vector<std::size_t> sources(columns.size());
  std::ranges::transform(columns, sources.begin(), [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(before, name) - before.begin());
  });
  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  std::int64_t last_kept = 0;
  // A last row with no newline was cut short when the run was killed, and is dropped.
  for (std::string row; is_history && std::getline(rows, row) && !rows.eof() &&
                        std::atoll(row.c_str()) <= last_step;) {
    text += (columns == before ? row : rearranged(row, sources)) + "\n";
    last_kept = std::atoll(row.c_str());
  }
  write_file(path_, text);
  return last_kept;
}

void HistoryFile::add(std::int64_t step, std::span<const double> values) {
  unwritten_ += fmt::format_int(step).c_str();
  for (const double value : values) fmt::format_to(std::back_inserter(unwritten_), ",{}", value);
  unwritten_ += padding_ + '\n';
}

void HistoryFile::flush() {
  if (!unwritten_.empty()) append_file(path_, unwritten_);
  unwritten_.clear();
}

std::vector<std::vector<double>> HistoryFile::read(std::int64_t stride) const {
  assert(stride >= 1);
  std::vector<std::vector<double>> columns(width_);
  std::ifstream rows(path_);
  read_cells(rows);
  std::int64_t waiting = 0;  // the rows at the end of the columns that have not been thinned
  for (std::string row; std::getline(rows, row); ++waiting) {
    if (waiting >= 2 * stride) {
      for (std::vector<double>& column : columns) keep_extremes(column, waiting);
      waiting = 0;
    }
    std::istringstream cells(row);
    for (std::vector<double>& column : columns) {
      std::string cell;
      std::getline(cells, cell, ',');
      column.push_back(std::strtod(cell.c_str(), nullptr));
    }
  }
  return columns;
}

}  // namespace quintet
