#pragma once

#include <set>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"

// Decides from which of a library's temperatures the data of a material are made.
namespace quintet::mc {

struct Temperature {
  std::string key;            ///< such as "294K"
  double thermal_energy = 0;  ///< kT, in eV

  [[nodiscard]] double kelvin() const;
};

/// The temperatures at which a nuclide or an S(alpha, beta) table is stored, rising. Throws Error.
[[nodiscard]] std::vector<Temperature> stored_temperatures(const hdf5::Group& data);

/// Where a temperature lies among the stored ones.
struct TemperatureChoice {
  double kelvin = 0;                   ///< of the data that result
  const Temperature* below = nullptr;  ///< null if the temperature cannot be reached
  const Temperature* above = nullptr;  ///< null if none is, or if `below` is used as it is
  bool is_stored = false;              ///< whether `below` is used as it is
};

/// What may be done with the stored data, besides interpolating between them.
enum class TemperatureRule : std::uint8_t { interpolate, broaden, nearest };

/// A stored temperature stands for those within 1 K, and for those within 10 K that cannot be
/// reached otherwise.
[[nodiscard]] TemperatureChoice choose_temperature(const std::vector<Temperature>& stored,
                                                   double kelvin, TemperatureRule rule);

/// OpenMC's methods, `nearest` and `interpolate`, which broaden nothing. A stored temperature
/// stands for those within `tolerance` that are not interpolated.
[[nodiscard]] TemperatureChoice choose_stored(const std::vector<Temperature>& stored, double kelvin,
                                              TemperatureRule rule, double tolerance);

/// The temperatures at which a nuclide is tabulated, out of those `wanted`. These are all of them,
/// unless they are many. Then each that is left out lies between two that are within 5%.
[[nodiscard]] std::set<double> tabulated_temperatures(const std::set<double>& wanted);

}  // namespace quintet::mc
