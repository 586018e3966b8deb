#pragma once

// Physical dimensions, the units and constants that a deck may name, and the packages' unit
// systems.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quintet {

/// A physical dimension, as the exponents of length, mass, time, current and temperature. They are
/// real numbers so that square roots have a dimension.
struct Dimension {
  std::array<double, 5> powers{};

  [[nodiscard]] constexpr Dimension operator*(const Dimension& other) const {
    Dimension result;
    for (std::size_t i = 0; i < powers.size(); ++i) result.powers[i] = powers[i] + other.powers[i];
    return result;
  }
  [[nodiscard]] constexpr Dimension power(double exponent) const {
    Dimension result;
    for (std::size_t i = 0; i < powers.size(); ++i) result.powers[i] = powers[i] * exponent;
    return result;
  }
  [[nodiscard]] constexpr Dimension operator/(const Dimension& other) const {
    return *this * other.power(-1);
  }
  [[nodiscard]] bool operator==(const Dimension& other) const;
  /// The dimension in words: "energy", "1/length", "length^2/time".
  [[nodiscard]] std::string text() const;
};

namespace dimensions {
inline constexpr Dimension none{};
inline constexpr Dimension length{{1, 0, 0, 0, 0}};
inline constexpr Dimension mass{{0, 1, 0, 0, 0}};
inline constexpr Dimension time{{0, 0, 1, 0, 0}};
inline constexpr Dimension current{{0, 0, 0, 1, 0}};
inline constexpr Dimension temperature{{0, 0, 0, 0, 1}};
inline constexpr Dimension area = length.power(2);
inline constexpr Dimension volume = length.power(3);
inline constexpr Dimension speed = length / time;
inline constexpr Dimension energy = mass * speed.power(2);
inline constexpr Dimension density = mass / volume;
inline constexpr Dimension pressure = energy / volume;
inline constexpr Dimension magnetic_field = energy / current / area;
inline constexpr Dimension per_length = none / length;
inline constexpr Dimension per_time = none / time;
inline constexpr Dimension flux = per_time / area;
inline constexpr Dimension rate_density = per_time / volume;
}  // namespace dimensions

/// A unit or a physical constant.
struct Quantity {
  double value = 1;  ///< in SI
  Dimension dimension;
};

/// Looks up a simple unit, such as "cm" or "MeV". Case matters.
[[nodiscard]] std::optional<Quantity> find_unit(std::string_view name);
[[nodiscard]] std::vector<std::string> unit_names();
/// Looks up a built-in constant, such as "pi" or "m_e".
[[nodiscard]] std::optional<Quantity> find_constant(std::string_view name);
[[nodiscard]] std::vector<std::string> constant_names();

/// A coherent set of base units, in which a package computes and in which a deck's bare numbers are
/// read.
struct UnitSystem {
  std::array<double, 5> base{1, 1, 1, 1, 1};  ///< in SI, in the order of Dimension::powers
  /// False for dimensionless code units, in which a deck may write only bare numbers.
  bool physical = true;
  /// Whether eV and its multiples are temperatures, as is usual in thermal radiation. A photon's
  /// energy then has the dimension of a temperature too, and erg/g/keV is a specific heat.
  bool is_thermal = false;

  [[nodiscard]] static UnitSystem si() { return {}; }
  [[nodiscard]] static UnitSystem neutron();  ///< cm, eV, s
  [[nodiscard]] static UnitSystem cgs();      ///< cm, g, s, erg
  [[nodiscard]] static UnitSystem thermal();  ///< cm, g, s, erg; keV for temperatures
  [[nodiscard]] static UnitSystem nuclear();  ///< fm, MeV, fm/c
  [[nodiscard]] static UnitSystem code() { return {.physical = false}; }
  /// A system in which `unit` is 1.
  [[nodiscard]] static UnitSystem of(const Quantity& unit);

  /// The value of `quantity` in this system.
  [[nodiscard]] double convert(const Quantity& quantity) const;
};

}  // namespace quintet
