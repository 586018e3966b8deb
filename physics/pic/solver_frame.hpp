#pragma once

#include <cmath>
#include <cstdint>

#include "core/bytecode.hpp"
#include "core/constants.hpp"
#include "mesh/geometry/shape.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet::pic {

/// Converts the solver's axes, cell indices and normalised units to and from those of the deck.
///
/// The solver's axes are the deck's, permuted cyclically so that the mesh's axes come first. Its
/// mesh holds the deck's cells (`domain`) and around them the perfectly matched layers (PML). The
/// time step, the speed of light, the electron's mass, the elementary charge and the permittivity
/// of vacuum are all 1. A macroparticle's weight is the number density that it gives to one cell.
/// An omitted axis is one that a 1D or 2D mesh lacks. An `offset` is a position within a cell, from
/// 0 to 1 along each axis.
struct SolverFrame {
  int dimensions = 0;
  int rotation = 0;  ///< the deck's axis that is the solver's first
  IndexBox domain;
  Vector3 corner{};        ///< the low corner of the domain at t = 0, in m
  Vector3 cell_size{};     ///< in m; 1 along an omitted axis
  double time_step = 0;    ///< in s
  std::uint64_t seed = 0;  ///< of all random numbers
  int window_axis = 0;
  int window_shift = 0;  ///< the cells by which the moving window has advanced

  [[nodiscard]] constexpr int deck_axis(int axis) const { return (axis + rotation) % 3; }
  [[nodiscard]] constexpr int solver_axis(int of_deck) const {
    return (of_deck + 3 - rotation) % 3;
  }
  template <class Triple>
  [[nodiscard]] constexpr Triple to_deck(const Triple& own) const {
    return {own[solver_axis(0)], own[solver_axis(1)], own[solver_axis(2)]};
  }
  template <class Triple>
  [[nodiscard]] constexpr Triple from_deck(const Triple& deck) const {
    return {deck[deck_axis(0)], deck[deck_axis(1)], deck[deck_axis(2)]};
  }

  /// What is added to a cell index to count it in the lab frame, from the domain's corner at t = 0.
  [[nodiscard]] constexpr int to_lab(int axis) const {
    return (axis == window_axis ? window_shift : 0) - domain.begin[axis];
  }
  /// A unique number for a cell of the lab frame, which does not change as the moving window
  /// advances.
  [[nodiscard]] constexpr std::uint64_t lab_cell_id(const Index3& cell) const {
    // The window's axis is slowest, since along it the index has no upper bound.
    std::int64_t number = 0;
    for (int i = 0; i < 3; ++i) {
      const int axis = (window_axis + i) % 3;
      number = number * domain.extent(axis) + cell[axis] + to_lab(axis);
    }
    return static_cast<std::uint64_t>(number);
  }
  /// The lab position of a point within a cell, in m along the solver's axes.
  [[nodiscard]] constexpr Vector3 position(const Index3& cell, const Vector3& offset) const {
    Vector3 result{};
    for (int axis = 0; axis < 3; ++axis) result[axis] = coordinate(axis, cell[axis], offset[axis]);
    return result;
  }
  /// One component of position(); zero along an omitted axis.
  [[nodiscard]] constexpr double coordinate(int axis, int cell, double offset) const {
    return axis < dimensions ? corner[axis] + (cell + to_lab(axis) + offset) * cell_size[axis] : 0;
  }
  /// The arguments with which a deck's expression is evaluated at a point within a cell.
  [[nodiscard]] constexpr FieldPoint point(const Index3& cell, const Vector3& offset,
                                           double time) const {
    const Vector3 at = to_deck(position(cell, offset));
    return {at[0], at[1], at[2], time, lab_cell_id(cell), seed};
  }

  /// How far the moving window has advanced, in m along the deck's axes.
  [[nodiscard]] constexpr Vector3 window_displacement() const {
    Vector3 distance{};
    distance[deck_axis(window_axis)] = window_shift * cell_size[window_axis];
    return distance;
  }

  /// One over the cell size in the solver's units, c dt / dx. It is zero along an omitted axis.
  [[nodiscard]] constexpr double inverse_width(int axis) const {
    return axis < dimensions ? si::light_speed * time_step / cell_size[axis] : 0;
  }

  /// The longest stable step of the fields in vacuum, in s.
  [[nodiscard]] double courant_limit() const {
    double sum = 0;
    for (int axis = 0; axis < dimensions; ++axis) sum += std::pow(cell_size[axis], -2);
    return 1 / (si::light_speed * std::sqrt(sum));
  }

  // The SI values of the solver's units.
  [[nodiscard]] constexpr double magnetic_unit() const {
    return si::electron_mass / (si::elementary_charge * time_step);
  }
  [[nodiscard]] constexpr double electric_unit() const { return si::light_speed * magnetic_unit(); }
  [[nodiscard]] constexpr double density_unit() const {
    return si::permittivity * magnetic_unit() / (si::elementary_charge * time_step);
  }
  /// The number of real particles in a weight of 1, per m of each omitted axis.
  [[nodiscard]] constexpr double weight_unit() const {
    return density_unit() * cell_size[0] * cell_size[1] * cell_size[2];
  }
  /// The unit of energies that are summed over cells or particles, in J per m of each omitted axis.
  [[nodiscard]] constexpr double energy_unit() const {
    return weight_unit() * si::electron_rest_energy;
  }
};

}  // namespace quintet::pic
