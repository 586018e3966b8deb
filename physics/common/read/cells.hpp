#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/deck/schema.hpp"
#include "mesh/csg/geometry.hpp"
#include "physics/common/model.hpp"

// The readers of the parts of a geometry of cells: the deck's `surfaces` and `lattices`.
namespace quintet::read {

/// The names of one kind of thing, of which a model may have a million.
class Names {
 public:
  explicit Names(std::string kind) : kind_(std::move(kind)) {}

  /// Returns the index of `name`, which is added if it is new.
  int add(const std::string& name);
  /// Returns -1 for an unknown name.
  [[nodiscard]] int find(std::string_view name) const;
  /// Throws InputError, with no location, for an unknown name.
  [[nodiscard]] int at(std::string_view name) const;
  [[nodiscard]] int at(std::string_view name, const deck::Value& where) const;

 private:
  std::string kind_;
  std::vector<std::string> names_;
  std::map<std::string, int, std::less<>> indices_;
};

/// Adds the surfaces to `geometry`, and returns their names.
[[nodiscard]] Names surfaces(const deck::Value& section, csg::Geometry& geometry);

[[nodiscard]] csg::Lattice lattice_of_universes(const deck::Value& entry, const Names& universes);

}  // namespace quintet::read
