// Draws fields for the HTML report: tables in 0D, curves in 1D, pseudocolour plots in 2D and slices
// in 3D.

#include "io/report/field_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "io/grid_axes.hpp"
#include "io/line_profile.hpp"
#include "io/report/figures.hpp"
#include "io/report/page.hpp"

namespace quintet::report {
namespace {

/// The most components of one field that are shown.
constexpr int max_tabulated_components = 100;
constexpr int max_pictured_components = 3;

/// The horizontal axis of a slice perpendicular to the axis `normal`.
int horizontal_axis(int normal) {
  return normal == 0 ? 1 : 0;
}

int vertical_axis(int normal) {
  return normal == 2 ? 1 : 2;
}

/// Makes the figures of one field at a time. Its methods are collective.
class FieldPlotter {
 public:
  FieldPlotter(const FieldCells& cells, FieldContext context, const Communicator& ranks)
      : cells_(cells), grid_(cells.grid()), context_(std::move(context)), ranks_(ranks) {}

  /// If a field is zero everywhere, or one category everywhere, and so not worth drawing, returns
  /// that value as text.
  [[nodiscard]] std::optional<std::string> uniform_value(const Field& field) const {
    double value = 0;
    if (!field.categories.empty()) {
      for (const double own : field.row_on_host(0)) value = std::max(value, own);
      value = ranks_.max(value);
    }
    const auto differs = [value](double other) { return other != value; };
    bool varies = false;
    for (int row = 0; row < field.rows() && !varies; ++row) {
      varies = std::ranges::any_of(field.row_on_host(row), differs);
    }
    if (ranks_.any(varies)) return std::nullopt;
    return field.categories.empty() ? "zero" : field.categories.at(static_cast<std::size_t>(value));
  }

  /// Tabulates a field on a grid with no axes, which has one cell.
  [[nodiscard]] std::string values(const Field& field) const {
    std::vector<Row> rows;
    for (const int row : evenly_spaced(field.rows(), max_tabulated_components)) {
      const double value = gather_profile(field, row, ranks_).front();
      rows.push_back({field.row_name(row), fmt::format("{:.6g}", value)});
    }
    return table(with_time(with_unit(field.name, field.unit)), {}, rows);
  }

  [[nodiscard]] std::string curves(const Field& field) const {
    const int axis = active_axes(grid_).front();
    Plot plot{.title = with_time(with_unit(field.name, field.unit)), .x_label = axis_label(axis)};
    Curve own{.x = line_centres(cells_)};
    for (const int row : evenly_spaced(field.rows(), max_curves)) {
      own.y = field.row_on_host(row);
      const Curve drawn = thinned(own);
      plot.curves.push_back({field.components.empty() ? "" : field.components[row],
                             ranks_.gather_all(drawn.x), ranks_.gather_all(drawn.y)});
    }
    return ranks_.is_root() ? figure(plot) : "";
  }

  /// Draws a field of categories, such as materials, as a coloured strip along the grid's one axis.
  [[nodiscard]] std::string strip(const Field& field) const {
    const int axis = active_axes(grid_).front();
    const std::vector<double> cells = gather_profile(field, 0, ranks_);
    if (!ranks_.is_root()) return {};
    Picture picture{.title = with_time(field.name), .categories = field.categories};
    picture.axes[0] = raster(axis);
    for (int i = 0; i < picture.axes[0].pixels; ++i) {
      picture.values.push_back(cells[grid_.locate(axis, picture.axes[0].centre(i))]);
    }
    return figure(picture);
  }

  /// Draws pseudocolour plots. In 3D it slices normal to z, and with `all_planes` also normal to y
  /// and x.
  [[nodiscard]] std::string pictures(const Field& field, const Vector3& through,
                                     bool all_planes) const {
    std::string html;
    for (const int row : evenly_spaced(field.rows(), max_pictured_components)) {
      const std::vector<double> cells = field.row_on_host(row);
      const auto is_zero = [](double value) { return value == 0; };
      if (!ranks_.any(!std::ranges::all_of(cells, is_zero))) continue;
      for (const int normal : {2, 1, 0}) {
        // In 2D the only picture is the one normal to the axis that the grid omits.
        if (grid_.dimensions() == 2 ? grid_.active[normal] : normal != 2 && !all_planes) continue;
        Picture picture = slice(field, cells, normal, through);
        picture.title = with_time(slice_title(field, row, normal, through));
        if (ranks_.is_root()) html += figure(picture);
      }
    }
    return html;
  }

  /// Draws the three slices through the one of the context's points that is farthest from `peak`.
  [[nodiscard]] std::string slices_through_farthest_point(const Field& field,
                                                          const Vector3& peak) const {
    if (grid_.dimensions() != 3 || context_.points.empty()) return {};
    const Vector3 point = std::ranges::max(context_.points, {}, [&](const Vector3& at) {
      return std::hypot(at[0] - peak[0], at[1] - peak[1], at[2] - peak[2]);
    });
    const Vector3 through = nearest_centre(point);
    if (through == peak) return {};
    const std::vector<double> cells = field.row_on_host(0);
    std::string html;
    for (const int normal : {2, 1, 0}) {
      Picture picture = slice(field, cells, normal, through);
      picture.title = with_time(fmt::format("{}, through ({:g}, {:g}, {:g})",
                                            slice_title(field, 0, normal, through), point[0],
                                            point[1], point[2]));
      picture.mark = std::array{point[horizontal_axis(normal)], point[vertical_axis(normal)]};
      if (ranks_.is_root()) html += figure(picture);
    }
    return html;
  }

  /// The centre of the cell whose value has the largest magnitude. Ties go to the least z, then y,
  /// then x.
  [[nodiscard]] Vector3 peak(std::span<const double> cells) const {
    double largest = 0;
    for (const double value : cells) largest = std::max(largest, std::abs(value));
    largest = ranks_.max(largest);
    Vector3 mine{unbounded, unbounded, unbounded};
    for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
      if (std::abs(cells[i]) < largest) continue;
      const Vector3 at = cells_.centre(i);
      if (std::tie(at[2], at[1], at[0]) < std::tie(mine[2], mine[1], mine[0])) mine = at;
    }
    return least_of_ranks(mine);
  }

  [[nodiscard]] Vector3 nearest_centre(const Vector3& point) const {
    const std::optional<std::int64_t> cell = cells_.find(point);
    return least_of_ranks(cell ? cells_.centre(*cell) : Vector3{unbounded, unbounded, unbounded});
  }

 private:
  /// The least of the ranks' points, ordered by z, then y, then x.
  [[nodiscard]] Vector3 least_of_ranks(Vector3 mine) const {
    Vector3 least{};
    for (const int axis : {2, 1, 0}) {
      least[axis] = ranks_.min(mine[axis]);
      if (mine[axis] != least[axis]) mine.fill(unbounded);
    }
    return least;
  }

  [[nodiscard]] std::string with_time(const std::string& title) const {
    return context_.time.empty() ? title : title + ", t = " + context_.time;
  }

  [[nodiscard]] std::string slice_title(const Field& field, int row, int normal,
                                        const Vector3& through) const {
    std::string name = with_unit(field.row_name(row), field.unit);
    if (!grid_.active[normal]) return name;
    return fmt::format("{} at {} = {:.4g}{}{}", name, axis_name(normal), through[normal],
                       context_.length_unit.empty() ? "" : " ", context_.length_unit);
  }

  [[nodiscard]] std::string axis_label(int axis) const {
    return with_unit(grid_.axis_name(axis), context_.length_unit);
  }

  [[nodiscard]] Picture::Axis raster(int axis) const {
    return {axis_label(axis), grid_.edges[axis].front(), grid_.edges[axis].back(),
            std::min(cells_.resolution(axis).value_or(max_pixels), max_pixels)};
  }

  /// Samples a slice on a raster. Each rank fills the pixels whose centres lie in its cells, so the
  /// cost grows with the raster and not with the mesh.
  [[nodiscard]] Picture slice(const Field& field, std::span<const double> cells, int normal,
                              Vector3 point) const {
    const int across = horizontal_axis(normal);
    const int up = vertical_axis(normal);
    Picture picture{.axes = {raster(across), raster(up)}};
    picture.categories = field.categories;
    for (const double value : cells) picture.least = std::min(picture.least, value);
    picture.least = ranks_.min(picture.least);
    std::vector<double> counts;
    for (int j = 0; j < picture.axes[1].pixels; ++j) {
      point[up] = picture.axes[1].centre(j);
      for (int i = 0; i < picture.axes[0].pixels; ++i) {
        point[across] = picture.axes[0].centre(i);
        const auto value = cells_.value_at(cells, point, !field.categories.empty());
        picture.values.push_back(value.value_or(0));
        counts.push_back(value ? 1 : 0);
      }
    }
    ranks_.sum(picture.values);
    ranks_.sum(counts);
    // A pixel outside the mesh becomes NaN, which is left blank.
    std::ranges::transform(picture.values, counts, picture.values.begin(), std::divides{});
    return picture;
  }

  FieldCells cells_;
  const StructuredGrid& grid_;
  FieldContext context_;
  Communicator ranks_;
};

}  // namespace

std::string field_figures(std::span<const Field> fields, const FieldCells& cells,
                          const FieldContext& context, const Communicator& ranks) {
  if (fields.empty()) return {};
  const FieldPlotter plotter(cells, context, ranks);
  const StructuredGrid& grid = cells.grid();
  const Vector3 peak = context.focus ? plotter.nearest_centre(*context.focus)
                                     : plotter.peak(fields.front().row_on_host(0));
  std::string html;
  std::string blanks;
  for (const Field& field : fields) {
    const bool is_first = &field == fields.data();
    if (const auto value = plotter.uniform_value(field)) {
      blanks +=
          fmt::format("{}{} is {} everywhere", blanks.empty() ? "" : "; ", field.name, *value);
    } else if (grid.dimensions() == 0) {
      html += plotter.values(field);
    } else if (grid.dimensions() == 1) {
      html += field.categories.empty() ? plotter.curves(field) : plotter.strip(field);
    } else {
      html += plotter.pictures(field, peak, is_first);
      if (is_first) html += plotter.slices_through_farthest_point(field, peak);
    }
  }
  return blanks.empty() ? html : html + remark("Not shown: " + blanks + ".");
}

}  // namespace quintet::report
