#pragma once

#include "physics/pic/atomic/exchange.hpp"
#include "physics/pic/atomic/random_streams.hpp"

namespace quintet::pic {

/// Sums over transitions.
struct TransitionTotals {
  double radiated = 0;  ///< weight times photon energy, in eV
  double drawn = 0;     ///< the number of collisions that should have happened
  double refused = 0;   ///< of those, how many the cell's electrons were too light for

  constexpr void add(const TransitionTotals& other) {
    radiated += other.radiated;
    drawn += other.drawn;
    refused += other.refused;
  }
};

/// Samples the atomic transitions of a cell's ions, one ion after another, over one substep.
///
/// This is the null-collision method. Events are drawn at the cell's bounding rates, each with one
/// electron of the cell as its collision partner, and accepted with the probability of the true
/// rate for that pair over the bound. So the energy bins cost no accuracy.
///
/// A channel is one process that leaves a level, and an entry is an index into a CellLists.
struct TransitionKernel {
  using Partner = ElectronExchange::Partner;

  /// How far a cell has come. The kernel stops when the list of freed electrons is full, and
  /// resumes from here when the list has grown.
  struct CellProgress {
    int done = 0;  ///< the number of ions that are finished
    bool is_begun = false;
    double elapsed = 0;  ///< the time that the next ion has reached, in s, if `is_begun`
    Random random{};
    TransitionTotals totals;
  };

  SpeciesView ions;
  particles::CellLists ion_lists;
  ElectronSpectra spectra;
  RandomStreams streams;
  ElectronCurrent current;
  double seconds;               ///< the length of the substep
  Array1<double> first_bounds;  ///< by entry: the bound on an ion's rate in its first level
  Array1<CellProgress> cell_progress;
  Array1<particles::Particle> new_electrons;
  /// One value, which exceeds the list's size once it is full.
  Array1<std::int64_t> new_electron_count;

  /// A bound on an ion's rate, in 1/s. It is that of all the cell's ions, or if `is_own`, one from
  /// the energies at which this ion sees each electron.
  struct RateBound {
    double total = 0;
    bool is_own = false;
  };

  /// Adds up the ion's own bounds on its collision rate with each electron, until they pass `rate`.
  /// Returns their sum, and sets `partner` and the `bound` on the coefficient to the last one's.
  KOKKOS_INLINE_FUNCTION double sum_own_bounds(const ElectronExchange& ion, int level, double rate,
                                               Partner& partner, double& bound) const {
    const particles::CellLists& electrons = spectra.electrons;
    double sum = 0;
    for (std::int64_t place = electrons.starts(ion.cell);
         place < electrons.starts(ion.cell + 1) && sum <= rate; ++place) {
      const std::int64_t entry = spectra.by_energy(place);
      if (electrons.weight(entry) <= 0) continue;
      const int bin = energy_bin(ion.energy(entry));
      partner = {place, place};
      bound = spectra.coefficient_bound(spectra.cells(ion.cell), level, bin, bin);
      sum += spectra.density_unit * electrons.weight(entry) * bound;
    }
    return sum;
  }

  /// Chooses the cheaper of the two bounds. The cell's, `shared`, is far too high if some electrons
  /// move as fast as the ions spread, since recombination diverges for the slowest.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION RateBound choose_bound(std::int64_t cell, std::int64_t slot,
                                                              double shared) const {
    // A pass over this many electrons takes about as long as one attempted collision.
    constexpr double electrons_per_attempt = 8;
    const std::int64_t count = spectra.electrons.starts(cell + 1) - spectra.electrons.starts(cell);
    const double pass = 1 + static_cast<double>(count) / electrons_per_attempt;
    if (shared * seconds <= pass) return {shared};
    Random unused{};
    const int level = ions.arrays.state(slot);
    Partner last;
    double bound = 0;
    const double own = spectra.tables.decay_rates(level) +
                       sum_own_bounds(exchange_of(cell, slot, unused), level, shared, last, bound);
    return own * pass < shared ? RateBound{own, /*is_own=*/true} : RateBound{shared};
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION ElectronExchange exchange_of(std::int64_t cell,
                                                                    std::int64_t slot,
                                                                    Random& random) const {
    return {ions, spectra, static_cast<int>(cell / ion_lists.cells_per_tile), cell, slot, random};
  }

  /// Samples a group by its share of the collisions' bounding `rate`, and then an electron in it by
  /// weight. Sets `bound` to the group's bound on the rate coefficient.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Partner pick_partner(std::int64_t cell, int level,
                                                            double rate, Random& random,
                                                            double& bound) const {
    const std::int64_t first = spectra.electrons.starts(cell);
    double left = random() * rate / spectra.density_unit;
    std::int64_t begin = first;
    std::int64_t end = first;
    for (int i = 0; i < spectra.cells(cell).groups && left >= 0; ++i) {
      const ElectronSpectra::Group& group = spectra.groups(first + i);
      bound = spectra.coefficient_bound(spectra.cells(cell), level, group.lowest, group.highest);
      left -= group.weight * bound;
      begin = end;
      end += group.count;
    }
    return {spectra.pick(cell, begin, end, random()), begin};
  }

  /// Carries out an impact ionization. Returns false, having changed nothing, if the list of new
  /// electrons is full.
  KOKKOS_INLINE_FUNCTION bool ionize(ElectronExchange& ion, const AtomicProcess& channel,
                                     const Partner& partner, TransitionTotals& totals) const {
    const double left = ion.energy(spectra.by_energy(partner.place)) - channel.gap;
    const double ejected = EnergySharing(channel.gap, left).sample_slower(ion.random);
    if (!ion.can_supply(partner, channel.gap + ejected)) {
      totals.add({.drawn = 1, .refused = 1});
      return true;
    }
    const std::int64_t place = Kokkos::atomic_fetch_add(&new_electron_count(0), std::int64_t{1});
    if (place >= static_cast<std::int64_t>(new_electrons.size())) return false;
    ion.give(partner, -channel.gap - ejected);
    const Vector3 u = ion.lab_momentum(ejected, /*direction=*/{});
    new_electrons(place) = {
        ions.arrays.offset(ion.slot),  u,          ion.weight, new_id(ion.random),
        ions.cell(ion.tile, ion.slot), /*state=*/0};
    ion.recoil(channel.gap + ElectronExchange::energy_of(u));
    ions.arrays.set_state(ion.slot, channel.to);
    ++totals.drawn;
    return true;
  }

  /// Ends a transition down that emits a photon of this energy in the ion's frame.
  KOKKOS_INLINE_FUNCTION void radiate(ElectronExchange& ion, const AtomicProcess& channel,
                                      double photon, TransitionTotals& totals) const {
    const double in_lab = lorentz_factor(ion.frame) * photon;
    totals.radiated += ion.weight * in_lab;
    ion.recoil(in_lab - channel.gap);
    ions.arrays.set_state(ion.slot, channel.to);
  }

  /// Carries out any collision but an ionization. `second` is the entry of the electron that
  /// three-body recombination captures.
  KOKKOS_INLINE_FUNCTION void collide(ElectronExchange& ion, const AtomicProcess& channel,
                                      const Partner& partner, std::int64_t second,
                                      TransitionTotals& totals) const {
    const std::int64_t first = spectra.by_energy(partner.place);
    const bool is_radiative = channel.process == Process::radiative;
    const std::int64_t taken = is_radiative ? first : second;
    const std::int64_t spared = is_radiative ? -1 : first;
    const double released = channel.process == Process::excitation ? -channel.gap : channel.gap;
    ++totals.drawn;
    if ((released < 0 && !ion.can_supply(partner, channel.gap)) ||
        (channel.captures() && ion.capture<false>(taken, spared, current) < 0)) {
      ++totals.refused;
      return;
    }
    const double gain =
        released + (channel.captures() ? ion.capture<true>(taken, spared, current) : 0);
    if (is_radiative) return radiate(ion, channel, gain, totals);
    ion.give(partner, gain);
    ion.recoil(-released);
    ions.arrays.set_state(ion.slot, channel.to);
  }

  /// Attempts a collision, given the bound on their `rate` (docs/pic-methods.md, eq. 19a). It may
  /// be rejected as a null collision. Returns false if the list of new electrons is full.
  KOKKOS_INLINE_FUNCTION bool attempt_collision(ElectronExchange& ion, int level,
                                                const RateBound& rate,
                                                TransitionTotals& totals) const {
    const particles::CellLists& electrons = spectra.electrons;
    const RateTables& tables = spectra.tables;
    double bound = 0;
    Partner partner;
    if (rate.is_own) {
      sum_own_bounds(ion, level, ion.random() * rate.total, partner, bound);
    } else {
      partner = pick_partner(ion.cell, level, rate.total, ion.random, bound);
    }
    const std::int64_t first = spectra.by_energy(partner.place);
    // An electron that was captured earlier in the substep takes no part, and none plays two roles.
    if (electrons.weight(first) <= 0) return true;
    const std::int64_t second = spectra.by_energy(spectra.pick(
        ion.cell, electrons.starts(ion.cell), electrons.starts(ion.cell + 1), ion.random()));
    const bool has_second = second != first && electrons.weight(second) > 0;
    const double energy = ion.energy(first);
    double left = ion.random() * bound / ion.flux_factor(first);
    for (int i = tables.starts(level); i < tables.starts(level + 1); ++i) {
      const AtomicProcess& channel = tables.channels(i);
      if (channel.process == Process::three_body) {
        if (!has_second) continue;
        left -= spectra.cells(ion.cell).density * lorentz_factor(ion.frame) *
                ion.flux_factor(second) *
                channel.coefficient(tables.points.data(), energy, ion.energy(second));
      } else if (channel.process != Process::decay) {
        left -= channel.coefficient(tables.points.data(), energy, /*captured=*/0);
      }
      if (!(left < 0)) continue;
      if (channel.process == Process::ionization) return ionize(ion, channel, partner, totals);
      collide(ion, channel, partner, second, totals);
      break;
    }
    return true;
  }

  /// Attempts a decay, which a moving ion's slower clock may turn into a null event.
  KOKKOS_INLINE_FUNCTION void attempt_decay(ElectronExchange& ion, int level,
                                            TransitionTotals& totals) const {
    const RateTables& tables = spectra.tables;
    double left = ion.random() * tables.decay_rates(level) * lorentz_factor(ion.frame);
    for (int i = tables.starts(level); i < tables.starts(level + 1); ++i) {
      const AtomicProcess& channel = tables.channels(i);
      if (channel.process != Process::decay) continue;
      left -= channel.factor;
      if (left < 0) return radiate(ion, channel, channel.gap, totals);
    }
  }

  /// Advances one ion, whose rate has the cell's bound `shared`, to the end of the substep. Returns
  /// false if it had to stop; `progress` is then as it was before the event that stopped it.
  KOKKOS_INLINE_FUNCTION bool advance_ion(std::int64_t cell, std::int64_t slot, double shared,
                                          CellProgress& progress) const {
    RateBound rate = choose_bound(cell, slot, shared);
    while (true) {
      Random random = progress.random;
      const double number = random();
      // Most ions stop here, without a logarithm: -ln(x) > 1 - x.
      if (1 - number >= rate.total * (seconds - progress.elapsed)) return true;
      const double elapsed = progress.elapsed - math::log(number) / rate.total;
      if (elapsed >= seconds) return true;
      const int level = ions.arrays.state(slot);
      const RateBound collisions{rate.total - spectra.tables.decay_rates(level), rate.is_own};
      ElectronExchange ion = exchange_of(cell, slot, random);
      if (random() * rate.total >= collisions.total) {
        attempt_decay(ion, level, progress.totals);
      } else if (!attempt_collision(ion, level, collisions, progress.totals)) {
        return false;
      }
      if (const int next = ions.arrays.state(slot); next != level)
        rate = choose_bound(cell, slot, spectra.rate_bound(cell, next));
      progress.elapsed = elapsed;
      progress.random = random;
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    const std::int64_t begin = ion_lists.starts(cell);
    const std::int64_t count = ion_lists.starts(cell + 1) - begin;
    if (count == 0) return;
    CellProgress progress = cell_progress(cell);
    for (; progress.done < count; ++progress.done) {
      const std::int64_t slot = ion_lists.entries(begin + progress.done).slot;
      const double total = progress.is_begun ? spectra.rate_bound(cell, ions.arrays.state(slot))
                                             : first_bounds(begin + progress.done);
      if (!progress.is_begun)
        progress = {progress.done, /*is_begun=*/true, /*elapsed=*/0,
                    streams.for_particle(ions.arrays.ids[slot]), progress.totals};
      if (!advance_ion(cell, slot, total, progress)) break;
      progress.is_begun = false;
    }
    cell_progress(cell) = progress;
  }
};

}  // namespace quintet::pic
