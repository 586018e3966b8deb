#include "io/report/field_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/grid_axes.hpp"
#include "io/profile.hpp"
#include "io/report/figures.hpp"
#include "io/report/page.hpp"

namespace quintet::report {
namespace {

class FieldPainter {
 public:
  FieldPainter(const StructuredGrid& grid, const IndexBox& local, std::string length_unit,
               const Communicator& ranks)
      : grid_(grid), local_(local), length_unit_(std::move(length_unit)), ranks_(ranks) {}

  [[nodiscard]] std::string values(const Field& field) const {
    std::vector<Row> rows;
    for (const int row : spread(field.rows(), 100)) {
      const double value = gather_profile(field, row, ranks_).front();
      rows.push_back({field.row_name(row), fmt::format("{:.6g}", value)});
    }
    return table(with_unit(field.name, field.unit), {}, rows);
  }

  [[nodiscard]] std::string curves(const Field& field) const {
    const int axis = active_axes(grid_).front();
    Plot plot{.title = with_unit(field.name, field.unit), .x_label = axis_label(axis)};
    for (const int row : spread(field.rows(), max_curves)) {
      plot.curves.push_back({field.components.empty() ? "" : field.components[row],
                             cell_centres(grid_, axis), gather_profile(field, row, ranks_)});
    }
    return ranks_.is_root() ? figure(plot) : "";
  }

  /// In 3D, `all_planes` adds the slices across y and x to the one across z.
  [[nodiscard]] std::string pictures(const Field& field, const Index3& through,
                                     bool all_planes) const {
    std::string html;
    for (const int row : spread(field.rows(), 3)) {
      const std::vector<double> cells = field.row_on_host(row);
      for (const int normal : {2, 1, 0}) {
        if (grid_.dimensions() == 2 ? grid_.active[normal] : normal != 2 && !all_planes) continue;
        Picture picture = slice(cells, normal, through);
        picture.title = with_unit(field.row_name(row), field.unit);
        if (grid_.active[normal]) {
          picture.title += fmt::format(" at {} = {:.4g} {}", axis_name(normal),
                                       grid_.centre(normal, through[normal]), length_unit_);
        }
        if (ranks_.is_root()) html += figure(picture);
      }
    }
    return html;
  }

  /// The first cell of the whole grid with the largest magnitude.
  [[nodiscard]] Index3 peak(std::span<const double> cells) const {
    std::int64_t mine = 0;
    double largest = 0;
    for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
      if (std::abs(cells[i]) > largest) {
        largest = std::abs(cells[i]);
        mine = i;
      }
    }
    const IndexBox all = grid_.all();
    const bool holds_peak = largest == ranks_.max(largest);
    const std::int64_t number = holds_peak ? all.number(local_.cell(mine)) : all.size() - 1;
    return all.cell(static_cast<std::int64_t>(ranks_.min(static_cast<double>(number))));
  }

 private:
  [[nodiscard]] std::string axis_label(int axis) const {
    return with_unit(axis_name(axis), length_unit_);
  }

  [[nodiscard]] Picture::Axis raster(int axis) const {
    return {axis_label(axis), grid_.edges[axis].front(), grid_.edges[axis].back(),
            is_uniform(grid_, axis) ? std::min(grid_.cells(axis), max_pixels) : max_pixels};
  }

  /// Each rank fills the pixels whose centres are in its cells, so the cost is that of the raster.
  [[nodiscard]] Picture slice(std::span<const double> cells, int normal, Index3 cell) const {
    const int across = normal == 0 ? 1 : 0;
    const int up = normal == 2 ? 1 : 2;
    Picture picture{.axes = {raster(across), raster(up)}};
    for (int j = 0; j < picture.axes[1].pixels; ++j) {
      cell[up] = grid_.locate(up, picture.axes[1].centre(j));
      for (int i = 0; i < picture.axes[0].pixels; ++i) {
        cell[across] = grid_.locate(across, picture.axes[0].centre(i));
        picture.values.push_back(local_.contains(cell) ? cells[local_.number(cell)] : 0);
      }
    }
    ranks_.sum(picture.values);
    return picture;
  }

  const StructuredGrid& grid_;
  IndexBox local_;
  std::string length_unit_;
  Communicator ranks_;
};

}  // namespace

std::string field_figures(std::span<const Field> fields, const StructuredGrid& grid,
                          const IndexBox& local, const std::string& length_unit,
                          const Communicator& ranks) {
  const FieldPainter painter(grid, local, length_unit, ranks);
  if (fields.empty()) return {};
  const Index3 peak = painter.peak(fields.front().row_on_host(0));
  std::string html;
  for (const Field& field : fields) {
    if (grid.dimensions() == 0) {
      html += painter.values(field);
    } else if (grid.dimensions() == 1) {
      html += painter.curves(field);
    } else {
      html += painter.pictures(field, peak, &field == fields.data());
    }
  }
  return html;
}

}  // namespace quintet::report
