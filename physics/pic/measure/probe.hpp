#pragma once

#include <array>
#include <string>
#include <vector>

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// What users may ask of a particle, along the deck's axes. The charge is in e, and the rest in SI.
namespace value {
inline constexpr int position = 0;
inline constexpr int momentum = 3;
inline constexpr int gamma = 6;
inline constexpr int kinetic_energy = 7;
inline constexpr int charge = 8;
inline constexpr int weight = 9;
inline constexpr int level = 10;
inline constexpr int count = 11;
inline constexpr std::array<const char*, count> names{
    "x", "y", "z", "ux", "uy", "uz", "gamma", "kinetic_energy", "charge", "weight", "level"};

/// The names that a formula takes as its inputs; it has the coordinates of itself.
inline std::vector<std::string> input_names() {
  return {names.begin() + momentum, names.end()};
}

/// `mass` is in m_e.
KOKKOS_INLINE_FUNCTION std::array<double, count> of(const Vector3& at, const Vector3& u,
                                                    double mass, double own_charge,
                                                    double own_weight, int state) {
  const double energy = pic::kinetic_energy(u);
  return {at[0],
          at[1],
          at[2],
          u[0],
          u[1],
          u[2],
          1 + energy,
          energy * mass * si::electron_rest_energy,
          own_charge,
          own_weight,
          static_cast<double>(state)};
}
}  // namespace value

/// Gives kernels the values of a species' particles.
struct Probe {
  using Values = std::array<double, value::count>;

  Population population;
  Frame frame;
  double time;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Values operator()(int tile, std::int64_t slot) const {
    const particles::Columns& columns = population.columns;
    const Vector3 at =
        frame.to_deck(frame.position(population.cell(tile, slot), columns.offset(slot)));
    return value::of(at, frame.to_deck(columns.momentum(slot)), population.mass,
                     population.charge_of(slot), columns.weight(slot) * frame.weight_unit(),
                     columns.state(slot));
  }

  /// For a formula. Its random() is keyed on the particle.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldPoint point(const Values& values,
                                                        std::int64_t slot) const {
    return {values[0],
            values[1],
            values[2],
            time,
            population.columns.ids[slot],
            frame.seed,
            &values[value::momentum]};
  }
};

}  // namespace quintet::pic
