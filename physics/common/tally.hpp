#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "io/deck/value.hpp"
#include "mesh/geometry/shape.hpp"
#include "mesh/structured_grid.hpp"
#include "physics/common/material.hpp"

// The definition of a tally, as the deck's `tallies` gives it. The packages do the scoring.

namespace quintet {

/// The quantities that a tally can score: the scalar flux, reaction rates, the flux times a
/// response function, and the leakage. Only Monte Carlo has those from `leakage` on.
enum class Score : std::uint8_t {
  flux,
  total,
  absorption,
  scatter,
  fission,
  nu_fission,
  response,
  leakage,
  nu_scatter,
  prompt_nu_fission,
  delayed_nu_fission,
  decay_rate,  ///< delayed_nu_fission times the decay constant of each family
  kappa_fission,
  fission_q_prompt,
  fission_q_recoverable,
  inverse_velocity,
  events,
  current
};

/// Whether a score is zero where nothing is fissile.
constexpr bool is_of_fission(Score score) {
  return score == Score::fission || score == Score::nu_fission ||
         (score >= Score::prompt_nu_fission && score <= Score::fission_q_recoverable);
}

/// Whether a score has a cross section for a factor, and so is a sum over nuclides.
constexpr bool is_of_reactions(Score score) {
  return score != Score::flux && score != Score::response && score != Score::leakage &&
         score < Score::inverse_velocity;
}

/// The names of the scores in a deck, in the order of the enumeration.
[[nodiscard]] std::vector<std::string> score_names();

/// How a tally divides space into bins (its spatial filter). With `filtered`, Tally::filters says.
enum class TallyPlace : std::uint8_t { material, region, lattice, shape, points, mesh, filtered };

struct TallyFilters;

/// Every rank holds all the values of a tally, so their number is limited.
inline constexpr double max_tally_values = 1e8;

/// A response function, such as a flux-to-dose factor, tabulated in energy. Beyond the table it
/// keeps its end values.
struct ResponseCurve {
  enum class Interpolation : std::uint8_t { log, linear, histogram };

  std::vector<double> energies;  ///< eV, in ascending order
  std::vector<double> values;    ///< one at each energy
  Interpolation interpolation = Interpolation::linear;
};

/// One tally of the deck: its bins in space, energy and time, and the scores to accumulate in them.
struct Tally {
  std::string name;
  Location where;

  TallyPlace place = TallyPlace::shape;
  /// The number of spatial bins. In a tally by material, region or lattice, a bin is the index
  /// of the material, top-level region or innermost lattice cell. The bins of a mesh tally are its
  /// cells, with z fastest.
  int place_bins = 1;
  Shape shape;      ///< all of space, unless `place` is `shape` or `filtered`
  int volume = -1;  ///< the named volume of an unstructured mesh that confines the tally, or -1
  std::vector<Vector3> points;  ///< empty unless `place` is `points`
  StructuredGrid mesh;          ///< has no active axis unless the tally has a mesh
  bool average = false;         ///< divide by the volume of the bin

  bool by_energy = false;                ///< whether the result has an energy axis
  std::vector<int> energy_bin_of_group;  ///< -1 for a group that is left out
  int energy_bins = 1;
  std::vector<double> energy_edges;  ///< eV, in ascending order; empty if the bins are the groups
  std::vector<double> time_edges;    ///< s; empty if the tally has no time bins

  /// Null unless `place` is `filtered`. It then has all the axes, those of energy and time too.
  std::shared_ptr<const TallyFilters> filters;
  int other_bins = 1;  ///< the combinations of the filters that are not of space, energy or time

  std::vector<Score> scores;
  /// The scores that are formulas in a package's fields, by name. They point into the deck.
  std::vector<std::pair<std::string, const deck::Value*>> formulas;
  GroupVector response;          ///< the response function by group
  ResponseCurve response_curve;  ///< replaces `response` with continuous energy
  std::string response_unit = "response";
  std::string response_name = "response";  ///< that of its score in the results
  std::vector<int> reactions;  ///< further scores with continuous energy, as ENDF MT numbers
  std::vector<std::string> reaction_names;  ///< those of their scores in the results

  [[nodiscard]] int time_bins() const {
    return time_edges.empty() ? 1 : static_cast<int>(time_edges.size()) - 1;
  }
  /// The number of values of one score.
  [[nodiscard]] std::int64_t size() const {
    return std::int64_t{place_bins} * other_bins * energy_bins * time_bins();
  }
  /// Returns the factor that turns the flux of `group` in `material` into a score: 1, a macroscopic
  /// cross section or the response. The leakage is not such a multiple of the flux.
  [[nodiscard]] double factor(Score score, const Material& material, int group) const;
};

}  // namespace quintet
