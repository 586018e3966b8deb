#include "physics/eigen/window/patches.hpp"

namespace quintet::eigen {
namespace {

/// A list of extents that joins those which follow each other.
struct Extents {
  std::vector<Extent> list;
  std::int64_t size = 0;

  void add(std::int64_t first, std::int64_t count) {
    if (list.empty() || list.back().first + list.back().count != first) list.push_back({first, 0});
    list.back().count += count;
    size += count;
  }
};

}  // namespace

Lines::Lines(const Census& census, const Basis& basis)
    : census_(census), basis_(basis), blocks_(basis.blocks.size()) {}

void Lines::add(const BasisBlock& block, int species, std::int64_t determinant) {
  OfBlock& own = blocks_[&block - basis_.blocks.data()];
  std::vector<bool>& is_needed = own.is_needed[species];
  if (is_needed.empty()) is_needed.resize(census_.size(block, species));
  if (is_needed[determinant]) return;
  is_needed[determinant] = true;
  own.share += 1.0 / static_cast<double>(is_needed.size());
}

void Lines::add_all() {
  for (OfBlock& block : blocks_) block.share = 1;
}

double Lines::entries() const {
  double sum = 0;
  for (const BasisBlock& block : basis_.blocks) {
    const std::int64_t size = census_.size(block, proton) * census_.size(block, neutron);
    sum += static_cast<double>(size) * (has_all(block) ? 1 : of(block).share);
  }
  return sum;
}

Patches::Patches(const Communicator& world, const Lines& lines)
    : first_block_(lines.basis_.blocks.data()), patches_(lines.blocks_.size()) {
  std::size_t place_count = 0;
  for (const BasisBlock& block : lines.basis_.blocks) {
    if (lines.has_all(block)) continue;
    for (const std::vector<bool>& marks : lines.of(block).is_needed) place_count += marks.size();
  }
  places_ = uninitialised<Array1<int>>("eigen::places", place_count);
  std::vector<int> places;

  Extents entries;
  for (const BasisBlock& block : lines.basis_.blocks) {
    BySpecies<Patch>& patches = patches_[&block - first_block_];
    const std::int64_t height = lines.census_.size(block, proton);
    const std::int64_t width = lines.census_.size(block, neutron);
    if (lines.has_all(block)) {
      patches.fill({entries.size, width});
      entries.add(block.offset, height * width);
      continue;
    }
    for (const int species : {proton, neutron}) {
      const int* first_place = places_.data() + places.size();
      Extents chosen;
      for (std::int64_t line = 0; const bool is_needed : lines.of(block).is_needed[species]) {
        places.push_back(static_cast<int>(chosen.size));
        if (is_needed) chosen.add(line, 1);
        ++line;
      }
      patches[species] = {entries.size, species == proton ? width : chosen.size, first_place};
      if (species == proton) {
        for (const auto [first, count] : chosen.list)
          entries.add(block.offset + first * width, count * width);
      }
      for (std::int64_t row = 0; species == neutron && chosen.size > 0 && row < height; ++row) {
        for (const auto [first, count] : chosen.list)
          entries.add(block.offset + row * width + first, count);
      }
    }
  }
  copy_to_device(places_, places);
  const auto dimension = static_cast<std::int64_t>(lines.basis_.dimension);
  window_.emplace(world, Distribution(dimension, world.size(), world.rank()), entries.list);
}

}  // namespace quintet::eigen
