#include "physics/imc/material/linearisation.hpp"

#include <cassert>

#include "physics/imc/pointwise/fleck.hpp"

// The kernel that linearises each cell for a step, and prepares the coefficients of its random
// walks, which replace many collisions by one diffusion move. The Fleck factor f is the fraction of
// absorption that is kept; the rest is re-emitted at once, as "effective scattering". A band is the
// first few of a cell's groups, sorted by range_of(); a photon may change group within its band
// during one walk.
namespace quintet::imc {
namespace {

/// D = lambda / (3 (1 - 0.8 q)), for the total mean free path lambda and the fraction q of
/// collisions that absorb (docs/imc-methods.md, eq. 11). It gives diffusion the asymptotic decay
/// length of transport, to first order in q (Case, de Hoffmann and Placzek, 1953).
KOKKOS_INLINE_FUNCTION double diffusion_coefficient(double total_path, double absorbed) {
  return total_path / (3 * (1 - 0.8 * absorbed));
}

/// The distance, up to a constant factor, that a photon diffuses before an effective scattering.
KOKKOS_INLINE_FUNCTION double range_of(const Opacity& opacity) {
  return opacity.effective_fraction > 0
             ? opacity.mean_free_path / math::sqrt(opacity.effective_fraction)
             : unbounded;
}

/// Fills one cell's CellCoefficients and its part of the OpacityTable (docs/imc-methods.md, eqs. 3
/// and 4). It reduces the fault codes of MaterialView::sum().
struct Linearise {
  MaterialView materials;
  Groups groups;
  OpacityTable opacity_table;
  Array1<CellCoefficients> coefficients;
  Array2<double> sorted_tables;  ///< rows 0 to 2 belong to `opacity_table`; row 3 is planck_of()
  double time;                   ///< the middle of the step, in s
  double dt;
  double implicitness;  ///< the alpha in the Fleck factor
  bool random_walk;
  Array1<const double> heating;
  Array1<const double> reference_temperatures;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t& fault) const {
    const auto cell = static_cast<int>(index);
    Conditions state = materials.conditions(cell, time);
    Opacity* opacities = opacity_table.opacities + opacity_table.cell_offset(cell);
    CellCoefficients linearised{.temperature = state.temperature,
                                .heating = heating.size() > 0 ? heating(cell) : 0};
    double total_path = 0;
    PlanckDifference spectrum(state.temperature,
                              reference_temperatures.size() > 0 ? reference_temperatures(cell) : 0);
    for (state.group = 0; state.group < opacity_table.groups; ++state.group) {
      state.photon_energy = groups.centre(state.group);
      const double absorption =
          materials.sum(MaterialView::PropertyKind::absorption, cell, state, fault);
      const double scattering =
          materials.sum(MaterialView::PropertyKind::scattering, cell, state, fault);
      const double share = spectrum.fraction(groups, state.group);
      // Until the Fleck factor is known, these two hold the absorption and the scattering.
      opacities[state.group] = {.walk = {.absorption = absorption},
                                .effective_fraction = scattering};
      if (opacity_table.groups > 1) planck_of(cell)[state.group] = share;
      linearised.planck_opacity += share * absorption;
      if (share > 0) total_path += share / (absorption + scattering);
    }
    linearised.transport_opacity = 1 / total_path;
    const double capacity =
        materials.sum(MaterialView::PropertyKind::specific_heat, cell, state, fault);
    linearised.fleck =
        fleck_factor(state.temperature, capacity, linearised.planck_opacity, implicitness * dt);
    const double rate = linearised.fleck * linearised.planck_opacity * light_speed *
                        black_body_energy(state.temperature);
    // Only a heat capacity that rises faster than T^3 can let a cell emit more than it has.
    linearised.emission = math::min(rate * dt * materials.volume(cell), materials.energy(cell)) +
                          linearised.radiated_heating();
    coefficients(cell) = linearised;

    for (int group = 0; group < opacity_table.groups; ++group) {
      opacities[group] = split(opacities[group].walk.absorption,
                               opacities[group].effective_fraction, linearised.fleck);
    }
    if (opacity_table.groups == 1) return;
    sort_groups(cell);
    sum_bands(cell, linearised);
  }

  /// Work space for the fraction of the Planck spectrum in each group of a cell.
  [[nodiscard]] KOKKOS_FUNCTION double* planck_of(int cell) const {
    return &sorted_tables(3, opacity_table.cell_offset(cell));
  }

  /// Splits absorption into effective absorption, f sigma_a, and effective scattering, (1 - f)
  /// sigma_a. It allows a random walk within the group if few collisions would end it.
  [[nodiscard]] KOKKOS_FUNCTION Opacity split(double absorption, double scattering,
                                              double fleck) const {
    const double total = absorption + scattering;
    const double effective_scattering = (1 - fleck) * absorption;
    const double collisions = effective_scattering + scattering;
    Opacity opacity{.walk = {.min_clearance = unbounded,
                             .absorption = fleck * absorption,
                             .outscatter = opacity_table.groups > 1 ? effective_scattering : 0},
                    .mean_free_path = 1 / collisions,
                    .effective_fraction = collisions > 0 ? effective_scattering / collisions : 0};
    RandomWalkCoefficients& walk = opacity.walk;
    if (random_walk && walk.absorption + walk.outscatter < max_walk_loss * total) {
      walk.min_clearance = min_walk_depth / total;
      walk.diffusion = diffusion_coefficient(1 / total, walk.absorption / total);
    }
    return opacity;
  }

  /// Sorts a cell's groups by range_of(). It is an insertion sort that starts from the last step's
  /// order, which seldom changes.
  KOKKOS_FUNCTION void sort_groups(int cell) const {
    GroupBand* bands = opacity_table.bands + opacity_table.cell_offset(cell);
    double* min_clearance = opacity_table.min_clearance + opacity_table.cell_offset(cell);
    // Before the first sort every entry is still zero; afterwards no two are equal.
    const bool is_new = bands[0].group == bands[1].group;
    for (int sorted_index = 0; sorted_index < opacity_table.groups; ++sorted_index) {
      const int group = is_new ? sorted_index : bands[sorted_index].group;
      const double own = min_walk_depth *
                         range_of(opacity_table.opacities[opacity_table.cell_offset(cell) + group]);
      int slot = sorted_index;
      for (; slot > 0 && (min_clearance[slot - 1] > own ||
                          (min_clearance[slot - 1] == own && bands[slot - 1].group > group));
           --slot) {
        min_clearance[slot] = min_clearance[slot - 1];
        bands[slot].group = bands[slot - 1].group;
      }
      min_clearance[slot] = own;
      bands[slot].group = group;
    }
  }

  /// Accumulates the emission and Planck spectra over the sorted groups, and finds the
  /// Planck-weighted random-walk coefficients of each band.
  KOKKOS_FUNCTION void sum_bands(int cell, const CellCoefficients& linearised) const {
    const double fleck = linearised.fleck;
    const double whole = fleck * linearised.planck_opacity;
    // Running sums over the band so far, weighted by each group's share of the Planck spectrum.
    double planck = 0;
    double absorption = 0;
    double total_path = 0;
    double longest_path = 0;
    for (std::int64_t i = opacity_table.cell_offset(cell); i < opacity_table.cell_offset(cell + 1);
         ++i) {
      GroupBand& band = opacity_table.bands[i];
      const Opacity& opacity =
          opacity_table.opacities[opacity_table.cell_offset(cell) + band.group];
      const double share = planck_of(cell)[band.group];
      opacity_table.planck_cdf[i] = planck;
      opacity_table.emission_cdf[i] = whole > 0 ? absorption / whole : 0;
      planck += share;
      absorption += share * opacity.walk.absorption;
      total_path += share / (1 / opacity.mean_free_path + opacity.walk.absorption);
      longest_path = math::max(longest_path, 1 / opacity.walk.outscatter);
      // The fraction of re-emission that falls in groups outside the band, and so ends a walk.
      const double escape =
          i + 1 < opacity_table.cell_offset(cell + 1) ? math::max(1 - absorption / whole, 0.) : 0;
      const bool has_walk = random_walk && whole > 0 && fleck + escape < max_walk_loss;
      band.walk = {.min_clearance = has_walk ? opacity_table.min_clearance[i] : unbounded,
                   .diffusion = diffusion_coefficient(total_path / planck, fleck),
                   .absorption = absorption / planck,
                   .outscatter = absorption / planck * (1 / fleck - 1) * escape};
      band.longest_path = longest_path;
    }
  }
};

}  // namespace

Linearisation::Linearisation(const Options& options, int cells)
    : options_(options),
      edges_(to_device("imc::group_edges", options.group_edges)),
      coefficients_("imc::cell_coefficients", cells),
      opacities_("imc::opacities", std::int64_t{cells} * options.groups()),
      bands_("imc::bands", options.groups() > 1 ? opacities_.size() : 0),
      sorted_tables_("imc::sorted_tables", 4, bands_.size()) {}

OpacityTable Linearisation::opacity_table() const {
  const auto row = [&](std::size_t number) {
    return sorted_tables_.data() + number * bands_.size();
  };
  return {options_.groups(), opacities_.data(), bands_.data(), row(0), row(1), row(2)};
}

void Linearisation::linearise(const MaterialState& material_state, double time, double dt,
                              const Array1<const double>& heating,
                              const Array1<const double>& reference_temperatures) {
  assert(material_state.cell_count() == coefficients_.extent_int(0));
  std::int64_t fault = 0;
  Kokkos::parallel_reduce("imc::linearise", Range(0, material_state.cell_count()),
                          Linearise{material_state.view(), groups(), opacity_table(), coefficients_,
                                    sorted_tables_, time + 0.5 * dt, dt, options_.implicitness,
                                    options_.random_walk, heating, reference_temperatures},
                          Kokkos::Min<std::int64_t>(fault));
  material_state.throw_if_fault(fault);
}

}  // namespace quintet::imc
