#pragma once

#include <cstdint>

#include "physics/mc/neutron/kinematics.hpp"
#include "physics/mc/tables/energy_grid.hpp"

// The continuous-energy data of one nuclide, on the device. Energies are in eV, and cross sections
// in barns.
namespace quintet::mc {

/// A nuclide's cross sections at one energy. Inelastic scattering is total - elastic - absorption.
struct MicroscopicCrossSections {
  double total = 0;
  double elastic = 0;
  double absorption = 0;  ///< including fission
  double fission = 0;
  double nu_fission = 0;
};

/// One reaction's cross section on the nuclide's energy grid, from the threshold index `first` on.
struct PartialCrossSection {
  int first = 0;
  TableView<double> micro_xs;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double at(const InterpolationPoint& position) const {
    const auto value = [&](int i) { return i >= 0 && i < micro_xs.size ? micro_xs[i] : 0; };
    const int i = position.index - first;
    return interpolate_linearly(value(i), value(i + 1), position.fraction);
  }
};

/// A reaction that emits neutrons.
struct Reaction {
  bool in_centre_of_mass = false;
  TableView<ReactionProduct> products;  ///< the prompt ones first
  /// For fission, an upper bound over all energies on the share of the neutrons that are delayed.
  /// A random number above it picks a prompt neutron without evaluating any yield.
  double delayed_fraction_bound = 0;
};

/// The inelastic reactions, or the fission reactions, of a nuclide, of which a collision picks one.
struct ReactionSet {
  TableView<Reaction> reactions;  ///< by rising threshold
  int first_point = 0;            ///< the grid point below which no reaction is open
  TableView<int> row_starts;      ///< where each grid point's row starts, from `first_point` on
  /// For each point, cumulative cross sections of the open reactions; empty if there is only one
  /// reaction.
  TableView<double> rows;

  /// Samples a reaction in proportion to its cross section. Returns null if none is open.
  KOKKOS_FORCEINLINE_FUNCTION const Reaction* pick(const InterpolationPoint& position,
                                                   Random& random) const {
    if (rows.empty()) return reactions.data;
    const TableView<double> low = row(position.index);
    const TableView<double> high = row(position.index + 1);
    // Interpolating linearly is the same as picking one of the two grid points at random.
    const double low_share = low.empty() ? 0 : (1 - position.fraction) * low.back();
    const double high_share = high.empty() ? 0 : position.fraction * high.back();
    if (low_share + high_share <= 0) return nullptr;
    const TableView<double> sums = random() * (low_share + high_share) < low_share ? low : high;
    return &reactions[sample_cumulative(sums, random)];
  }

  /// The mean number of neutrons from the reactions that pick() samples; 1 if none is open.
  [[nodiscard]] QUINTET_OUT_OF_LINE double mean_yield(InterpolationPoint position,
                                                      double energy) const {
    const auto yield_of = [&](const Reaction& reaction) {
      double sum = 0;
      for (const ReactionProduct& product : reaction.products) sum += product.yield(energy);
      return sum;
    };
    if (rows.empty()) return reactions.empty() ? 1 : yield_of(reactions[0]);
    const TableView<double> low = row(position.index);
    const TableView<double> high = row(position.index + 1);
    double neutrons = 0;
    double sum = 0;
    for (int i = 0; i < high.size; ++i) {
      const double next = interpolate_linearly(low.empty() ? 0 : low[math::min(i, low.size - 1)],
                                               high[i], position.fraction);
      if (next > sum) neutrons += (next - sum) * yield_of(reactions[i]);
      sum = next;
    }
    return sum > 0 ? neutrons / sum : 1;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TableView<double> row(int point) const {
    const int i = point - first_point;
    return i < 0 ? TableView<double>{}
                 : rows.slice(row_starts[i], row_starts[i + 1] - row_starts[i]);
  }
};

/// Probability tables for the unresolved resonance range (Levitt, Nucl. Sci. Eng. 49, 1972). At
/// each energy, every band is a set of cross sections with a probability.
struct ProbabilityTables {
  struct Band {
    double elastic = 0;
    double fission = 0;
    double capture = 0;
  };

  /// `lowest` and `highest` are the energies at which the range starts and ends. By default it is
  /// empty, as for a nuclide without tables.
  double lowest = unbounded;
  double highest = 0;
  TableView<double> energies;
  int band_count = 0;
  /// By energy and band, the probability of all earlier bands, times `cdf_unit`.
  TableView<std::int32_t> cdf;
  static constexpr double cdf_unit = 0x1p30;
  /// By energy, then by band.
  TableView<Band> bands;
  /// Whether interpolation in energy is log-log. Then `energies` and `bands` hold logarithms, with
  /// minus infinity for a cross section that is not positive.
  bool is_logarithmic = false;
  /// Whether the bands are factors on the smooth cross sections. The smooth ones are those on the
  /// nuclide's energy grid, which average over the resonances.
  bool multiplies_smooth = false;
  /// Absorption other than fission and capture. It is empty if the bands are factors: (n,p) and
  /// (n,alpha) go through the same resonances as capture, and so take its factor.
  PartialCrossSection other_absorption;

  /// One band, at the tables' energies on either side of a neutron's.
  struct Sample {
    const Band* low;
    const Band* high;
    double fraction;  ///< of the way from `low` to `high`
  };

  /// An energy as `energies` holds it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double place(double energy, double log_energy) const {
    return is_logarithmic ? log_energy : energy;
  }

  /// The band that the uniform number `choice` selects, at a place() in the interval `row`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Sample sample(int row, double at, double choice) const {
    const auto quantile = static_cast<std::int32_t>(choice * cdf_unit);
    const int first = row * band_count;
    // Counting vectorises, and has no chain of loads as a binary search has.
    int low = 0;
    int high = 0;
    for (int i = first; i < first + band_count; ++i) {
      low += static_cast<int>(cdf[i] <= quantile);
      high += static_cast<int>(cdf[i + band_count] <= quantile);
    }
    return {&bands[first + low - 1], &bands[first + band_count + high - 1],
            (at - energies[row]) / (energies[row + 1] - energies[row])};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Band interpolate(const Sample& band) const {
    const auto blend = [&](double a, double b) {
      const double value = interpolate_linearly(a, b, band.fraction);
      if (!is_logarithmic) return math::max(value, 0.);
      return math::min(a, b) > -unbounded ? math::exp(value) : 0;
    };
    return {blend(band.low->elastic, band.high->elastic),
            blend(band.low->fission, band.high->fission),
            blend(band.low->capture, band.high->capture)};
  }
};

/// The parts of the energy that a fission releases, and two sums of them, as indices of
/// Nuclide::fission_release.
struct FissionRelease {
  static constexpr int mt = 458;           ///< ENDF's number for these data
  static constexpr int charged_parts = 2;  ///< the fragments and the electrons
  static constexpr int local_parts = 4;    ///< those, and the prompt and delayed photons
  static constexpr int prompt = 4;
  static constexpr int recoverable = 5;
};

/// One nuclide at one temperature.
struct Nuclide {
  EnergyGrid grid;
  /// At each energy of `grid`.
  TableView<MicroscopicCrossSections> micro_xs;
  double mass = 1;            ///< in neutron masses
  double thermal_energy = 0;  ///< kT
  double fission_energy = 0;  ///< released by one fission
  /// A serial number, which is the same at all temperatures of a nuclide. It selects the random
  /// number that picks the probability-table band, so that different nuclides pick independently.
  int number = 0;
  ProbabilityTables unresolved;
  AngleDistribution elastic;
  ReactionSet inelastic;
  ReactionSet fission;
  Function1D nu;                           ///< neutrons from a fission, prompt and delayed
  TableView<PartialCrossSection> tallied;  ///< the reactions that tallies name
  /// In eV; see FissionRelease. It is empty unless the data have it and a tally needs it.
  TableView<Function1D> fission_release;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_unresolved(double energy) const {
    return energy > unresolved.lowest && energy < unresolved.highest;
  }

  /// Interpolates the cross sections. In the unresolved range, a hash of the particle's `key` and
  /// its energy selects the band, which therefore stays the same until the energy changes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MicroscopicCrossSections
  cross_sections(const InterpolationPoint& position, double energy, std::uint64_t key) const {
    if (!is_unresolved(energy)) return smooth_at(position);
    // Copying the members keeps the common case above out of the memory that a call returns in.
    const auto [total, elastic_xs, absorption, fission_xs, nu_fission] =
        in_band(position, energy, key);
    return {total, elastic_xs, absorption, fission_xs, nu_fission};
  }

  /// `row` is the interval of the probability tables' energies that holds `energy`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ProbabilityTables::Sample sample_band(
      int row, double energy, double log_energy, std::uint64_t key) const {
    return unresolved.sample(row, unresolved.place(energy, log_energy),
                             Random{key ^ bits_of(energy)}.ahead(number));
  }

  /// In the unresolved range, the part of cross_sections() that the band gives.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MicroscopicCrossSections
  band_cross_sections(const ProbabilityTables::Sample& sample, double energy) const {
    ProbabilityTables::Band band = unresolved.interpolate(sample);
    if (unresolved.multiplies_smooth) {
      const InterpolationPoint position = grid.find(energy);
      const MicroscopicCrossSections smooth = smooth_at(position);
      band.elastic *= smooth.elastic;
      band.fission *= smooth.fission;
      band.capture *= smooth.absorption - smooth.fission;
    }
    if (fission.reactions.empty()) return {band.elastic + band.capture, band.elastic, band.capture};
    const double absorption = band.fission + band.capture;
    return {band.elastic + absorption, band.elastic, absorption, band.fission,
            nu(energy) * band.fission};
  }

  /// The factor by which a band has multiplied all absorption besides fission.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double capture_factor(
      const InterpolationPoint& position, const MicroscopicCrossSections& banded) const {
    const MicroscopicCrossSections smooth = smooth_at(position);
    const double whole = smooth.absorption - smooth.fission;
    return whole > 0 ? (banded.absorption - banded.fission) / whole : 0;
  }

  /// In the unresolved range, the rest: inelastic scattering, and the `other` absorption.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static MicroscopicCrossSections beside_bands(
      const MicroscopicCrossSections& smooth, double other) {
    return {.total = math::max(smooth.total - smooth.elastic - smooth.absorption, 0.) + other,
            .absorption = other};
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MicroscopicCrossSections
  smooth_at(const InterpolationPoint& position) const {
    const MicroscopicCrossSections& low = micro_xs[position.index];
    const MicroscopicCrossSections& high = micro_xs[position.index + 1];
    const double f = position.fraction;
    return {interpolate_linearly(low.total, high.total, f),
            interpolate_linearly(low.elastic, high.elastic, f),
            interpolate_linearly(low.absorption, high.absorption, f),
            interpolate_linearly(low.fission, high.fission, f),
            interpolate_linearly(low.nu_fission, high.nu_fission, f)};
  }

  [[nodiscard]] QUINTET_OUT_OF_LINE MicroscopicCrossSections in_band(InterpolationPoint position,
                                                                     double energy,
                                                                     std::uint64_t key) const {
    const double log_energy = unresolved.is_logarithmic ? math::log(energy) : 0;
    const int row = find_grid_interval(unresolved.energies, unresolved.place(energy, log_energy));
    MicroscopicCrossSections sum =
        band_cross_sections(sample_band(row, energy, log_energy, key), energy);
    const MicroscopicCrossSections rest =
        beside_bands(smooth_at(position), unresolved.other_absorption.at(position));
    sum.total += rest.total;
    sum.absorption += rest.absorption;
    return sum;
  }
};

}  // namespace quintet::mc
