#pragma once

#include "physics/pic/atomic/electron_current.hpp"
#include "physics/pic/atomic/spectra.hpp"

namespace quintet::pic {

/// The energy and charge that one transition of an ion exchanges with the electrons of its cell.
/// Energies are in eV, and in the ion's frame unless they are said to be the lab's. A function with
/// `commits` false is a dry run, which changes nothing.
struct ElectronExchange {
  const SpeciesView& ions;
  const ElectronSpectra& spectra;
  int tile;
  std::int64_t cell;  ///< the cell's linear index in the cell lists
  std::int64_t slot;  ///< the ion's index into its species' arrays
  Random& random;
  double weight = ions.arrays.weight(slot);
  Vector3 frame = ions.arrays.momentum(slot);
  /// The sum of weight times the lab energy that electrons have gained so far.
  double lab_gain = 0;

  /// A colliding electron: its place in ElectronSpectra::by_energy, and where its bin begins there.
  struct Partner {
    std::int64_t place = 0;
    std::int64_t begin = 0;
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION static double energy_of(const Vector3& u) {
    return electron_rest_ev * kinetic_energy(u);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double energy(std::int64_t entry) const {
    return energy_of(seen_from(frame, spectra.electrons.momentum(entry)));
  }
  /// 1 - v_ion . v_electron: the electron's density in the ion's frame, over gamma_ion times that
  /// in the lab.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double flux_factor(std::int64_t entry) const {
    const Vector3 u = spectra.electrons.momentum(entry);
    return 1 - dot(frame, u) / (lorentz_factor(frame) * lorentz_factor(u));
  }

  /// The lab momentum of an electron with this energy. A zero `direction` gives a random one.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vector3 lab_momentum(double energy,
                                                            Vector3 direction) const {
    if (dot(direction, direction) == 0) {
      const double cosine = 2 * random() - 1;
      direction = about_axis(cosine, math::sqrt(1 - cosine * cosine), random());
    }
    const double k = energy / electron_rest_ev;
    return seen_from(-1.0 * frame, math::sqrt(k * (k + 2) / dot(direction, direction)) * direction);
  }

  KOKKOS_INLINE_FUNCTION void set_energy(std::int64_t entry, double energy) {
    const Vector3 before = spectra.electrons.momentum(entry);
    const Vector3 after = lab_momentum(energy, seen_from(frame, before));
    lab_gain += spectra.electrons.weight(entry) * (energy_of(after) - energy_of(before));
    spectra.electrons.set_momentum(entry, after);
  }

  /// Adds `gain` to each of as many electrons as the ion's weight: to the partner, and if its
  /// weight is too small, to the next ones in its bin or above. Returns the weight that is left
  /// over.
  template <bool commits>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double give_to_partners(const Partner& partner,
                                                               double gain) {
    const std::int64_t count = spectra.electrons.starts(cell + 1) - partner.begin;
    double left = weight;
    for (std::int64_t i = 0; i < count && left > rounding(); ++i) {
      const std::int64_t entry =
          spectra.by_energy(partner.begin + (partner.place - partner.begin + i) % count);
      const double own = spectra.electrons.weight(entry);
      if (own <= 0) continue;
      const double share = math::min(own, left);
      const double after = energy(entry) + gain * (share / own);
      if (after < 0) continue;
      left -= share;
      if (commits) set_energy(entry, after);
    }
    return left > rounding() ? left : 0;
  }

  /// Shares `total`, a weight times an energy, among all the cell's electrons: a gain equally, and
  /// a loss in proportion to their energies. Returns false, and does nothing, if they cannot bear
  /// it.
  template <bool commits>
  KOKKOS_INLINE_FUNCTION bool give_to_all(double total) {
    const particles::CellLists& electrons = spectra.electrons;
    double sum = 0;
    for (std::int64_t entry = electrons.starts(cell); entry < electrons.starts(cell + 1); ++entry)
      sum += math::max(electrons.weight(entry), 0.0) * (total < 0 ? energy(entry) : 1);
    if (sum == 0 || sum + total < 0) return false;
    for (std::int64_t entry = electrons.starts(cell); commits && entry < electrons.starts(cell + 1);
         ++entry) {
      if (electrons.weight(entry) > 0)
        set_energy(entry,
                   total < 0 ? energy(entry) * (1 + total / sum) : energy(entry) + total / sum);
    }
    return true;
  }

  /// Whether the cell's electrons can supply `cost` for each real ion.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool can_supply(const Partner& partner, double cost) {
    return give_to_partners<false>(partner, -cost) == 0 || give_to_all<false>(-weight * cost);
  }

  /// Gives the cell's electrons `gain` for each real ion.
  KOKKOS_INLINE_FUNCTION void give(const Partner& partner, double gain) {
    const double left = give_to_partners<true>(partner, gain);
    if (left > 0) give_to_all<true>(left * gain);
  }

  /// Removes the ion's weight from the electrons of its cell, starting at entry `first` and
  /// skipping `spared`. Returns their mean energy, or -1 if there are too few.
  template <bool commits>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double capture(std::int64_t first, std::int64_t spared,
                                                      const ElectronCurrent& current) {
    const particles::CellLists& electrons = spectra.electrons;
    const std::int64_t begin = electrons.starts(cell);
    const std::int64_t count = electrons.starts(cell + 1) - begin;
    const Vector3 to = ions.arrays.offset(slot);
    double wanted = weight;
    double sum = 0;
    for (std::int64_t i = 0; i < count && wanted > rounding(); ++i) {
      const std::int64_t entry = begin + (first - begin + i) % count;
      const double own = electrons.weight(entry);
      if (own <= 0 || entry == spared) continue;
      const double share = own - wanted > rounding() ? wanted : own;
      wanted -= share;
      sum += share * energy(entry);
      if (!commits) continue;
      lab_gain -= share * energy_of(electrons.momentum(entry));
      const std::int64_t taken = electrons.entries(entry).slot;
      current.deposit(ions, tile, slot, share, electrons.arrays(entry).offset(taken),
                      {{{to[0], 0}, {to[1], 0}, {to[2], 0}}}, /*path=*/{});
      electrons.arrays(entry).set(particles::attribute::weight, taken, own - share);
      if (share == own) electrons.arrays(entry).discard(taken);
    }
    return wanted > rounding() ? -1 : sum / weight;
  }

  /// Ends a transition, in which each real ion has put the lab energy `spent` into its level and
  /// into photons. A moving ion recoils along its path, so that the lab energy is conserved.
  KOKKOS_INLINE_FUNCTION void recoil(double spent) {
    if (dot(frame, frame) == 0) return;
    const double excess = lab_gain + weight * spent;
    const double k = kinetic_energy(frame) - excess / (weight * ions.mass * electron_rest_ev);
    if (k > 0) {
      ions.arrays.set_momentum(slot, math::sqrt(k * (k + 2) / dot(frame, frame)) * frame);
    } else {
      // An ion with less momentum than the electrons have exchanged counts as at rest.
      frame = {};
      give_to_all<true>(-excess);
    }
  }

  /// A remainder of weight below this is the rounding error of the stored weights.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double rounding() const {
    return (ions.arrays.precision == particles::Precision::single ? 1e-6 : 1e-14) * weight;
  }
};

}  // namespace quintet::pic
