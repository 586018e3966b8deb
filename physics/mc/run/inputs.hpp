#pragma once

#include <optional>
#include <string>
#include <vector>

#include "physics/mc/data/nuclear_data.hpp"
#include "physics/mc/mgxs/layout.hpp"
#include "physics/mc/options.hpp"
#include "physics/mc/source/source_terms.hpp"
#include "physics/mc/tallies/families.hpp"
#include "physics/mc/tallies/layout.hpp"

namespace quintet::mc {

/// All that a run takes from its deck and its nuclear data library, checked. It allocates nothing
/// for particles or tally bins, so it can be built just to check a deck.
struct Inputs {
  /// Throws InputError.
  Inputs(const deck::Value& deck, const Model& model);
  /// The eigenvalue problem of `continuous`, for its model in groups, without tallies or sources.
  Inputs(const Inputs& continuous, const Model& model);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;

  /// Where an eigenvalue run scores by family; any other scores no family.
  [[nodiscard]] Families families() const;

  [[nodiscard]] const deck::Value& whole_deck() const { return *deck_; }

  /// Sets the edges of the library that is written, in eV, and lays out its sums.
  void set_groups(const std::vector<double>& edges);

  TableArena arena;
  VolumeCalculator volume_calculator;
  std::vector<Tally> field_tallies;  ///< the tallies behind the output fields
  TallyLayout layout;                ///< the deck's tallies, then the field tallies
  /// The index, in the array of tally values, at which the field tallies start.
  std::int64_t first_field_value = 0;
  /// The values of NearFieldVariance, which follow those of `layout` in a batch.
  std::int64_t near_field_values = 0;
  /// Follows the tallies; empty unless a multigroup library is written.
  MgxsLayout mgxs_layout;
  std::vector<double> undivided_edges;  ///< those of that library, less any around windows
  std::optional<NuclearData> data;      ///< set only with continuous energy
  std::vector<char> fissile;            ///< by material
  /// With groups, whether each material's scattering can make a weight negative.
  std::vector<char> is_signed;
  Options options;
  /// In an eigenvalue run, used for the first batch only.
  std::vector<SourceTerm> source_terms;
  std::vector<SourceTerm> initial_source_terms;  ///< a transient's initial flux
  Box fissile_bounds;                        ///< around the fissile regions, in an eigenvalue run
  std::vector<std::filesystem::path> files;  ///< the data files that were read
  std::vector<std::string> warnings;

 private:
  void add_tallies(const deck::Value& deck, const Model& model);
  void add_materials(const deck::Value& deck, const Model& model);
  void add_signs(const deck::Value& deck, const Model& model);
  void add_source_terms(const deck::Value& deck, const Model& model);

  const deck::Value* deck_;
};

}  // namespace quintet::mc
