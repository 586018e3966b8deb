// The members of NuclideReader that make a nuclide's tables at one temperature.

#include <algorithm>
#include <cmath>

#include "physics/mc/data/doppler.hpp"
#include "physics/mc/data/reaction_numbers.hpp"
#include "physics/mc/data/read_nuclide.hpp"

namespace quintet::mc {

/// The reactions that have resonances, or no threshold.
std::vector<int> NuclideReader::broadened_reactions(const PointwiseData& cold) const {
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(channels_); ++i) {
    const int mt = list_.labels[i].mt;
    if (mt == 2 || mt == 18 || mt == 19 || mt == 102 || is_energy(mt) ||
        cold.reactions[i].at(0) != 0) {
      indices.push_back(i);
    }
  }
  return indices;
}

std::vector<MicroscopicCrossSections> NuclideReader::sums_of(const PointwiseData& data) const {
  std::vector<MicroscopicCrossSections> sums(data.energies.size());
  for (std::size_t r = 0; r < channels_.size(); ++r) {
    const CrossSection& xs = data.reactions[r];
    const Role role = channels_[r].role;
    const auto count_in = [&](double MicroscopicCrossSections::* sum) {
      for (int i = xs.first; i < xs.end(); ++i) sums[i].*sum += xs.micro_xs[i - xs.first];
    };
    if (role != Role::none) count_in(&MicroscopicCrossSections::total);
    if (role == Role::elastic) count_in(&MicroscopicCrossSections::elastic);
    if (role == Role::fission) count_in(&MicroscopicCrossSections::fission);
    if (role == Role::fission || role == Role::absorption)
      count_in(&MicroscopicCrossSections::absorption);
  }
  return sums;
}

PointwiseData NuclideReader::principal_reactions(const PointwiseData& data) const {
  PointwiseData result{data.thermal_energy, data.energies, std::vector<CrossSection>(3)};
  for (const MicroscopicCrossSections& sum : sums_of(data)) {
    result.reactions[0].micro_xs.push_back(sum.total);
    result.reactions[1].micro_xs.push_back(sum.fission);
    result.reactions[2].micro_xs.push_back(sum.absorption - sum.fission);
  }
  return result;
}

/// Sorts reactions by threshold, and tabulates their cumulative cross sections at each grid point.
ReactionSet NuclideReader::reaction_set(Role role, const PointwiseData& data) const {
  std::vector<std::size_t> members;
  for (std::size_t r = 0; r < channels_.size(); ++r) {
    if (channels_[r].role == role) members.push_back(r);
  }
  std::ranges::stable_sort(members, {}, [&](std::size_t r) { return data.reactions[r].first; });
  std::vector<Reaction> reactions;
  for (const std::size_t r : members) reactions.push_back(channels_[r].reaction);
  ReactionSet result{.reactions = arena_->keep(reactions)};
  if (members.size() < 2) return result;
  result.first_point = data.reactions[members.front()].first;
  std::vector<int> starts{0};
  Numbers rows;
  for (int point = result.first_point; point < std::ssize(data.energies); ++point) {
    double sum = 0;
    for (const std::size_t r : members) {
      if (data.reactions[r].first > point) break;
      sum += data.reactions[r].at(point);
      rows.push_back(sum);
    }
    starts.push_back(static_cast<int>(rows.size()));
  }
  result.row_starts = arena_->keep(starts);
  result.rows = arena_->keep(rows);
  return result;
}

std::optional<HostProbabilityTables> NuclideReader::tables_at(
    const TemperatureChoice& temperature) {
  const auto read = [&](const Temperature* one) -> std::optional<HostProbabilityTables> {
    if (!has_probability_tables_ || one == nullptr || !data_.has("urr") ||
        !data_.group("urr").has(one->key))
      return {};
    return read_probability_tables(data_.group("urr").group(one->key));
  };
  std::optional<HostProbabilityTables> cold = read(temperature.below);
  if (!cold || temperature.is_stored) return cold;
  if (const auto hot = read(temperature.above)) {
    // Self-shielding changes nearly as the logarithm of the temperature.
    const double start = std::max(temperature.below->kelvin(), 1.0);
    const double share =
        std::log(temperature.kelvin / start) / std::log(temperature.above->kelvin() / start);
    if (auto between = interpolate_tables(*cold, *hot, share)) return between;
  }
  auto broadened = broaden_tables(*cold, principal_reactions(stored(*temperature.below)),
                                  shared_.mass, temperature.kelvin * boltzmann_constant);
  if (!broadened) record_.has_cold_tables = true;
  return broadened ? broadened : cold;
}

HostNuclide NuclideReader::at(const TemperatureChoice& temperature, int number,
                              const Numbers& sampled_energies, bool for_table) {
  const PointwiseData& cold = stored(*temperature.below);
  PointwiseData made;
  if (!temperature.is_stored) {
    made =
        broaden(cold, temperature.above != nullptr ? &stored(*temperature.above) : nullptr,
                broadened_reactions(cold), shared_.mass, temperature.kelvin * boltzmann_constant);
    for (std::size_t r = 0; r < channels_.size(); ++r) {
      if (channels_[r].role == Role::none) continue;
      for (double& value : made.reactions[r].micro_xs) value = std::max(value, 0.0);
    }
  }
  const PointwiseData& data = temperature.is_stored ? cold : made;
  const auto kept = [&](const CrossSection& xs) {
    return PartialCrossSection{xs.first, arena_->keep(xs.micro_xs)};
  };
  std::vector<MicroscopicCrossSections> sums = sums_of(data);
  for (std::size_t i = 0; nu_ && i < sums.size(); ++i) {
    const double nu = (*nu_)(data.energies[i]);
    // Fission neutrons are banked one by one, so an absurd yield would hang the run.
    if (!(std::abs(nu) <= 1000))
      refuse(data_.group("reactions"), "a fission yields more than 1000 neutrons");
    sums[i].nu_fission = nu * sums[i].fission;
  }
  Nuclide nuclide = shared_;
  nuclide.number = number;
  nuclide.thermal_energy = data.thermal_energy;
  nuclide.grid = make_energy_grid(data.energies, *arena_);
  nuclide.micro_xs = arena_->keep(sums);
  nuclide.inelastic = reaction_set(Role::inelastic, data);
  nuclide.fission = reaction_set(Role::fission, data);
  HostNuclide host;
  CrossSection other;
  if (const auto tables = tables_at(temperature)) {
    nuclide.unresolved = tables->kept_in(*arena_);
    // The range does not include its first energy.
    for (const double energy : tables->energies)
      host.unresolved_edges.push_back(
          std::max(energy, std::nextafter(tables->energies[0], unbounded)));
    for (std::size_t r = 0; r < channels_.size() && !nuclide.unresolved.multiplies_smooth; ++r) {
      if (channels_[r].role == Role::absorption && list_.labels[r].mt != 102)
        other.add(data.reactions[r]);
    }
    nuclide.unresolved.other_absorption = kept(other);
  }
  std::vector<PartialCrossSection> tallied;
  for (const int mt : tallied_) tallied.push_back(kept(record_.tallied.at(mt).sum(data)));
  nuclide.tallied = arena_->keep(tallied);
  host.address = arena_->keep(std::vector{nuclide}).data;
  if (for_table) {
    host.curve = curve_without_bands(nuclide, data.energies, sums,
                                     {other.first, host_table_view(other.micro_xs)});
  }
  if (!sampled_energies.empty()) {
    const PointwiseData principal = principal_reactions(data);
    for (const double energy : sampled_energies)
      host.sampled_total.push_back(principal.reactions[0].at(principal.find(energy)));
  }
  return host;
}

}  // namespace quintet::mc
