#pragma once

#include <map>
#include <optional>

#include "core/kokkos.hpp"
#include "physics/eigen/basis/code_table.hpp"
#include "physics/eigen/basis/determinants.hpp"

namespace quintet::eigen {

/// What comes of putting some nucleons back into a determinant that lacks them: the index of the
/// whole one within its sector, and the sign of the reordering, or 0 if a state is already filled.
struct Link {
  std::uint32_t bits;

  static constexpr double most_indices = 1U << 30U;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION static Link to(int index, bool is_negative) {
    return {static_cast<std::uint32_t>(index) << 2U | (is_negative ? 2U : 1U)};
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Link with_index(int index) const {
    return {static_cast<std::uint32_t>(index) << 2U | (bits & 3U)};
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t index() const { return bits >> 2U; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION float sign() const {
    return static_cast<float>(static_cast<int>(bits & 1U) - static_cast<int>(bits >> 1U & 1U));
  }
};

/// The links of every cut that takes a given number of nucleons from one species. A cut's table has
/// a row for each group that is taken, with a link for each determinant that is left.
struct LinkTables {
  std::vector<std::vector<std::int64_t>> starts;  ///< by sector, and as in Census::cuts()
  Array1<Link> links;

  [[nodiscard]] const Link* of(int sector, int cut) const {
    return links.data() + starts[sector][cut];
  }
};

/// The determinants that some bases need, and their links. Each list is made when it is first asked
/// for, which must not be from a parallel loop.
class Configurations {
 public:
  Configurations(const Census& census, const std::vector<Basis>& bases);

  [[nodiscard]] const Census& census() const { return census_; }
  [[nodiscard]] Code code(int state) const { return codes_[state]; }
  [[nodiscard]] Code code(Filled filled) const;

  /// Of all the active nucleons of a species.
  [[nodiscard]] const Determinants& whole(int species) const;
  /// The groups of `taken` nucleons that can be taken from those.
  [[nodiscard]] const Determinants& groups(int species, int taken) const;
  [[nodiscard]] const LinkTables& links(int species, int taken) const;

  /// The memory for all of this, with up to `taken` nucleons taken.
  [[nodiscard]] double bytes(int taken) const;

 private:
  /// Which sectors of `count` nucleons are on one `side` of a cut.
  [[nodiscard]] std::vector<bool> reached(int species, int taken, int Cut::* side) const;
  [[nodiscard]] LinkTables make_links(int species, int taken) const;

  const Census& census_;
  std::vector<Code> codes_;
  BySpecies<std::vector<bool>> in_use_;
  mutable BySpecies<std::optional<Determinants>> whole_;
  mutable BySpecies<std::map<int, Determinants>> groups_;
  mutable BySpecies<std::map<int, LinkTables>> links_;
};

}  // namespace quintet::eigen
