#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "physics/eigen/basis/census.hpp"

namespace quintet::eigen {

/// How the part of a force that takes given numbers of protons and neutrons acts on a basis. It
/// takes a group out of a state, changes it into the others of its channel, and puts each back.
/// This is worked out from the census alone.
class Term {
 public:
  /// The groups from one sector of each species. The neutrons' index runs fastest.
  struct Part {
    BySpecies<int> sectors;
    int channel;
    std::int64_t position;  ///< of its first group in the channel
    std::int64_t size;
  };
  /// The groups of one M and parity. Those of least weight come first, so that a remainder that
  /// leaves little room needs only a corner of the channel's matrix.
  struct Channel {
    std::vector<int> parts;
    std::int64_t size = 0;
  };
  /// The states that are left in one sector of each species.
  struct Remainder {
    BySpecies<int> sectors;
    BySpecies<double> sizes;
    int channel;
    std::int64_t reach = 0;   ///< the side of that corner
    std::int64_t groups = 0;  ///< how many within it lead to the basis
    int pieces = 0;

    [[nodiscard]] double size() const { return sizes[proton] * sizes[neutron]; }
  };
  /// A block of the basis as a part beside a remainder.
  struct Piece {
    const BasisBlock* block;
    BySpecies<int> cuts;  ///< as in Census::cuts()
    const Part* part;
    int remainder;
  };

  /// The census and the basis must outlive it.
  Term(const Census& census, const Basis& basis, BySpecies<int> taken);

  /// All the terms of a force among `rank` nucleons.
  [[nodiscard]] static std::vector<Term> all(const Census& census, const Basis& basis, int rank);

  [[nodiscard]] BySpecies<int> taken() const { return taken_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  [[nodiscard]] const std::vector<Remainder>& remainders() const { return remainders_; }
  [[nodiscard]] std::vector<Piece> pieces() const;
  /// How many groups of one species a piece has.
  [[nodiscard]] int groups(const Piece& piece, int species) const {
    return static_cast<int>(
        census_->sectors(species, taken_[species])[piece.part->sectors[species]].size);
  }
  /// By the sector that is left of a species, the entries of a vector that one of its determinants
  /// leads to.
  [[nodiscard]] std::map<int, double> entries_by_sector(int species) const;

 private:
  template <class Visit>
  void for_each_cut(const Visit& visit) const;
  void arrange_parts();

  const Census* census_;
  const Basis* basis_;
  BySpecies<int> taken_;
  std::vector<Part> parts_;
  std::vector<Channel> channels_;
  std::vector<Remainder> remainders_;
  std::vector<std::vector<int>> part_numbers_;  ///< by sectors
  std::vector<std::unordered_map<int, int>> remainder_numbers_;
};

}  // namespace quintet::eigen
