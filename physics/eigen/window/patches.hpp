#pragma once

#include <optional>

#include "physics/eigen/basis/census.hpp"
#include "physics/eigen/window/window.hpp"

namespace quintet::eigen {

/// The lines of a basis that this rank needs. A line of a block is one determinant of a species,
/// beside all those of the other. Once half of a block is needed, all of it is taken.
class Lines {
 public:
  /// The census and the basis must outlive it.
  Lines(const Census& census, const Basis& basis);

  void add(const BasisBlock& block, int species, std::int64_t determinant);
  void add_all();
  [[nodiscard]] bool has_all(const BasisBlock& block) const { return of(block).share >= 0.5; }
  /// How many a window onto them has.
  [[nodiscard]] double entries() const;

 private:
  friend class Patches;

  struct OfBlock {
    BySpecies<std::vector<bool>> is_needed;  ///< empty if none is
    double share = 0;
  };

  [[nodiscard]] const OfBlock& of(const BasisBlock& block) const {
    return blocks_[&block - basis_.blocks.data()];
  }

  const Census& census_;
  const Basis& basis_;
  std::vector<OfBlock> blocks_;
};

/// Where some lines of a block lie in a window: as a smaller block, with the same species fastest.
struct Patch {
  std::int64_t offset = 0;
  std::int64_t width = 0;       ///< of its rows
  const int* places = nullptr;  ///< on the device: the line of each determinant; null if all are in
};

/// A window onto some lines of a basis.
class Patches {
 public:
  /// The basis must outlive it. Collective.
  Patches(const Communicator& world, const Lines& lines);

  [[nodiscard]] const Window& window() const { return *window_; }
  /// That which holds the block's lines of a species.
  [[nodiscard]] const Patch& of(const BasisBlock& block, int species) const {
    return patches_[&block - first_block_][species];
  }

 private:
  const BasisBlock* first_block_;
  std::vector<BySpecies<Patch>> patches_;
  Array1<int> places_;
  std::optional<Window> window_;
};

}  // namespace quintet::eigen
