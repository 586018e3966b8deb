// The schema and the reader of the deck's `lattices`, whose tiles hold universes of `cells`.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "physics/common/read/cells.hpp"
#include "physics/common/read/lattice_map.hpp"
#include "physics/common/read/sections.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Turns the symbols of a lattice into universes.
class SymbolReader {
 public:
  SymbolReader(const Value& entry, const Names& universes)
      : key_(entry.find("key")), universes_(&universes) {}

  [[nodiscard]] int universe_of(const std::string& symbol, const Value& where) const {
    const Value* meaning = key_ != nullptr ? key_->find(symbol) : nullptr;
    return meaning != nullptr ? universes_->at(*meaning) : universes_->at(symbol, where);
  }

  /// Appends the universes of all symbols in a text, or in lists of texts.
  void add_all(const Value& symbols, std::vector<int>& found) const {
    for (const Value& item : symbols.items()) add_all(item, found);
    if (!symbols.is_text()) return;
    std::istringstream words(symbols.text());
    for (std::string word; words >> word;) found.push_back(universe_of(word, symbols));
  }

 private:
  const Value* key_;
  const Names* universes_;
};

void read_rectangular(const Value& entry, const SymbolReader& symbols, csg::Lattice& result) {
  if (entry.has("center")) entry["center"].fail("belongs to a hexagonal lattice; give `corner`");
  const LatticeMap map = lattice_map(entry);
  const Lattice& drawn = map.lattice;
  result.tiling = {.first_centre = drawn.centre({}),
                   .pitch = drawn.pitch,
                   .counts = {1.0 * drawn.cells[0], 1.0 * drawn.cells[1], 1.0 * drawn.cells[2]}};
  std::vector<int> meanings;
  for (const std::string& symbol : map.symbols)
    meanings.push_back(symbols.universe_of(symbol, entry["map"]));
  for (int tile = 0; tile < drawn.size(); ++tile) {
    result.universes.push_back(
        meanings[map.cells[drawn.entry(IndexBox{{}, drawn.cells}.cell(tile))]]);
  }
}

/// The numbers of a hexagonal layer's tiles, in the order of reading: from the highest y, and along
/// a row from the lowest x.
std::vector<int> reading_order(const csg::Tiling& tiling, int rings) {
  const int width = 2 * rings - 1;
  std::vector<int> tiles;
  for (int tile = 0; tile < width * width; ++tile) {
    if (std::abs(tile % width + tile / width - (width - 1)) < rings) tiles.push_back(tile);
  }
  std::ranges::sort(tiles, {}, [&](int tile) {
    const int first = tile % width;
    const int second = tile / width;
    const bool has_x_rows = tiling.kind == csg::Tiling::Kind::hexagonal_x;
    return std::pair(has_x_rows ? -second : -(first + 2 * second), first);
  });
  return tiles;
}

void read_hexagonal(const Value& entry, const SymbolReader& symbols, csg::Lattice& result) {
  if (entry.has("corner")) entry["corner"].fail("belongs to a rectangular lattice; give `center`");
  const std::vector<double> pitch = entry["pitch"].numbers();
  if (pitch.size() > 2) entry["pitch"].fail("a hexagonal lattice has [pitch] or [pitch, along z]");
  const Value& map = entry["map"];
  std::vector<int> drawn;
  symbols.add_all(map, drawn);
  const std::size_t layers = pitch.size() == 2 ? std::max<std::size_t>(map.size(), 1) : 1;
  // A layer of n rings has 3 n (n - 1) + 1 tiles.
  const auto rings = static_cast<int>(std::lround(
      0.5 + std::sqrt(static_cast<double>(drawn.size()) / static_cast<double>(3 * layers))));
  const std::size_t each = 3 * std::size_t{1} * rings * (rings - 1) + 1;
  if (drawn.size() != each * layers) {
    map.fail(
        fmt::format("has {} symbols in {} layer(s), but a hexagonal layer has 1, 7, 19, 37, "
                    "... of them; the nearest is {}",
                    drawn.size(), layers, each));
  }
  for (std::size_t layer = 0; layers > 1 && layer < layers; ++layer) {
    std::vector<int> own;
    symbols.add_all(map.at(layer), own);
    if (own.size() != each)
      map.at(layer).fail(fmt::format("has {} symbols, but each layer needs {}", own.size(), each));
  }
  const double width = 2 * rings - 1;
  csg::Tiling& tiling =
      result.tiling = {.kind = entry["hexagonal"].text() == "x" ? csg::Tiling::Kind::hexagonal_x
                                                                : csg::Tiling::Kind::hexagonal_y,
                       .pitch = {pitch[0], pitch[0], pitch.size() == 2 ? pitch[1] : 0},
                       .counts = {width, width, static_cast<double>(layers)}};
  Vector3 middle{};
  if (const Value* centre = entry.find("center")) {
    if (centre->size() != pitch.size() + 1)
      centre->fail(fmt::format("needs {} coordinates with this `pitch`", pitch.size() + 1));
    std::ranges::copy(centre->numbers(), middle.begin());
  }
  tiling.first_centre =
      difference(middle, tiling.centre(scaled(difference(tiling.counts, {1, 1, 1}), 0.5)));
  result.universes.assign(tiling.size(), -1);
  const std::vector<int> order = reading_order(tiling, rings);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const std::size_t layer = layers - 1 - i / each;
    result.universes[layer * (tiling.size() / layers) + order[i % each]] = drawn[i];
  }
}

}  // namespace

schema::Key lattices_key() {
  using schema::optional, schema::text;
  schema::Schema lattice = lattice_schema();
  *std::ranges::find(lattice.keys, "key", &schema::Key::name) =
      optional("key", schema::named(text()).not_empty(),
               "The universe that each symbol of `map` stands for. Without it the symbols are the "
               "names of universes, with spaces between them.");
  lattice.keys = schema::joined(
      {lattice.keys,
       {optional("outer", text(), "The universe that fills the tiles beyond those of `map`."),
        optional("hexagonal", schema::choice({"x", "y"}),
                 "Makes the lattice hexagonal, with rows of tiles along this axis. `pitch` is then "
                 "[between centres] or [between centres, along z], and the symbols of each layer "
                 "are read as drawn, with spaces between them."),
        optional("center", schema::list(schema::number(dimensions::length)).size(2, 3),
                 "The middle of a hexagonal lattice; by default the origin.")}});
  return optional("lattices", schema::named(lattice),
                  "Arrays of universes that can fill `cells`, by name. A universe's origin is the "
                  "centre of its tile.");
}

csg::Lattice lattice_of_universes(const Value& entry, const Names& universes) {
  csg::Lattice lattice{.name = entry.key(), .where = entry.where()};
  const SymbolReader symbols(entry, universes);
  (entry.has("hexagonal") ? read_hexagonal : read_rectangular)(entry, symbols, lattice);
  for (int axis = 0; axis < 3; ++axis) {
    const double pitch = lattice.tiling.pitch[axis];
    lattice.tiling.inverse_pitch[axis] = pitch > 0 ? 1 / pitch : 0;
  }
  if (const Value* outer = entry.find("outer"))
    lattice.outer = symbols.universe_of(outer->text(), *outer);
  return lattice;
}

}  // namespace quintet::read
