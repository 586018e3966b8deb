#include "io/line_profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <string>

#include "core/on_root.hpp"
#include "io/escape.hpp"
#include "io/files.hpp"
#include "io/grid_axes.hpp"

namespace quintet {
namespace {

std::vector<std::string> profile_header(const FieldCells& cells, std::span<const Field> fields) {
  std::vector<std::string> names{cells.grid().axis_name(active_axes(cells.grid()).front())};
  for (const Field& field : fields) {
    for (int row = 0; row < field.rows(); ++row) names.push_back(escape_csv(field.row_name(row)));
  }
  return names;
}

/// Returns the numbers of the lines of this rank's cells from `begin` to `end`, line after line.
std::vector<double> profile_lines(const FieldCells& cells, std::span<const Field> fields,
                                  std::int64_t columns, std::int64_t begin, std::int64_t end) {
  if (begin == end) return {};
  const int axis = active_axes(cells.grid()).front();
  std::vector<double> lines((end - begin) * columns);
  for (std::int64_t i = begin; i < end; ++i) lines[(i - begin) * columns] = cells.centre(i)[axis];
  std::int64_t column = 1;
  for (const Field& field : fields) {
    for (int row = 0; row < field.rows(); ++row, ++column) {
      const std::vector<double> values =
          to_host(Kokkos::subview(field.values, row, Kokkos::make_pair(begin, end)));
      for (std::int64_t i = 0; i < end - begin; ++i) lines[i * columns + column] = values[i];
    }
  }
  return lines;
}

std::string profile_text(const std::vector<double>& lines, std::int64_t columns) {
  std::string text;
  for (std::int64_t i = 0; i < std::ssize(lines); ++i)
    fmt::format_to(std::back_inserter(text), "{}{}", lines[i], (i + 1) % columns == 0 ? '\n' : ',');
  return text;
}

}  // namespace

std::vector<double> gather_profile(const Field& field, int row, const Communicator& ranks) {
  return ranks.gather_all(field.row_on_host(row));
}

std::vector<double> line_centres(const FieldCells& cells) {
  const int axis = active_axes(cells.grid()).front();
  std::vector<double> centres(cells.size());
  for (std::int64_t i = 0; i < cells.size(); ++i) centres[i] = cells.centre(i)[axis];
  return centres;
}

void write_profile_csv(const std::filesystem::path& file, const FieldCells& cells,
                       std::span<const Field> fields, const Communicator& ranks) {
  constexpr std::int64_t values_at_a_time = 100'000;
  const std::vector<std::string> header = profile_header(cells, fields);
  const std::int64_t columns = std::ssize(header);
  const std::int64_t stride = 1 + values_at_a_time / columns;
  const std::vector<double> sizes =
      ranks.gather_all(std::vector{static_cast<double>(cells.size())});
  const auto cells_before = [&](int rank) {
    return static_cast<std::int64_t>(std::reduce(sizes.begin(), sizes.begin() + rank));
  };
  const std::int64_t offset = cells_before(ranks.rank());
  const std::int64_t total = cells_before(ranks.size());
  const auto own = [&](std::int64_t cell) {
    return std::clamp<std::int64_t>(cell - offset, 0, cells.size());
  };
  on_root(ranks, [&] {
    write_part(file, fmt::format("{}\n", fmt::join(header, ",")), /*is_first=*/true);
  });
  for (std::int64_t first = 0; first < total; first += stride) {
    const std::vector<double> lines =
        ranks.gather_all(profile_lines(cells, fields, columns, own(first), own(first + stride)));
    on_root(ranks, [&] { write_part(file, profile_text(lines, columns), /*is_first=*/false); });
  }
  on_root(ranks, [&] { rename_into_place(file); });
}

}  // namespace quintet
