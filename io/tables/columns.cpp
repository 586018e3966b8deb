#include "io/tables/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/suggest.hpp"

namespace quintet::tables {
namespace {

using Columns = std::vector<std::vector<double>>;

/// The index of the column that `name` gives by its header or by its number from 1.
std::size_t find_column(const Sheet& sheet, const deck::Value& name) {
  std::vector<std::string> known;
  for (const std::vector<std::string>& header : sheet.headers) {
    if (header.size() != sheet.columns.size()) continue;
    const auto found = std::ranges::find(header, name.text());
    if (std::ranges::count(header, name.text()) > 1)
      name.fail("is the header of several columns; give the number of one, counted from 1");
    if (found != header.end()) return found - header.begin();
    known.insert(known.end(), header.begin(), header.end());
  }
  for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
    if (known.emplace_back(std::to_string(i + 1)) == name.text()) return i;
  }
  name.fail(fmt::format("{} has no column '{}'{}", sheet.file, name.text(),
                        suggestion(name.text(), known)));
}

RefuseItem refusal_of_row(const Sheet& sheet, std::size_t skipped_rows = 0) {
  return [&sheet, skipped_rows](std::size_t row, const std::string& complaint) {
    throw InputError({sheet.file, sheet.lines.at(row + skipped_rows)}, complaint);
  };
}

void require_numbers(const Sheet::Column& column) {
  if (column.fault) throw InputError(*column.fault);
}

/// The first argument runs down the first column, and the second along the first row.
TableGrid grid_of_cross_table(const Sheet& sheet, bool is_logarithmic) {
  for (const Sheet::Column& column : sheet.columns) require_numbers(column);
  const std::vector<double>& side = sheet.columns[0].numbers;
  TableGrid grid{{{side.begin() + 1, side.end()}, {}}};
  for (std::size_t i = 1; i < sheet.columns.size(); ++i) {
    grid.axes[1].push_back(sheet.columns[i].numbers[0]);
    check_numbers(std::span(sheet.columns[i].numbers).subspan(1), is_logarithmic,
                  refusal_of_row(sheet, 1));
  }
  check_points(grid.axes[0], is_logarithmic, refusal_of_row(sheet, 1));
  check_points(grid.axes[1], is_logarithmic, [&](std::size_t, const std::string& complaint) {
    refusal_of_row(sheet)(0, complaint);
  });
  for (std::size_t row = 1; row < sheet.lines.size(); ++row) {
    for (std::size_t i = 1; i < sheet.columns.size(); ++i)
      grid.values.push_back(sheet.columns[i].numbers[row]);
  }
  return grid;
}

/// Sorts rows of several arguments into the grid of all their distinct values.
TableGrid grid_of_rows(const Sheet& sheet, const Columns& columns) {
  const std::span arguments = std::span(columns).first(columns.size() - 1);
  using Point = std::array<double, max_arguments>;
  const auto point_of = [&](std::size_t row) {
    Point point{};
    for (std::size_t i = 0; i < arguments.size(); ++i) point.at(i) = arguments[i][row];
    return point;
  };
  const auto text_of = [&](const Point& point) {
    return fmt::format("({})", fmt::join(std::span(point).first(arguments.size()), ", "));
  };
  TableGrid grid{{arguments.begin(), arguments.end()}};
  for (std::vector<double>& points : grid.axes) {
    std::ranges::sort(points);
    points.erase(std::ranges::unique(points).begin(), points.end());
    points.shrink_to_fit();
  }
  std::vector<std::size_t> rows(sheet.lines.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, point_of);
  for (std::size_t i = 0;; ++i) {
    if (i > 0 && i < rows.size() && point_of(rows[i]) == point_of(rows[i - 1])) {
      refusal_of_row(sheet)(rows[i],
                            fmt::format("the arguments {} are also in line {}; remove one",
                                        text_of(point_of(rows[i])), sheet.lines[rows[i - 1]]));
    }
    Point expected{};
    std::size_t rest = i;
    for (std::size_t axis = arguments.size(); axis-- > 0;) {
      expected.at(axis) = grid.axes[axis][rest % grid.axes[axis].size()];
      rest /= grid.axes[axis].size();
    }
    if (rest > 0) return grid;
    if (i == rows.size() || point_of(rows[i]) != expected) {
      refusal_of_row(sheet)(
          rows[std::min(i, rows.size() - 1)],
          fmt::format("no row has the arguments {}, but the first {} columns must fill a grid; add "
                      "it or, if they are not all arguments, choose among them with `columns`",
                      text_of(expected), arguments.size()));
    }
    grid.values.push_back(columns.back()[rows[i]]);
  }
}

}  // namespace

TableGrid grid_of_columns(Sheet sheet, const deck::Value* chosen, bool is_logarithmic) {
  if (sheet.has_empty_corner) {
    if (chosen == nullptr) return grid_of_cross_table(sheet, is_logarithmic);
    refusal_of_row(sheet)(0, "cell 1 is empty; fill it, or remove the row");
  }
  Columns columns;
  if (chosen == nullptr) {
    for (Sheet::Column& column : sheet.columns) {
      if (column.empty_cells == sheet.lines.size()) continue;
      require_numbers(column);
      columns.push_back(std::move(column.numbers));
    }
  } else {
    for (const deck::Value& name : chosen->items()) {
      const Sheet::Column& column = sheet.columns[find_column(sheet, name)];
      require_numbers(column);
      columns.push_back(column.numbers);
    }
  }
  if (columns.size() < 2 || columns.size() > max_arguments + 1) {
    refusal_of_row(sheet)(
        0,
        fmt::format("there are {} column(s), but a table has one to three arguments and a value{}",
                    columns.size(), columns.size() < 2 ? "" : "; choose them with `columns`"));
  }
  for (const std::vector<double>& column : columns)
    check_numbers(column, is_logarithmic, refusal_of_row(sheet));
  if (columns.size() > 2) return grid_of_rows(sheet, columns);
  check_points(columns[0], is_logarithmic, refusal_of_row(sheet));
  TableGrid grid{.values = std::move(columns[1])};
  grid.axes.push_back(std::move(columns[0]));
  return grid;
}

}  // namespace quintet::tables
