#include "physics/imc/difference/difference_formulation.hpp"

#include "core/reductions.hpp"
#include "core/temporary.hpp"
#include "physics/imc/difference/plateaus.hpp"

namespace quintet::imc {
namespace {

/// Estimates the comoving energy density that each cell's radiation will have in the step. It is
/// the present one, drawn towards the gas's a T^4 as far as the cell absorbs.
Array1<double> find_levels(const DifferenceSources& sources, const RadiationTallies& radiation) {
  const auto levels = temporary<double>("imc::levels", sources.layout.cells);
  Kokkos::parallel_for(
      "imc::find_levels", Range(0, sources.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        const CellCoefficients& gas = sources.emitters.coefficients(cell);
        const double depth = gas.planck_opacity * light_speed * sources.emitters.dt;
        const double present = math::max(radiation.energy(cell), 0.) /
                               (sources.emitters.materials.volume(cell) *
                                ReferenceField::energy_ratio(sources.boosts[cell]));
        levels(cell) = (present + depth * black_body_energy(gas.temperature)) / (1 + depth);
      });
  return levels;
}

void set_reference(const DifferenceSources& sources, const Plateaus& plateaus,
                   const Array1<const double>& levels) {
  Kokkos::parallel_for(
      "imc::reference_spectra", Range(0, 2), KOKKOS_LAMBDA(std::int64_t plateau) {
        const double energy = plateau == 0 && plateaus.low > 0 ? plateaus.low : plateaus.high;
        // With no reference at all, only the round-off of the sources has this spectrum.
        const double temperature = energy > 0 ? black_body_temperature(energy) : 1;
        PlanckDifference planck(temperature, 0);
        PlanckDifference change(temperature, temperature);
        for (int group = 0; group < sources.layout.groups; ++group) {
          sources.spectra(plateau, group) = planck.fraction(sources.emitters.groups, group);
          sources.flux_spectra(plateau, group) = change.fraction(sources.emitters.groups, group);
        }
      });
  Kokkos::parallel_for(
      "imc::set_reference", Range(0, sources.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        const int plateau = plateaus.plateau_of(levels(cell));
        sources.references(cell) = ReferenceField::moving(
            plateau == 0 ? plateaus.low : plateaus.high, sources.boosts[cell], plateau);
      });
}

Array1<double> temperatures_of(const Array1<const ReferenceField>& references) {
  const auto cells = static_cast<std::int64_t>(references.size());
  const auto temperatures = temporary<double>("imc::reference_temperatures", cells);
  Kokkos::parallel_for(
      "imc::find_reference_temperatures", Range(0, cells), KOKKOS_LAMBDA(std::int64_t cell) {
        temperatures(cell) = black_body_temperature(references(cell).comoving_energy);
      });
  return temperatures;
}

/// The sum of the absolute energies that photons would carry with the present reference, to which
/// their noise is proportional.
double sampled_energy(const DifferenceSources& sources, const RadiationTallies& radiation) {
  // Negative photons from a face count this many times, since their noise falls on a few cells.
  constexpr double face_penalty = 2;
  return reproducible_sum_of(
      "imc::sampled_energy", sources.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        const DifferenceSources::Energies energies = sources.during_step(static_cast<int>(cell));
        double total =
            math::abs(radiation.energy(cell) -
                      sources.references(cell).energy * sources.emitters.materials.volume(cell));
        for (int number = 0; number < TermIndex::count; ++number) {
          const TermIndex term(number);
          const double factor = term.kind == Term::jump && energies[number] < 0 ? face_penalty : 1;
          total += (term.is_paired() ? 2 : factor) * math::abs(energies[number]);
        }
        return total;
      });
}

/// Sets the unsampled radiation to the whole of it, with the last reference's momentum.
void copy_unsampled(const DifferenceSources& sources, const RadiationTallies& radiation,
                    const Array1<const double>& momenta) {
  Kokkos::parallel_for(
      "imc::copy_unsampled", Range(0, sources.layout.cells), KOKKOS_LAMBDA(std::int64_t cell) {
        for (int group = 0; group < sources.layout.groups; ++group)
          sources.unsampled(cell, group) = radiation.scores(radiation.layout.census(cell, group));
        sources.unsampled_flux(cell) = {momenta(3 * cell), momenta(3 * cell + 1),
                                        momenta(3 * cell + 2)};
      });
}

/// Subtracts the reference from the unsampled radiation, and returns the energy that the new
/// photons will have.
ExtraEmission subtract_reference(const DifferenceSources& sources) {
  const std::int64_t cells = sources.layout.cells;
  const auto sums = temporary<ExtraEmission>("imc::difference_energies", cells);
  Kokkos::parallel_for(
      "imc::subtract_reference", Range(0, cells), KOKKOS_LAMBDA(std::int64_t cell) {
        const ReferenceField& own = sources.references(cell);
        const double volume = sources.emitters.materials.volume(cell);
        std::array<double, 2> gross{};  // in the volume, and from the faces
        for (int group = 0; group < sources.layout.groups; ++group) {
          double& energy = sources.unsampled(cell, group);
          energy = significant_difference(
              energy, own.energy * volume * sources.spectra(own.plateau, group));
          gross[0] += math::abs(energy);
        }
        Vector3& flux = sources.unsampled_flux(cell);
        for (int axis = 0; axis < 3; ++axis)
          flux[axis] = significant_difference(flux[axis], own.flux[axis] * volume);
        gross[0] += math::sqrt(fused_dot(flux, flux));
        const DifferenceSources::Energies energies = sources.during_step(static_cast<int>(cell));
        for (int number = 0; number < TermIndex::count; ++number) {
          const TermIndex term(number);
          gross[term.face < 0 ? 0 : 1] += (term.is_paired() ? 2 : 1) * math::abs(energies[number]);
        }
        const Importance& importance = sources.emitters.importance;
        sums(cell) = {gross[0] + gross[1],
                      gross[0] * importance.of_cell(cell) + gross[1] * importance.of_source(cell)};
      });
  // Russian roulette may add to the energy, which must still fit in a double's whole numbers.
  constexpr double headroom = 4;
  return {headroom * reproducible_sum_of(
                         "imc::difference_energy", cells,
                         KOKKOS_LAMBDA(std::int64_t cell) { return sums(cell).energy; }),
          reproducible_sum_of(
              "imc::weighted_difference_energy", cells,
              KOKKOS_LAMBDA(std::int64_t cell) { return sums(cell).weighted_energy; })};
}

/// The number of cells that have a reference, each counted by the reference's share of its thermal
/// energy.
double radiating_cells(const DifferenceSources& sources) {
  return reproducible_sum_of(
      "imc::radiating_cells", sources.layout.cells, KOKKOS_LAMBDA(std::int64_t cell) {
        const MaterialView& gas = sources.emitters.materials;
        const double energy = sources.references(cell).energy * gas.volume(cell);
        return energy / (energy + gas.energy(cell));
      });
}

/// Adds the reference to a cell's tallies, and records its momentum.
struct AddReference {
  DifferenceSources sources;
  RadiationTallies radiation;
  Array1<double> momenta;

  KOKKOS_FUNCTION void add(std::int64_t first, const Array2<double>& spectra, int plateau,
                           double energy) const {
    for (int group = 0; group < sources.layout.groups; ++group)
      radiation.scores(first + group) += energy * spectra(plateau, group);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const TallyLayout& layout = sources.layout;
    const ReferenceField& own = sources.references(cell);
    const double volume = sources.emitters.materials.volume(cell);
    radiation.scores(layout.absorbed(cell)) -= sources.net_emission(cell);
    add(layout.track_length(cell, 0), sources.spectra, own.plateau, own.energy * volume);
    add(layout.census(cell, 0), sources.spectra, own.plateau, own.energy * volume);
    for (int axis = 0; axis < 3; ++axis) momenta(3 * cell + axis) = own.flux[axis] * volume;
    const Index3 ijk = sources.cells().all.cell(cell);
    for (int face = 0; face < 6; ++face) {
      if (!layout.leaks_through(face, ijk)) continue;
      const double outward = (2 * (face % 2) - 1) * own.flux[face / 2];
      const double swept = sources.swept_volume(cell, face / 2);
      add(layout.leaked(face, ijk, 0), sources.spectra, own.plateau, swept * own.energy / 4);
      add(layout.leaked(face, ijk, 0), sources.flux_spectra, own.plateau, swept * outward / 2);
    }
  }
};

}  // namespace

double DifferenceFormulation::bytes(std::int64_t cells, int groups) {
  // A cell has three numbers for each term, nine others, and its sums in Cancellation.
  const int sums = 2 * groups + 3;
  const int numbers =
      3 * TermIndex::count + 9 + groups + sums * (TallyAccumulator::copies_of(cells * sums) + 1);
  return static_cast<double>(cells) *
         static_cast<double>(sizeof(ReferenceField) + numbers * sizeof(double));
}

DifferenceFormulation::DifferenceFormulation(const Model& model, const Options& options,
                                             const RadiationTallies& radiation,
                                             const MaterialMotion& motion,
                                             const Communicator& ranks)
    : model_(model),
      radiation_(radiation),
      ranks_(ranks),
      min_photons_per_cell_(options.min_photons_per_cell),
      cancellation_(radiation.layout.cells, options.groups()),
      photons_(radiation.layout.cells, options.seed),
      incoming_("imc::incoming_temperatures", radiation.layout.first_of_face[6]),
      momenta_("imc::reference_momenta", 3 * radiation.layout.cells) {
  const std::int64_t cells = radiation.layout.cells;
  sources_.layout = radiation.layout;
  sources_.boosts = motion.boosts();
  sources_.references = Array1<ReferenceField>("imc::references", cells);
  sources_.spectra = Array2<double>("imc::reference_spectra", 2, options.groups());
  sources_.flux_spectra = Array2<double>("imc::reference_flux_spectra", 2, options.groups());
  sources_.unsampled = Array2<double>("imc::unsampled_energies", cells, options.groups());
  sources_.unsampled_flux = Array1<Vector3>("imc::unsampled_fluxes", cells);
  sources_.incoming = incoming_;
}

void DifferenceFormulation::plan(std::int64_t step, PhotonEmitter& emission,
                                 const std::vector<SourceSite>& sites, const ParticleSpan& census,
                                 double quantum, const Array1<double>& gross) {
  copy_unsampled(sources_, radiation_, momenta_);
  cancellation_.apply(census, quantum, sources_, gross, ranks_);
  ExtraEmission extra = subtract_reference(sources_);
  extra.least_photons = min_photons_per_cell_ * radiating_cells(sources_);
  emission.allocate(sites, gross, extra);
  sources_.emitters.budget = emission.emitters().budget;
  photons_.plan(sources_, step);
}

/// Moves to `incoming_` the black bodies that cover a cell's face for the whole step, so that they
/// cancel against the reference before any photon is sampled.
void DifferenceFormulation::take_black_bodies(std::vector<SourceSite>& sites) {
  if (incoming_.size() == 0) return;
  const StructuredGrid& grid = model_.grid;
  std::vector<double> temperatures(incoming_.size());
  std::erase_if(sites, [&](const SourceSite& site) {
    const int face = model_.sources[site.source].face;
    if (face < 0) return false;
    const Index3 ijk = grid.all().cell(site.cell);
    const double area = grid.volume(ijk) / cell_bounds(grid, ijk).width(face / 2);
    const double whole =
        0.25 * light_speed * black_body_energy(site.temperature) * area * sources_.emitters.dt;
    double& temperature = temperatures[sources_.vacuum_face(face, ijk)];
    if (temperature > 0 || significant_difference(site.energy, whole) != 0) return false;
    temperature = site.temperature;
    return true;
  });
  copy_to_device(incoming_, temperatures);
}

/// Takes the proposed reference that leaves the photons least to carry, or none if that is clearly
/// better. The margin lets a region keep its reference though it has little of the energy.
Array1<const double> DifferenceFormulation::choose_reference(const PhotonEmitter& emission,
                                                             std::vector<SourceSite>& sites) {
  constexpr double margin = 1.05;
  sources_.emitters = emission.emitters();
  sources_.slopes = emission.slopes();
  take_black_bodies(sites);
  const Array1<double> levels = find_levels(sources_, radiation_);
  Plateaus best;
  set_reference(sources_, best, levels);
  double least = margin * sampled_energy(sources_, radiation_);
  for (const Plateaus& plateaus : propose_plateaus(levels, sources_.emitters.materials.volume)) {
    set_reference(sources_, plateaus, levels);
    const double energy = sampled_energy(sources_, radiation_);
    if (energy >= least) continue;
    least = energy;
    best = plateaus;
  }
  set_reference(sources_, best, levels);
  return temperatures_of(sources_.references);
}

void DifferenceFormulation::complete_tallies() const {
  Kokkos::parallel_for("imc::add_reference", Range(0, sources_.layout.cells),
                       AddReference{sources_, radiation_, momenta_});
}

void DifferenceFormulation::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  checkpoint.write_list(prefix + "reference_momenta", to_host(momenta_));
}

void DifferenceFormulation::restore(const CheckpointReader& checkpoint, const std::string& prefix) {
  // In a checkpoint without them, the census is the whole radiation.
  if (checkpoint.has(prefix + "reference_momenta"))
    copy_to_device(momenta_, checkpoint.read_list(prefix + "reference_momenta"));
}

}  // namespace quintet::imc
