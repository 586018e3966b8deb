#include "io/profile.hpp"

#include <fmt/format.h>

#include <iterator>

#include "io/escape.hpp"
#include "io/grid_axes.hpp"

namespace quintet {

std::vector<double> gather_profile(const Field& field, int row, const Communicator& ranks) {
  return ranks.gather_all(field.row_on_host(row));
}

std::vector<double> cell_centres(const StructuredGrid& grid, int axis) {
  std::vector<double> centres(grid.cells(axis));
  for (int i = 0; i < grid.cells(axis); ++i) centres[i] = grid.centre(axis, i);
  return centres;
}

std::string profile_csv(const StructuredGrid& grid, std::span<const Field> fields,
                        const Communicator& ranks) {
  const int axis = active_axes(grid).front();
  std::string text = axis_name(axis);
  std::vector<std::vector<double>> columns;
  for (const Field& field : fields) {
    for (int row = 0; row < field.rows(); ++row) {
      text += "," + escape_csv(field.row_name(row));
      std::vector<double> column = gather_profile(field, row, ranks);
      if (ranks.is_root()) columns.push_back(std::move(column));
    }
  }
  if (!ranks.is_root()) return {};
  for (int i = 0; i < grid.cells(axis); ++i) {
    fmt::format_to(std::back_inserter(text), "\n{}", grid.centre(axis, i));
    for (const auto& column : columns) fmt::format_to(std::back_inserter(text), ",{}", column[i]);
  }
  return text + "\n";
}

}  // namespace quintet
