#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "physics/mc/run/inputs.hpp"

// What neutrons can and cannot reach, as far as the model shows before any is tracked.
namespace quintet::mc {

/// Whether a multigroup model has no way out, and only scatters the neutrons of its source.
[[nodiscard]] bool traps_neutrons(const Model& model, Mode mode);

/// Tells a tally bin that is exactly zero, such as that of fission in water or one outside the
/// domain, from one that no particle has reached yet.
class ScoringBins {
 public:
  ScoringBins(const Model& model, const Inputs& inputs);

  /// False only if no particle could ever score in this bin.
  [[nodiscard]] bool can_score(const TallyScore& tally_score, std::int64_t bin);

 private:
  /// Which materials, void included, a spatial bin may hold.
  [[nodiscard]] std::vector<char> materials_in(const Tally& tally, int place);
  [[nodiscard]] bool scores_in(const TallyScore& tally_score, int material, int energy_bin) const;
  /// It judges a filtered tally's bin only by its materials, nuclide and groups.
  [[nodiscard]] bool can_score_filtered(const TallyScore& tally_score, std::int64_t bin) const;

  const Model& model_;
  const Inputs& inputs_;
  std::vector<char> is_group_reached_;
  /// All that fills the domain, once it has been needed.
  std::optional<std::vector<Fill>> fills_;
};

/// The name of a bin for a message, such as "room, group 2 (flux)".
[[nodiscard]] std::string describe_bin(const Model& model, const TallyScore& tally_score,
                                       std::int64_t bin);

}  // namespace quintet::mc
