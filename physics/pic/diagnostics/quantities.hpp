#pragma once

#include <array>
#include <string>
#include <vector>

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// The indices of the particle quantities that filters and histograms may use. Vectors are along
/// the deck's axes. The momentum is u = p / (m c), the charge is in e, and the rest is in SI.
namespace quantity {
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

/// The names that a `where` formula takes as inputs. Every formula already has x, y and z.
inline std::vector<FormulaInput> formula_inputs() {
  std::vector<FormulaInput> inputs;
  for (int i = momentum; i < count; ++i)
    inputs.push_back({names.at(i), i == kinetic_energy ? dimensions::energy : dimensions::none});
  // The weight is per length or per area on a mesh of fewer than three axes.
  inputs[weight - momentum].dimension.reset();
  return inputs;
}

/// Computes all quantities of one particle. `mass` is in m_e.
KOKKOS_INLINE_FUNCTION std::array<double, count> evaluate(const Vector3& at, const Vector3& u,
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
}  // namespace quantity

/// Computes the quantities of a species' particles within a kernel.
struct ParticleQuantities {
  using Values = std::array<double, quantity::count>;

  SpeciesView view;
  SolverFrame frame;
  double time;  ///< in s

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Values operator()(int tile, std::int64_t slot) const {
    const particles::ParticleArrays& arrays = view.arrays;
    const Vector3 at = frame.to_deck(frame.position(view.cell(tile, slot), arrays.offset(slot)));
    return quantity::evaluate(at, frame.to_deck(arrays.momentum(slot)), view.mass,
                              view.charge_of(slot), arrays.weight(slot) * frame.weight_unit(),
                              arrays.state(slot));
  }

  /// The arguments of a `where` formula for one particle. Its random() is keyed on the particle's
  /// id.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION FieldPoint point(const Values& values,
                                                        std::int64_t slot) const {
    return {values[0],
            values[1],
            values[2],
            time,
            view.arrays.ids[slot],
            frame.seed,
            &values[quantity::momentum]};
  }
};

}  // namespace quintet::pic
