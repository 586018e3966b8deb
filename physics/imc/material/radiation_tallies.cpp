#include "physics/imc/material/radiation_tallies.hpp"

#include <cassert>

#include "core/reductions.hpp"

namespace quintet::imc {

void RadiationTallies::record(const Array1<const double>& sums, double quantum, double dt) const {
  assert(std::ssize(sums) == layout.size() && scores.size() == sums.size());
  const RadiationTallies own = *this;
  Kokkos::parallel_for(
      "imc::record_scores", Range(0, layout.size()),
      KOKKOS_LAMBDA(std::int64_t i) { own.scores(i) = quantum * sums(i); });
  Kokkos::parallel_for(
      "imc::average_paths", Range(0, layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        for (int group = 0; group < own.layout.groups; ++group)
          own.scores(own.layout.track_length(cell, group)) /= light_speed * dt;
        if (!own.layout.has_noise()) return;
        own.scores(own.layout.noise(cell)) = quantum * math::sqrt(sums(own.layout.noise(cell)));
      });
}

void RadiationTallies::record(const std::vector<SourceSite>& sites, const Groups& groups) const {
  const RadiationTallies own = *this;
  const Array1<SourceSite> list = to_device("imc::initial_sites", sites);
  Kokkos::parallel_for(
      "imc::record_start", Range(0, std::ssize(sites)), KOKKOS_LAMBDA(std::int64_t i) {
        const SourceSite& site = list(i);
        PlanckIntegral integral;
        for (int group = 0; group < own.layout.groups; ++group) {
          const double energy =
              site.energy * groups.planck_fraction(group, site.temperature, integral);
          own.scores(own.layout.track_length(site.cell, group)) = energy;
          own.scores(own.layout.census(site.cell, group)) = energy;
        }
      });
}

double RadiationTallies::total_energy() const {
  const RadiationTallies own = *this;
  return sum_of(
      "imc::radiation_energy", layout.cells,
      KOKKOS_LAMBDA(std::int64_t cell) { return own.energy(cell); });
}

double RadiationTallies::total_leaked() const {
  // The leakage tallies follow those of the last cell.
  const double* leaked = scores.data() + layout.absorbed(layout.cells);
  return sum_of(
      "imc::leaked_energy", layout.noise(0) - layout.absorbed(layout.cells),
      KOKKOS_LAMBDA(std::int64_t i) { return leaked[i]; });
}

std::vector<SourceSite> initial_radiation(const Model& model, const Options& options,
                                          const MaterialState& material_state) {
  const StructuredGrid& grid = model.grid;
  // The radiation's temperature is its own if the deck gives one, or else the material's. A cell
  // with no specific heat has none, and takes imc.initial_temperature, or zero.
  const deck::Value* own = options.initial_radiation_temperature;
  const deck::Value* field = own != nullptr ? own : options.initial_temperature;
  const std::vector<double> given = field != nullptr
                                        ? values_by_cell(*field, grid, options.seed, /*least=*/0)
                                        : std::vector<double>(material_state.cell_count());
  const std::vector<double> material = to_host(material_state.view().temperature);
  std::vector<SourceSite> sites;
  for (int cell = 0; cell < material_state.cell_count(); ++cell) {
    const double temperature = own == nullptr && material[cell] > 0 ? material[cell] : given[cell];
    const Index3 ijk = grid.all().cell(cell);
    const double energy = black_body_energy(temperature) * grid.volume(ijk);
    if (energy > 0)
      sites.push_back({.bounds = cell_bounds(grid, ijk),
                       .energy = energy,
                       .temperature = temperature,
                       .cell = cell});
  }
  return sites;
}

}  // namespace quintet::imc
