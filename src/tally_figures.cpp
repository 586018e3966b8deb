// Chooses and draws the tables, curves and maps that show a tally in the report. A *place* is a
// spatial bin of the tally, as in TallyView, and its `other_axes` are those of energy and then
// time.

#include "src/tally_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "io/report/figures.hpp"
#include "io/report/page.hpp"
#include "src/tally_slices.hpp"
#include "src/tally_view.hpp"

namespace quintet {
namespace {

constexpr int max_table_rows = 40;
constexpr int max_table_columns = 8;

/// Whether the energy or time bins of one place are few enough for a row of a table.
bool fits_a_row(const TallyView& view) {
  return view.other_axes.size() < 2 && view.columns <= max_table_columns;
}

/// Whether a tally with both energy and time bins fits a small table, with times down and energies
/// across.
bool fits_by_time(const TallyView& view) {
  return view.other_axes.size() == 2 && view.other_axes[0].size() <= max_table_columns &&
         view.places * view.other_axes[1].size() <= max_table_rows;
}

/// Whether an axis reads best on a logarithmic scale: energy does, and time does if its last bin is
/// over 100 times as wide as its second.
bool is_logarithmic(const TallyAxis& axis) {
  if (axis.name != "time") return axis.name == "energy";
  const std::vector<double>& edges = axis.edges;
  return edges.size() > 3 && edges.back() - edges[edges.size() - 2] > 100 * (edges[2] - edges[1]);
}

/// Returns the centres of an axis's bins, or their indices if the axis has labels.
std::vector<double> bin_positions(const TallyAxis& axis) {
  std::vector<double> positions(axis.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = axis.edges.empty() ? static_cast<double>(i)
                                      : std::midpoint(axis.edges[i], axis.edges[i + 1]);
    if (is_logarithmic(axis) && axis.edges[i] > 0) {
      positions[i] = std::sqrt(axis.edges[i] * axis.edges[i + 1]);
    }
  }
  return positions;
}

std::string table_of(const TallyView& view) {
  const bool summed = !fits_a_row(view);
  const int columns = summed ? 1 : view.columns;
  report::Row header{view.place_axes.size() == 1 ? view.place_axes[0].name : "place"};
  for (int column = 0; column < columns; ++column) {
    header.push_back(columns == 1 ? "value" : bin_label(view.other_axes, column));
  }
  std::vector<report::Row> rows;
  for (int place = 0; place < view.places; ++place) {
    report::Row& row = rows.emplace_back(1, bin_label(view.place_axes, place));
    for (int column = 0; column < columns; ++column) {
      row.push_back(summed ? fmt::format("{:.6g}", view.total(place)) : view.cell(place, column));
    }
  }
  return report::table(view.title(summed) + (summed ? view.error_note() : ""), header, rows);
}

std::string table_by_time(const TallyView& view) {
  const auto energies = static_cast<int>(view.other_axes[0].size());
  const auto times = static_cast<int>(view.other_axes[1].size());
  const bool one_shape = view.place_axes.size() == 1 && view.place_axes[0].name == "shape";
  report::Row header{one_shape ? "time" : "place, time"};
  for (int energy = 0; energy < energies; ++energy) {
    header.push_back(bin_label(view.other_axes.first(1), energy));
  }
  std::vector<report::Row> rows;
  for (int place = 0; place < view.places; ++place) {
    const std::string where = one_shape ? "" : bin_label(view.place_axes, place) + ", ";
    for (int time = 0; time < times; ++time) {
      report::Row& row = rows.emplace_back(1, where + bin_label(view.other_axes.last(1), time));
      for (int energy = 0; energy < energies; ++energy) {
        row.push_back(view.cell(place, energy * times + time));
      }
    }
  }
  return report::table(view.title(), header, rows);
}

/// Plots curves along the last axis, for a few of the combinations of the other axes.
std::string curves_of(const TallyResult& result, const TallyView& view) {
  const TallyAxis& along = result.axes.back();
  // Monte Carlo bins may have any widths, so a curve shows each value divided by its bin's width.
  // A formula's value is a mean over its time bin already.
  const bool by_energy = along.name == "energy";
  const bool is_integral =
      by_energy || result.score == "dose" || std::ranges::count(score_names(), result.score) > 0;
  const bool is_density = is_integral && !result.sigma.empty() && !along.edges.empty();
  const char* per = by_energy ? ", per unit of lethargy" : ", per second";
  report::Plot plot{.title = view.title() + (is_density ? per : ""),
                    .x_label = report::with_unit(along.name, along.unit)};
  if (is_logarithmic(along)) plot.x_scale = report::Scale::Kind::logarithmic;
  const auto count = static_cast<int>(result.mean.size() / along.size());
  for (const int number : report::evenly_spaced(count, report::max_curves)) {
    const double* first = &result.mean[number * along.size()];
    report::Curve& curve = plot.curves.emplace_back(
        report::Curve{bin_label(std::span(result.axes).first(result.axes.size() - 1), number),
                      bin_positions(along),
                      {first, first + along.size()},
                      view.sigmas(number * along.size(), along.size())});
    for (std::size_t i = 0; is_density && i < along.size(); ++i) {
      const double high = along.edges[i + 1];
      // A bin from zero is taken to start a factor of 100 below its end.
      const double low = by_energy && along.edges[i] == 0 ? high / 100 : along.edges[i];
      const double width = by_energy ? std::log(high / low) : high - low;
      curve.y[i] /= width;
      curve.sigma[i] /= width;
    }
    curve = report::thinned(curve);
  }
  return report::figure(plot);
}

/// Plots the total of each place along the tally's only spatial axis.
std::string profile_of(const TallyView& view) {
  const TallyAxis& along = view.place_axes.front();
  report::Curve curve{.x = bin_positions(along)};
  for (int place = 0; place < view.places; ++place) curve.y.push_back(view.total(place));
  if (view.columns == 1) curve.sigma = view.sigmas(0, view.places);
  return report::figure(report::Plot{.title = view.title(/*summed=*/true),
                                     .x_label = report::with_unit(along.name, along.unit),
                                     .curves = {report::thinned(curve)}});
}

/// Returns the box of one bin of a mesh tally, with the tally's first two axes as x and y.
Box mesh_box(const TallyView& view, std::size_t place) {
  Box box;
  for (auto axis = std::ssize(view.place_axes) - 1; axis >= 0; --axis) {
    const TallyAxis& bins = view.place_axes[axis];
    box.low[axis] = bins.edges[place % bins.size()];
    box.high[axis] = bins.edges[place % bins.size() + 1];
    place /= bins.size();
  }
  return box;
}

/// Draws a colour map of the bins, summed along the third axis. Bins that score nothing stay blank,
/// which keeps the guide tubes of a pin-power map out of its colour scale.
std::optional<report::Picture> map_of(const TallyView& view, const std::function<Box(int)>& box_of,
                                      const std::array<std::string, 2>& labels) {
  report::Picture picture{.leaves_zero_blank = true};
  for (int axis = 0; axis < 2; ++axis) {
    report::Picture::Axis& range = picture.axes[axis];
    range = {labels[axis], unbounded, -unbounded, report::max_pixels};
    for (int place = 0; place < view.places; ++place) {
      const Box box = box_of(place);
      range.low = std::min(range.low, box.low[axis]);
      range.high = std::max(range.high, box.high[axis]);
    }
    if (range.low <= -unbounded || range.high >= unbounded) return std::nullopt;
  }
  const auto pixel = [&](int axis, double position) {
    const report::Picture::Axis& range = picture.axes[axis];
    return std::lround((position - range.low) / (range.high - range.low) * range.pixels);
  };
  picture.values.assign(std::size_t{report::max_pixels} * report::max_pixels, 0.0);
  bool has_layers = false;
  for (int place = 0; place < view.places; ++place) {
    const Box box = box_of(place);
    const double total = view.total(place);
    picture.least = std::min(picture.least, total);
    for (auto j = pixel(1, box.low[1]); j < pixel(1, box.high[1]); ++j) {
      for (auto i = pixel(0, box.low[0]); i < pixel(0, box.high[0]); ++i) {
        double& sum = picture.values[j * report::max_pixels + i];
        has_layers = has_layers || sum != 0;
        sum += total;
      }
    }
  }
  picture.title =
      view.title(/*summed=*/true) + (has_layers ? ", layers summed" : "") + view.error_note();
  return picture;
}

/// Draws a result that has one kind of place, and perhaps energy and time.
std::string figures_of_slice(const TallyResult& result, const std::string& length_unit) {
  const TallyView view(result);
  const auto label = [&](const std::string& axis) {
    return report::with_unit(axis, axis == "theta" || axis == "phi" ? "rad" : length_unit);
  };
  std::optional<report::Picture> map;
  if (!result.lattice_cells.empty()) {
    map = map_of(view, [&](int place) { return result.lattice_cells[place]; },
                 {label("x"), label("y")});
  } else if (view.place_axes.size() > 1) {
    map = map_of(view, [&](int place) { return mesh_box(view, place); },
                 {label(result.axes[0].name), label(result.axes[1].name)});
  }

  std::string html = map ? report::figure(*map) : "";
  if (fits_by_time(view)) {
    html += table_by_time(view);
  } else if (view.places <= max_table_rows) {
    html += table_of(view);
  }
  // A profile is drawn if the places are too many for a table, or if there are more than four and
  // they have an order, as points and the bins of a mesh do.
  if (!map && view.place_axes.size() == 1 &&
      (view.places > max_table_rows ||
       (view.places > 4 && (result.axes[0].name == "point" || !result.axes[0].edges.empty())))) {
    html += profile_of(view);
  }
  if (view.columns > max_table_columns || !(fits_a_row(view) || fits_by_time(view))) {
    html += curves_of(result, view);
  }
  return html;
}

/// One table of all values, with the last axis across if it is short.
std::string table_of_all(const TallyResult& result, int columns) {
  const TallyView view(result);
  const std::span<const TallyAxis> axes = result.axes;
  const auto down = axes.first(axes.size() - (columns > 1 ? 1 : 0));
  report::Row header{""};
  for (const TallyAxis& axis : down) header[0] += (header[0].empty() ? "" : ", ") + axis.name;
  for (int column = 0; column < columns; ++column)
    header.push_back(columns == 1 ? "value" : bin_label(axes.last(1), column));
  std::vector<report::Row> rows;
  for (int i = 0; i < std::ssize(result.mean); ++i) {
    if (i % columns == 0) rows.push_back({bin_label(down, i / columns)});
    rows.back().push_back(view.cell(i / view.columns, i % view.columns));
  }
  return report::table(view.title(), header, rows);
}

}  // namespace

std::string tally_figures(const TallyResult& result, const std::string& length_unit) {
  constexpr int max_slices = 6;
  if (result.mean.empty()) return {};
  const TallySlices slices(result);
  if (slices.is_whole()) return figures_of_slice(result, length_unit);
  const auto last = static_cast<int>(result.axes.back().size());
  const int columns = last <= max_table_columns ? last : 1;
  if (slices.count() > 1 && std::ssize(result.mean) / columns <= max_table_rows)
    return table_of_all(result, columns);
  std::string html;
  for (const int number : report::evenly_spaced(slices.count(), max_slices))
    html += figures_of_slice(slices[number], length_unit);
  return html;
}

}  // namespace quintet
