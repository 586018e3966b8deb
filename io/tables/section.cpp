#include "io/tables/section.hpp"

#include <fmt/format.h>

#include <map>

#include "io/deck/deck.hpp"
#include "io/tables/columns.hpp"
#include "io/tables/hdf5_table.hpp"

namespace quintet::tables {
namespace {

using deck::Value;

/// The numbers of one argument or of the values, as multiples of `unit`.
struct InlineColumn {
  std::vector<double> numbers;
  std::string unit;  ///< as in Definition::units
};

/// The first number that has a unit, and is not zero, serves as the unit of them all.
InlineColumn read_inline_column(const std::vector<const Value*>& items, const Compile& compile) {
  InlineColumn column;
  std::vector<Dimension> kinds;
  Quantity unit;
  for (const Value* item : items) {
    const CompiledExpression compiled = compile(item->text(), item->where());
    if (!compiled.expression.is_constant()) item->fail("must be a constant");
    const double number = column.numbers.emplace_back(compiled.expression());
    kinds.push_back(compiled.dimension);
    if (!column.unit.empty() || compiled.dimension == dimensions::none || !std::isnormal(number))
      continue;
    column.unit = item->text();
    unit = {number, compiled.dimension};
  }
  // A negative unit would turn the signs, and with them the logarithms.
  if (unit.value < 0) column.unit = fmt::format("-({})", column.unit);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (column.numbers[i] != 0 && kinds[i] != unit.dimension && !column.unit.empty()) {
      items[i]->fail(
          fmt::format("needs a unit of {}, as others in its list have", unit.dimension.text()));
    }
    column.numbers[i] /= std::abs(unit.value);
  }
  return column;
}

/// Lists the scalars of nested lists whose lengths must be `shape`.
void flatten(const Value& list, std::span<const std::size_t> shape,
             std::vector<const Value*>& items) {
  if (shape.empty()) {
    if (list.is_list()) list.fail("is a list, where a number belongs");
    items.push_back(&list);
    return;
  }
  if (!list.is_list() || list.size() != shape.front()) {
    list.fail(fmt::format("must be a list of {} {}, one for each point of its argument",
                          shape.front(), shape.size() > 1 ? "lists" : "numbers"));
  }
  for (const Value& item : list.items()) flatten(item, shape.subspan(1), items);
}

TableGrid read_inline(const Value& entry, bool is_logarithmic, const Compile& compile,
                      std::vector<std::string>& units) {
  const auto read = [&](const Value& list, std::span<const std::size_t> shape, const auto& check) {
    std::vector<const Value*> items;
    flatten(list, shape, items);
    InlineColumn column = read_inline_column(items, compile);
    check(column.numbers, is_logarithmic,
          [&](std::size_t item, const std::string& complaint) { items[item]->fail(complaint); });
    units.push_back(column.unit);
    return std::move(column.numbers);
  };
  const Value& arguments = entry["arguments"];
  const auto lists =
      arguments.at(0).is_list() ? std::span(arguments.items()) : std::span(&arguments, 1);
  if (lists.size() > max_arguments) arguments.fail("a table has at most three arguments");
  TableGrid grid;
  std::vector<std::size_t> shape;
  for (const Value& list : lists) {
    if (list.size() < 2) list.fail("must be a list of at least two points");
    shape.push_back(list.size());
    grid.axes.push_back(read(list, std::span(shape).last(1), check_points));
  }
  grid.values = read(entry["values"], shape, check_numbers);
  return grid;
}

SharedTable make_table(TableGrid grid, bool is_logarithmic) {
  return std::make_shared<TabulatedFunction>(std::move(grid.axes), std::move(grid.values),
                                             is_logarithmic);
}

/// A deck is checked several times in a coupled or restarted run, which should not multiply the
/// memory of its tables.
SharedTable read_file_once(const Value& entry, bool is_logarithmic) {
  using Key = std::pair<std::string, std::filesystem::file_time_type>;
  static std::map<Key, std::weak_ptr<const TabulatedFunction>> in_memory;
  const std::filesystem::path file = entry["file"].file();
  auto& known = in_memory[{deck::to_yaml(entry), std::filesystem::last_write_time(file)}];
  if (SharedTable table = known.lock()) return table;
  SharedTable table = make_table(
      entry.has("dataset") ? read_hdf5_table(entry, is_logarithmic)
                           : grid_of_columns(read_csv(file), entry.find("columns"), is_logarithmic),
      is_logarithmic);
  known = table;
  return table;
}

/// A table is inline, in a text file or in an HDF5 file, and has only the keys of that form.
void check_form(const Value& entry) {
  const auto require = [&](const char* key, const char* partner) {
    if (entry.has(key) && !entry.has(partner))
      entry[key].fail(fmt::format("needs `{}` beside it; add that", partner));
  };
  const auto exclude = [&](const char* key, const char* other) {
    if (entry.has(key) && entry.has(other))
      entry[key].fail(fmt::format("cannot go with `{}`; remove one of them", other));
  };
  exclude("arguments", "file");
  exclude("values", "file");
  exclude("columns", "dataset");
  require("arguments", "values");
  require("values", "arguments");
  require("dataset", "axes");
  require("axes", "dataset");
  require("dataset", "file");
  require("columns", "file");
  if (!entry.has("file") && !entry.has("values"))
    entry.fail("needs a `file`, or `arguments` and `values`");
}

void read_units(const Value& list, const Compile& compile, std::vector<std::string>& units) {
  if (list.size() != units.size()) {
    list.fail(fmt::format("needs {} items: a unit for each argument, and one for the value",
                          units.size()));
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    const Value& item = list.at(i);
    if (!units[i].empty()) item.fail("these numbers have units of their own; write them once");
    if (item.text() == "1") continue;
    const bool has_factor = item.text().find_first_of("0123456789.") == 0;
    units[i] = has_factor ? item.text() : "1 " + item.text();
    const Expression unit = compile(units[i], item.where()).expression;
    if (!unit.is_constant() || !std::isnormal(unit()) || unit() < 0)
      item.fail("must be a unit, such as um or 1e19 /cm3, or 1 for bare numbers");
  }
}

}  // namespace

schema::Key section_key() {
  using schema::either, schema::list, schema::optional, schema::text;
  const auto number_or = [](const schema::Schema& item) { return either({text(), list(item)}); };
  const schema::Schema table = schema::map({
      optional("arguments", list(number_or(text())).not_empty(),
               "The points of the argument, rising or falling; or a list of two or three such "
               "lists."),
      optional("values", list(number_or(number_or(text()))).not_empty(),
               "The value at each point. With several arguments these are nested lists, of which "
               "the outermost follows the first argument."),
      optional("file", schema::file(),
               "A CSV file with the arguments first and the value last, or with `dataset` an HDF5 "
               "file."),
      optional("columns", list(text()).size(2, max_arguments + 1),
               "The columns of a CSV file to use, by their headers or their numbers from 1: the "
               "arguments, and then the value."),
      optional("dataset", text(), "The path of the values within an HDF5 file."),
      optional("axes", schema::one_or_list(text()).size(1, max_arguments),
               "For each index of `dataset`, the path of a dataset of its positions."),
      optional("units", list(text()).size(2, max_arguments + 1),
               "The unit of each argument and then of the value, such as [um, 1e19 /cm3]. 1 leaves "
               "numbers bare, as they are by default."),
      schema::defaulted("interpolation", schema::choice({"linear", "log"}), "linear",
                        "How the points are joined: by lines that are straight on plain paper, or "
                        "on log-log paper. Beyond the points the end values hold."),
  });
  return schema::changeable(optional(
      "tables", schema::named(table),
      "Functions of one to three arguments that are given by their values. Any "
      "expression may call them by name. A change counts as one of the keys that call the table."));
}

Definition read_table(const Value& entry, const Compile& compile) {
  check_form(entry);
  const bool is_logarithmic = entry["interpolation"].text() == "log";
  Definition result{.where = entry.where()};
  result.table =
      entry.has("file")
          ? read_file_once(entry, is_logarithmic)
          : make_table(read_inline(entry, is_logarithmic, compile, result.units), is_logarithmic);
  result.units.resize(result.table->arguments() + 1);
  if (const Value* units = entry.find("units")) read_units(*units, compile, result.units);
  return result;
}

}  // namespace quintet::tables
