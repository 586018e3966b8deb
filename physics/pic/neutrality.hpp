#pragma once

#include <string_view>
#include <vector>

#include "physics/pic/plasma.hpp"
#include "physics/pic/profile_sampler.hpp"

// Decides which species start with their own fields (docs/pic.md, "The fields of the charges").

namespace quintet::pic {

/// The word for the summary file, such as "fixed_background".
[[nodiscard]] std::string_view name_of(Neutraliser neutraliser);

/// Species of one velocity, whose fields are found in one solve.
struct ChargeGroup {
  Vector3 velocity{};  ///< the mean, over c
  std::vector<int> species;
};

/// Whether a species has a charge at the start, and acts on the fields.
[[nodiscard]] bool starts_charged(const Options& options, const Species& species);
/// Whether every axis of the mesh is periodic.
[[nodiscard]] bool is_periodic_box(const Options& options);

/// Applies the rules to the deck's profiles, as the centres of the cells sample them. So the noise
/// of random positions does not make a neutral plasma a charged one.
[[nodiscard]] std::vector<Neutraliser> find_neutralisers(const ProfileSampler& sampler);
/// The species that nothing neutralises; none in a neutral deck.
[[nodiscard]] std::vector<ChargeGroup> charged_groups(const ProfileSampler& sampler,
                                                      const std::vector<Neutraliser>& neutralisers);
/// The drifting species whose charges cancel those of others. There are none if their currents
/// cancel too or are uniform in a periodic box, or if the deck gives a B that varies, which is
/// taken to be theirs.
[[nodiscard]] std::vector<ChargeGroup> neutral_currents(
    const ProfileSampler& sampler, const std::vector<Neutraliser>& neutralisers);

}  // namespace quintet::pic
