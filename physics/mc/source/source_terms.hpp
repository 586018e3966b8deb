#pragma once

#include <memory>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/geometry/volume_calculator.hpp"

namespace quintet::mc {

/// The host's description of one term of the external source: a source of the deck, a face with
/// incoming flux, an initial flux, or the first guess at the fission source. Boxes cover its
/// volume, and positions are sampled in them by rejection.
struct SourceTerm {
  struct Subvolume {
    Box box;
    /// The volume of the part of the box that emits; if the source gives a total rate, that part's
    /// share of the whole source.
    double volume = 0;
    double fill = 1;  ///< the emitting part's share of the box
  };

  Source source;
  std::vector<char> materials;  ///< whether each material may emit; empty if all may
  /// The same for each path through a general geometry; null if all may.
  std::shared_ptr<const std::vector<char>> paths;
  /// For a `position` or a `file`, which need no boxes, one of no size amid the sites.
  std::vector<Subvolume> subvolumes;
  int face = -1;       ///< 2 * axis + side of a face with incoming flux; else -1
  int energy_bin = 0;  ///< the bin of an importance map, if the spectrum has been cut to one
  bool is_initial_flux = false;
  /// Whether it is the first guess at the fission source of an eigenvalue run.
  bool is_guess = false;
};

// Each of these throws InputError for a source whose volume is zero or infinite.

/// `fissile` is by material. Unless a run `needs_fills`, Subvolume::fill may be left at 1.
[[nodiscard]] std::vector<SourceTerm> deck_source_terms(const Model& model,
                                                        const std::vector<char>& fissile,
                                                        bool needs_fills,
                                                        const VolumeCalculator& volume_calculator);
/// An isotropic scalar flux phi beyond a face gives an incoming current of phi / 4.
[[nodiscard]] std::vector<SourceTerm> boundary_source_terms(
    const Model& model, const VolumeCalculator& volume_calculator);
[[nodiscard]] SourceTerm initial_flux_source_term(const Model& model,
                                                  const VolumeCalculator& volume_calculator,
                                                  const deck::Value& flux);

/// The first guess at the fission source: uniform over the materials that are `fissile`, with a
/// fission spectrum. It has no subvolumes if none of those materials is in the domain.
[[nodiscard]] SourceTerm fission_guess_source_term(const Model& model,
                                                   const std::vector<char>& fissile,
                                                   const Location& where);

}  // namespace quintet::mc
