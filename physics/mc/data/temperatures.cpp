#include "physics/mc/data/temperatures.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "physics/mc/data/arrays.hpp"
#include "physics/mc/neutron/kinematics.hpp"

namespace quintet::mc {

double Temperature::kelvin() const {
  return thermal_energy / boltzmann_constant;
}

std::vector<Temperature> stored_temperatures(const hdf5::Group& data) {
  const hdf5::Group group = data.group("kTs");
  std::vector<Temperature> all;
  for (const std::string& key : group.members())
    all.push_back({key, read_scalar(group.dataset(key))});
  if (all.empty()) refuse(group, "there is no temperature");
  std::ranges::sort(all, {}, &Temperature::thermal_energy);
  return all;
}

TemperatureChoice choose_temperature(const std::vector<Temperature>& stored, double kelvin,
                                     TemperatureRule rule) {
  const auto distance = [&](const Temperature& one) { return std::abs(one.kelvin() - kelvin); };
  const Temperature& nearest = *std::ranges::min_element(stored, {}, distance);
  const auto above = std::ranges::upper_bound(stored, kelvin, {}, &Temperature::kelvin);
  const bool is_reached =
      above != stored.begin() && (above != stored.end() || rule == TemperatureRule::broaden);
  if (rule == TemperatureRule::nearest || distance(nearest) <= (is_reached ? 1 : 10))
    return {.kelvin = nearest.kelvin(), .below = &nearest, .is_stored = true};
  if (!is_reached) return {};
  return {kelvin, &above[-1], above == stored.end() ? nullptr : &*above};
}

TemperatureChoice choose_stored(const std::vector<Temperature>& stored, double kelvin,
                                TemperatureRule rule, double tolerance) {
  if (rule == TemperatureRule::interpolate && kelvin > stored.front().kelvin() &&
      kelvin < stored.back().kelvin())
    return choose_temperature(stored, kelvin, rule);
  const TemperatureChoice nearest = choose_temperature(stored, kelvin, TemperatureRule::nearest);
  // Stored temperatures are known by their nearest whole kelvin.
  const bool is_near = std::abs(nearest.kelvin - kelvin) <= std::max(tolerance, 0.5);
  return is_near ? nearest : TemperatureChoice{};
}

std::set<double> tabulated_temperatures(const std::set<double>& wanted) {
  // A table of a heavy nuclide takes several megabytes.
  constexpr std::size_t many = 32;
  if (wanted.size() <= many) return wanted;
  std::set<double> kept{*wanted.begin()};
  for (auto next = std::next(wanted.begin()); next != wanted.end(); ++next) {
    if (*next > 1.05 * *kept.rbegin()) kept.insert(*std::prev(next));
  }
  kept.insert(*wanted.rbegin());
  return kept;
}

}  // namespace quintet::mc
