#pragma once

#include "physics/pic/plasma.hpp"

namespace quintet::pic {

/// Deposits the current of an electron that an atomic process moves to or from an ion within a
/// step, so that Gauss's law holds.
struct ElectronCurrent {
  PaddedArray current;       ///< empty if the fields are not solved for
  int shape;                 ///< the order of the particle shape
  double dt;                 ///< the whole step, in the solver's units
  Vector3 inverse_widths{};  ///< of a cell, in the solver's units; zero along an omitted axis

  ElectronCurrent(const Plasma& plasma, double step)
      : current(plasma.options().has_self_fields ? plasma.current : PaddedArray()),
        shape(plasma.options().shape),
        dt(step) {
    for (int axis = 0; axis < 3; ++axis) inverse_widths[axis] = plasma.frame.inverse_width(axis);
  }

  /// `from` and `to` are counted from the cell of the ion in `slot`. `path` is the displacement in
  /// the solver's units, of which only the parts along omitted axes are used.
  KOKKOS_INLINE_FUNCTION void deposit(const SpeciesView& ions, int tile, std::int64_t slot,
                                      double weight, const Vector3& from,
                                      const Triple<NewPosition<double>>& to,
                                      const Vector3& path) const {
    if (current.layout.variables == 0) return;
    const int dimensions = ions.arrays.encoding.dimensions;
    const int block = ions.tiles[tile].block;
    const Index3 cell = ions.arrays.cell(slot, ions.tiles[tile].in_block);
    Vector3 scale{};
    for (int axis = 0; axis < 3; ++axis)
      scale[axis] = -weight / dt * (axis < dimensions ? 1 / inverse_widths[axis] : path[axis]);
    with_order(shape, [&](auto order) {
      deposit_current<order(), double>(
          dimensions, from, to, scale, [&](int axis, const Index3& point, double value) {
            Kokkos::atomic_add(&current(block, axis, cell + point), value);
          });
    });
  }
};

}  // namespace quintet::pic
