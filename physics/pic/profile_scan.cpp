#include "physics/pic/profile_scan.hpp"

#include <cmath>

#include "physics/pic/fields/potential_boundaries.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/neutrality.hpp"
#include "physics/pic/plasma.hpp"

// Finds the species that have no particles, and estimates the memory of a run.

namespace quintet::pic {
namespace {

/// Whether a density is zero at many more points than would get a particle. A large or moving
/// domain is left to the Loader, which finds the same out when the run is under way.
bool is_plainly_empty(const Options& options, const Profile& profile) {
  constexpr double max_points = 1 << 20;
  const double points = 32.0 * profile.per_cell * static_cast<double>(options.frame.domain.size());
  if (options.window || points > max_points) return false;
  const Expression& density = profile.expressions.values[Profile::density];
  for (int n = 0; n < points; ++n) {
    if (density(scan_point(options.frame, n, /*at_cell_centre=*/false)) != 0) return false;
  }
  return true;
}

/// The memory of the largest Poisson solver that the initial fields are likely to need.
double poisson_bytes(const Options& options) {
  const ProfileSampler sampler(options);
  const std::vector<Neutraliser> neutralisers = find_neutralisers(sampler);
  double bytes = 0;
  for (const auto& groups :
       {charged_groups(sampler, neutralisers), neutral_currents(sampler, neutralisers)}) {
    for (const ChargeGroup& group : groups)
      bytes = std::max(bytes, PoissonSolver::bytes(potential_problem(options, group.velocity)));
  }
  return bytes;
}

/// The memory of the histograms, which every rank holds whole.
double histogram_bytes(const Options& options) {
  double kept = 0;
  double largest = 0;
  for (const Histogram& histogram : options.histograms) {
    double bins = 1;
    for (const Histogram::Axis& axis : histogram.axes) bins *= axis.bins;
    // Each snapshot is in the result, and all but the last are also in the series.
    kept += bins * (2 * histogram.snapshots - 1);
    largest = std::max(largest, bins);
  }
  // One histogram at a time is counted on the device and copied to the host. The rest is a margin.
  return sizeof(double) * (kept + 2.5 * largest);
}

}  // namespace

ProfileScan::ProfileScan(const Options& options)
    : filled_(options.species.size()), poisson_bytes_(poisson_bytes(options)) {
  for (const SolverFrame& frame : frames_along_path(options)) sample_domain(options, frame);
}

void ProfileScan::sample_domain(const Options& options, const SolverFrame& frame) {
  std::vector<int> found(filled_.size());
  for (int n = 0; n < scan_points; ++n) {
    const FieldPoint point = scan_point(frame, n, /*at_cell_centre=*/true);
    for (std::size_t i = 0; i < filled_.size(); ++i) {
      const Species& species = options.species[i];
      const std::vector<Expression>& profile = species.profile.expressions.values;
      const double density = profile.empty() ? 0 : profile[Profile::density](point);
      if (density > 0 && std::isfinite(density)) ++found[i];
    }
  }
  for (std::size_t i = 0; i < filled_.size(); ++i)
    filled_[i] = std::max(filled_[i], 1.0 * found[i] / scan_points);
}

std::vector<std::string> ProfileScan::warnings(const Options& options) const {
  std::vector<std::string> all;
  for (int i = 0; i < std::ssize(filled_); ++i) {
    if (filled_[i] == 0 && options.expects_particles(i) &&
        is_plainly_empty(options, options.species[i].profile))
      all.push_back(options.empty_species_warning(i));
  }
  return all;
}

Estimate ProfileScan::estimate(const Options& options, int ranks, bool is_only_loaded) const {
  using particles::Store;
  const int dimensions = options.frame.dimensions;
  const IndexBox& domain = options.frame.domain;
  const double cells = 1.0 * domain.extent(0) * domain.extent(1) * domain.extent(2);
  const auto tile = static_cast<double>(IndexBox{{}, particles::tile_shape(dimensions)}.size());
  double count = 0;    // macroparticles loaded
  double freed = 0;    // electrons that ionization could add
  double slots = 0;    // places in the particle arrays, spare ones included
  double largest = 0;  // the particles of the most numerous species
  for (std::size_t i = 0; i < filled_.size(); ++i) {
    const Species& species = options.species[i];
    const double own =
        filled_[i] * cells * species.profile.per_cell + static_cast<double>(species.listed.size());
    const double more = species.atom ? own * (species.atom->protons - species.charge) : 0;
    count += own;
    freed += more;
    // A tile that outgrows its slots moves to a quarter more, and leaves the old ones behind until
    // the store is repacked. This measured allowance is for plasma that moves into empty tiles.
    const bool spreads = options.window || (species.is_mobile && filled_[i] < 1);
    const double growth = spreads ? 1.15 : 1;
    slots += growth * (own + more) *
             Store::slots_per_particle(tile * std::max(1, species.profile.per_cell));
    largest = std::max({largest, own, more});
  }
  // Each particle of the largest species takes this much more, for migration and for one array
  // while it is repacked or written.
  constexpr int buffer_bytes = 16;
  // Collisions and kinetics sort the particles. An entry of the cell lists takes 16 bytes, and the
  // electrons' spectra add three values of 8 bytes and one of 1.
  constexpr int sorting_bytes = 41;
  const bool is_sorted =
      !options.collisions.empty() || std::ranges::any_of(options.species, [](const Species& one) {
        return one.kinetics.has_value();
      });
  const double particle_bytes = slots * Store::slot_bytes(dimensions, options.precision) +
                                buffer_bytes * largest +
                                (is_sorted ? sorting_bytes : 0) * (count + freed);

  double blocks = 1;
  double padded = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    blocks *= options.roots.count[axis];
    padded *= options.block[axis] + ghost_depth.low + ghost_depth.high;
  }
  // The fields count twice, for their copy in a checkpoint, and twice again for the split parts of
  // a perfectly matched layer. Then come the external fields, the current with its filter's buffer,
  // and for Gauss's law its residual, two charge densities and their filter's buffer.
  const int variables =
      (options.has_pml() ? 4 : 2) * variable::count +
      (options.external.is_empty()
           ? 0
           : variable::count + PrescribedFields::values_per_cell(options.external, options.frame)) +
      (options.smoothing > 0 ? 7 : 3) + 3;
  const double own_blocks = std::ceil(blocks / ranks);
  const double share = own_blocks / blocks;
  // The values for output: E, B, J, the charge density, and the density of each species.
  const double published = share * cells * (10 + static_cast<double>(options.species.size()));
  // Every rank holds the whole block tree, the load of each block, and the histograms.
  const double replicated = 4 * sizeof(BlockKey) * blocks + histogram_bytes(options);
  // Loading alone makes only the fields, the current and the residual.
  const double field_values = is_only_loaded ? own_blocks * padded * (variable::count + 4)
                                             : own_blocks * padded * variables + published;
  Estimate result{
      {{"blocks", blocks}, {"particles", std::round(count)}},
      sizeof(double) * field_values + share * (particle_bytes + poisson_bytes_) + replicated,
      replicated};
  if (freed > 0) result.sizes.push_back({"bound electrons", std::round(freed)});
  return result;
}

}  // namespace quintet::pic
