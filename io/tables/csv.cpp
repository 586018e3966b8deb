#include "io/tables/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>

#include "core/error.hpp"
#include "io/deck/source_text.hpp"
#include "io/escape.hpp"

namespace quintet::tables {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view decimal_digits = "0123456789";

std::string_view without_blanks(std::string_view text, std::string_view which = blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(which), text.size()));
  return text.substr(0, text.find_last_not_of(which) + 1);
}

/// The position of the first of `letters` that is not within double quotes, or the end.
std::size_t find_unquoted(std::string_view line, std::string_view letters) {
  bool is_quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    is_quoted = is_quoted != (line[i] == '"');
    if (!is_quoted && letters.find(line[i]) != std::string_view::npos) return i;
  }
  return line.size();
}

/// The cells of a line, without their quotes, and without empty cells at the end. A `separator` of
/// blanks may be repeated.
std::vector<std::string_view> split_cells(std::string_view line, std::string_view separator) {
  std::vector<std::string_view> cells;
  while (!line.empty()) {
    if (separator == blanks) line = without_blanks(line);
    const std::size_t end = find_unquoted(line, separator);
    cells.push_back(without_blanks(line.substr(0, end), " \t\r\""));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// Whether a text begins as a spreadsheet's error does in any language, such as #N/A or #DIV/0!.
bool is_spreadsheet_error(std::string_view text) {
  const std::size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?", 1);
  const std::string_view word = text.substr(0, end);
  return word.starts_with('#') &&
         (word.ends_with('!') || word.ends_with('?') || word.starts_with("#N"));
}

/// The position of the `#` that begins a comment, or the end of the line.
std::size_t find_comment(std::string_view line) {
  const std::size_t at = find_unquoted(line, "#");
  const bool follows_text = at > 0 && blanks.find(line[at - 1]) == std::string_view::npos;
  return follows_text || is_spreadsheet_error(line.substr(at)) ? line.size() : at;
}

/// Reads a number with a decimal point or comma, and an exponent after E or Fortran's D.
std::optional<double> cell_number(std::string_view cell) {
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  constexpr std::string_view minus = "\u2212";
  if (const std::size_t at = text.find(minus); at != std::string::npos)
    text.replace(at, minus.size(), "-");
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Whether a cell that is no number was meant as one: it has a unit, a letter for a digit, or an
/// error.
bool is_spoilt_number(std::string_view cell) {
  const std::string_view rest = without_blanks(cell, "+-.");
  return is_spreadsheet_error(cell) || rest.find_first_of(decimal_digits) == 0 || rest == "O" ||
         rest == "l";
}

bool holds_a_number(const std::vector<std::string_view>& cells) {
  return std::ranges::any_of(cells, [](auto cell) { return cell_number(cell).has_value(); });
}

/// Whether a number's comma or point could also separate thousands, as in 12,500.
bool may_be_thousands(std::string_view cell) {
  cell = without_blanks(cell, "+-");
  const std::size_t mark = cell.find_first_not_of(decimal_digits);
  return mark >= 1 && mark <= 3 && cell[0] != '0' && cell.size() == mark + 4 &&
         cell.find_last_not_of(decimal_digits) == mark;
}

/// Spreadsheets that write decimal commas separate cells by semicolons or tabs, so those come
/// first.
std::string_view separator_of(std::string_view line) {
  const auto has = [&](std::string_view letter) {
    return find_unquoted(line, letter) < line.size();
  };
  if (has(";")) return ";";
  // Programs also line their columns up with runs of tabs and spaces, or put a tab after a comma.
  if (has("\t") && line.find(",\t") == std::string_view::npos)
    return has(",") || line.starts_with('\t') || !(has(" ") || line.find("\t\t") < line.size())
               ? "\t"
               : blanks;
  return has(",") ? "," : blanks;
}

class SheetReader {
 public:
  explicit SheetReader(std::string file) { sheet_.file = std::move(file); }

  void read_line(std::string_view line) {
    ++line_;
    const std::size_t comment = find_comment(line);
    // NumPy and gnuplot write a header as a comment.
    if (separator_.empty() && comment == 0 && !line.empty()) comments_.push_back(line.substr(1));
    line = line.substr(0, comment);
    if (without_blanks(line, " \t\r,;\"").empty()) return;
    if (separator_.empty() && !begins_numbers(line)) {
      header_lines_.emplace_back(line_, line);
      return;
    }
    std::vector<std::string_view> cells = split_cells(line, separator_);
    // Where blanks separate the cells, nothing tells which one is missing.
    if (cells.size() > sheet_.columns.size() ||
        (cells.size() < sheet_.columns.size() && separator_ == blanks)) {
      fail(line_, fmt::format("this row has {} cell(s), but that in line {} has {}; complete or "
                              "remove one of them",
                              cells.size(), sheet_.lines.front(), sheet_.columns.size()));
    }
    cells.resize(sheet_.columns.size());
    for (std::size_t i = 0; i < cells.size(); ++i) add_cell(cells[i], i);
    sheet_.lines.push_back(line_);
  }

  Sheet finish() {
    if (sheet_.lines.size() < 2)
      fail(0, "a table needs at least two rows of numbers, each with its arguments and its value");
    if (comma_.line > 0 && point_.line > 0) {
      fail(std::max(comma_.line, point_.line),
           fmt::format("the file has numbers with a comma, as '{}', and with a point, as '{}'; "
                       "save them with one decimal mark and no thousands separators",
                       comma_.cell, point_.cell));
    }
    // An empty first column only indents the sheet.
    if (sheet_.columns.front().empty_cells == sheet_.lines.size()) sheet_.has_empty_corner = false;
    // Each separator of cells goes with one decimal mark. The other needs proof.
    const Mark& unusual = separator_ == ";" ? point_ : comma_;
    if (unusual.line > 0 && !unusual.is_decimal) {
      fail(unusual.line, fmt::format("'{}' may have a thousands separator or a decimal mark; save "
                                     "the numbers with no thousands separators, or as 1.5E+03",
                                     unusual.cell));
    }
    return std::move(sheet_);
  }

 private:
  /// The first number with a comma, or with a point, and whether any proves it a decimal mark.
  struct Mark {
    int line = 0;
    std::string_view cell;
    bool is_decimal = false;
  };

  [[noreturn]] void fail(int line, const std::string& message) const {
    throw InputError({sheet_.file, line}, valid_utf8(message));
  }

  /// Whether this line is the first row of numbers. If so, it sets the layout of the file.
  bool begins_numbers(std::string_view line) {
    const std::string_view separator = separator_of(line);
    const std::vector<std::string_view> cells = split_cells(line, separator);
    // A title such as `Table 3` has a number among its words.
    if (!holds_a_number(cells) || (separator == blanks && !cell_number(cells.front()) &&
                                   !std::all_of(cells.begin() + 1, cells.end(), cell_number))) {
      return false;
    }
    separator_ = separator;
    sheet_.columns.resize(cells.size());
    sheet_.has_empty_corner = cells.size() > 2 && cells.front().empty();
    for (const std::string_view comment : comments_) add_header(comment);
    std::size_t named = 0;
    for (const auto& [number, header] : header_lines_) {
      const std::vector<std::string>& names = add_header(header);
      named = names.size();
      if (named > 1 && std::ranges::all_of(names, is_spoilt_number))
        fail(number,
             "this row is neither a header nor numbers; write numbers with no units, or remove it");
    }
    if (separator == "," && named > 1 && named < cells.size() && !sheet_.has_empty_corner) {
      fail(line_, fmt::format("this row has {} cells, but the header has {}; if some commas are "
                              "decimal commas, save the file with semicolons between cells",
                              cells.size(), named));
    }
    return true;
  }

  const std::vector<std::string>& add_header(std::string_view line) {
    const std::vector<std::string_view> names = split_cells(line, separator_);
    return sheet_.headers.emplace_back(names.begin(), names.end());
  }

  void add_cell(std::string_view cell, std::size_t index) {
    Sheet::Column& column = sheet_.columns[index];
    const std::optional<double> value = cell_number(cell);
    column.numbers.push_back(value.value_or(0));
    if (cell.empty()) ++column.empty_cells;
    if (!value) {
      if (column.fault || (sheet_.has_empty_corner && sheet_.lines.empty() && index == 0)) return;
      column.fault.emplace(
          Location{sheet_.file, line_},
          cell.empty()
              ? fmt::format("cell {} is empty; fill it, or remove the row", index + 1)
              : fmt::format("cell {}, '{}', is not a number; write one with no unit and no "
                            "thousands separators",
                            index + 1, valid_utf8(std::string(cell.substr(0, 40)))));
      return;
    }
    if (const std::size_t at = cell.find_first_of(",."); at != std::string_view::npos) {
      Mark& mark = cell[at] == ',' ? comma_ : point_;
      if (mark.line == 0) mark = {line_, cell};
      mark.is_decimal = mark.is_decimal || !may_be_thousands(cell);
    }
  }

  Sheet sheet_;
  int line_ = 0;
  std::string_view separator_;  ///< empty until the first row of numbers
  std::vector<std::pair<int, std::string_view>> header_lines_;  ///< each with its number
  std::vector<std::string_view> comments_;                      ///< those above the numbers
  Mark comma_;
  Mark point_;
};

}  // namespace

Sheet read_csv(const std::filesystem::path& file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw InputError({file.string()}, "cannot read this file; check its permissions");
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw InputError({file.string()}, "this is a workbook; save its sheet as CSV");
  if (bytes.starts_with("\x89HDF"))
    throw InputError({file.string()},
                     "this is an HDF5 file; give the table's `dataset` and `axes`");
  const std::string text = deck::normalise_white_space(deck::ascii_outline(std::move(bytes)));
  SheetReader reader(file.string());
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    reader.read_line(std::string_view(text).substr(start, end - start));
    start = end + 1;
  }
  return reader.finish();
}

}  // namespace quintet::tables
