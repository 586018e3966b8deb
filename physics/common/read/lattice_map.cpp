#include "physics/common/read/lattice_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "core/suggest.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Parses the rows of symbols in a lattice's `map`. If every symbol has one character, a row needs
/// no spaces between its symbols.
class MapReader {
 public:
  /// Without a key, any word is a symbol.
  explicit MapReader(const Value* key) : has_key_(key != nullptr) {
    if (!has_key_) return;
    for (const Value& entry : key->items()) symbols.push_back(entry.key());
    one_letter_ = std::ranges::all_of(symbols, [](const std::string& s) { return s.size() == 1; });
  }

  /// Each item of `layer` is a list of symbols, or a text with a row on each line.
  void add_layer(const Value& layer) {
    const int rows_before = rows_;
    for (const Value& item : layer.items()) {
      const Value& lone = only_item(item);
      if (lone.is_text()) {
        std::istringstream lines(lone.text());
        for (std::string line; std::getline(lines, line);) {
          if (!line.empty()) end_row(lone, add_cells(line, lone));
        }
        continue;
      }
      for (const Value& entry : lone.items()) {
        const Value& cell = only_item(entry);
        if (cell.is_text() && add_cells(cell.text(), cell) == 1) continue;
        cell.fail("a row written as a list has one symbol in each item; layers need three pitches");
      }
      end_row(lone, static_cast<int>(lone.size()));
    }
    const int rows = rows_ - rows_before;
    if (rows == 0) layer.fail("has no rows; draw at least one");
    if (rows_before > 0 && rows != counts[1]) {
      layer.fail(
          fmt::format("has {} rows, but the first layer has {}; make them equal", rows, counts[1]));
    }
    counts[1] = rows;
    ++counts[2];
  }

  std::vector<std::string> symbols;
  std::vector<int> cells;  ///< an index into the symbols for each cell, in the order of the map
  std::array<int, 3> counts{};  ///< the numbers of columns, rows and layers

 private:
  /// Unwraps lists of one item, which the schema puts around a row or a symbol that stands alone.
  static const Value& only_item(const Value& value) {
    return value.is_list() && value.size() == 1 ? only_item(value.at(0)) : value;
  }

  /// Appends a cell for each symbol in `text`, and returns their number.
  int add_cells(const std::string& text, const Value& where) {
    const std::size_t before = cells.size();
    std::istringstream words(text);
    for (std::string word; words >> word;) {
      const std::size_t length = one_letter_ ? 1 : word.size();
      for (std::size_t at = 0; at < word.size(); at += length) {
        const std::string symbol = word.substr(at, length);
        auto found = std::ranges::find(symbols, symbol);
        if (found == symbols.end() && !has_key_) found = symbols.insert(found, symbol);
        if (found == symbols.end()) {
          where.fail(fmt::format("'{}' is not in the lattice's `key`{}{}", symbol,
                                 one_letter_ ? "" : " (longer symbols need spaces between them)",
                                 suggestion(symbol, symbols)));
        }
        cells.push_back(static_cast<int>(found - symbols.begin()));
      }
    }
    return static_cast<int>(cells.size() - before);
  }

  void end_row(const Value& row, int columns) {
    if (columns == 0) row.fail("a row is empty; draw at least one cell");
    if (rows_++ > 0 && columns != counts[0]) {
      row.fail(fmt::format("has {} cells, but the first row has {}; make them equal", columns,
                           counts[0]));
    }
    counts[0] = columns;
  }

  bool has_key_;
  bool one_letter_ = false;
  int rows_ = 0;  ///< the rows read so far, in all layers
};

}  // namespace

schema::Schema lattice_schema() {
  using schema::one_or_list, schema::optional, schema::required, schema::text;
  using schema::Schema, schema::list, schema::map, schema::named, schema::number;
  const Schema length = number(dimensions::length);
  return map(
      {required("pitch", list(length.above(0)).size(1, 3),
                "The size of a lattice cell: [x], [x, y] or [x, y, z]."),
       optional("corner", list(length).size(1, 3),
                "The position of the lattice's lowest corner. By default the lattice is centred on "
                "the origin."),
       required("key", named(text()).not_empty(),
                "The part or material that each symbol of `map` stands for, such as {F: fuel_pin, "
                "W: water}."),
       required(
           "map", one_or_list(one_or_list(one_or_list(text()))),
           "The layout of the cells, as rows of symbols seen from above, with the highest y first. "
           "With three pitches it is a list of such layers, with the highest z first.")});
}

LatticeMap lattice_map(const Value& lattice) {
  const std::vector<double> pitch = lattice["pitch"].numbers();
  const Value& map = lattice["map"];
  MapReader reader(lattice.find("key"));
  if (pitch.size() < 3 || map.size() == 0) {
    reader.add_layer(map);
  } else {
    for (const Value& layer : map.items()) reader.add_layer(layer);
  }
  if (pitch.size() == 1 && reader.counts[1] > 1) {
    lattice["pitch"].fail("has one number, but the map has several rows; write [along x, along y]");
  }
  const Value* corner = lattice.find("corner");
  if (corner != nullptr && corner->size() != pitch.size()) {
    corner->fail(fmt::format("needs {} coordinate(s), as `pitch` has", pitch.size()));
  }
  LatticeMap result{{.cells = reader.counts}, std::move(reader.cells), std::move(reader.symbols)};
  for (std::size_t axis = 0; axis < pitch.size(); ++axis) {
    result.lattice.pitch[axis] = pitch[axis];
    result.lattice.corner[axis] = corner != nullptr
                                      ? corner->at(axis).number()
                                      : -0.5 * pitch[axis] * result.lattice.cells[axis];
  }
  return result;
}

}  // namespace quintet::read
