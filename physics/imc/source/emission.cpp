#include "physics/imc/source/emission.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/reductions.hpp"
#include "core/temporary.hpp"
#include "io/grid_axes.hpp"
#include "physics/imc/pointwise/elementary.hpp"
#include "physics/imc/source/sampling.hpp"

// Sampling of new photons from thermal emission and from external sources, with source tilting and
// randomised quasi-Monte Carlo points. An emitter is a cell, or a site: the part of an external
// source in one cell. Weights are whole numbers of quanta, the step's unit of energy (see
// PhotonBudget). A photon's `key` holds its cell, and its `energy` holds its group.
namespace quintet::imc {
namespace {

/// Source tilting (docs/imc-methods.md, eq. 8): finds the relative slope of T^4 across each cell
/// along each axis, limited to [-1, 1], for sample_tilted(). Among subcells, a thick one gets a
/// curvature too, which makes T^4 continuous at its faces: a jump there would carry more heat than
/// diffusion does.
struct FindSlopes {
  /// A cell is thick along an axis if it is this many thermal mean free paths wide.
  static constexpr double thick_depth = 3;
  /// T^4 at a thick cell's face is at most this times its mean, which keeps the parabola positive.
  static constexpr double max_face_value = 2;

  Emitters emitters;
  Array1<Vector3> slopes;
  Array1<Vector3> curvatures;
  bool has_subcells;

  [[nodiscard]] KOKKOS_FUNCTION bool is_thick(int cell, int axis, int index) const {
    const TrackingMesh& cells = emitters.materials.cells;
    const CellCoefficients& own = emitters.coefficients(cell);
    const double width = cells.edge(axis, index + 1) - cells.edge(axis, index);
    return has_subcells &&
           own.planck_opacity * own.transport_opacity * width * width > thick_depth * thick_depth;
  }

  /// Returns T^4 at a face over T^4 in the cell, or NaN if vacuum or a cell that does not absorb
  /// lies beyond the face. Between two materials it interpolates in optical depth, which keeps the
  /// diffusion flux continuous, so the face's value is nearer to that of the optically thinner
  /// cell.
  [[nodiscard]] KOKKOS_FUNCTION double face_value(int cell, const Index3& ijk, int axis,
                                                  int side) const {
    const TrackingMesh& cells = emitters.materials.cells;
    const int count = cells.all.end[axis];
    int next = ijk[axis] + 2 * side - 1;
    if (next < 0 || next == count) {
      const BoundaryKind kind = cells.faces[2 * axis + side];
      if (kind != BoundaryKind::periodic)
        return kind == BoundaryKind::reflect ? 1 : math::sqrt(-1.);
      next = (next + count) % count;
    }
    const int other = cell + (next - ijk[axis]) * cells.stride[axis];
    const CellCoefficients& own = emitters.coefficients(cell);
    const CellCoefficients& beyond = emitters.coefficients(other);
    if (beyond.planck_opacity == 0) return math::sqrt(-1.);
    double near = cells.edge(axis, ijk[axis] + 1) - cells.edge(axis, ijk[axis]);
    double far = cells.edge(axis, next + 1) - cells.edge(axis, next);
    if (emitters.materials.mixture(cell) != emitters.materials.mixture(other)) {
      near *= own.planck_opacity;
      far *= beyond.planck_opacity;
    }
    const double ratio = black_body_energy(beyond.temperature) / black_body_energy(own.temperature);
    const double value = interpolate_linearly(1, ratio, near / (near + far));
    // Two thick cells share the limit of the colder.
    return is_thick(cell, axis, ijk[axis]) && is_thick(other, axis, next)
               ? math::min(value, max_face_value * math::min(ratio, 1.))
               : value;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const Index3 ijk = emitters.materials.cells.all.cell(cell);
    Vector3 slope{};
    Vector3 curvature{};
    for (int axis = 0; axis < 3 && emitters.coefficients(cell).emission > 0; ++axis) {
      if (emitters.materials.cells.all.end[axis] == 1) continue;
      const double low = face_value(cell, ijk, axis, 0);
      const double high = face_value(cell, ijk, axis, 1);
      const double one_sided = math::isnan(low) ? high - 1 : 1 - low;
      const double rise = math::isnan(low + high) ? one_sided : 0.5 * (high - low);
      slope[axis] = math::isnan(rise) ? 0 : clamp(rise, -1, 1);
      if (math::isnan(low + high) || !is_thick(cell, axis, ijk[axis])) continue;
      const double first = clamp(low, 0, max_face_value);
      const double last = clamp(high, 0, max_face_value);
      slope[axis] = 0.5 * (last - first);
      curvature[axis] = 0.5 * (last + first) - 1;
    }
    curvatures(cell) = curvature;
    slopes(cell) = slope;
  }
};

/// The kernel that samples one new photon. It finds the photon's emitter by a binary search of
/// `offsets`, and divides that emitter's quanta evenly among its photons.
struct Emit {
  Emitters emitters;
  Array1<const std::int64_t> offsets;
  Array1<const Vector3> slopes;
  Array1<const Vector3> curvatures;
  std::uint64_t seed;
  std::int64_t step;
  std::int64_t first;
  int stride;
  TransportParticle* destination;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const std::int64_t number = first + slot * stride;
    const std::int64_t emitter = find_emitter(offsets, number);
    const std::int64_t own = number - offsets(emitter);
    const std::int64_t photon_count = offsets(emitter + 1) - offsets(emitter);
    // Even keys give the emitters' shifts, and odd keys the photons' own random streams.
    const KroneckerLattice lattice{Random::keyed(seed, 2 * step, emitter),
                                   static_cast<std::uint64_t>(own)};
    TransportParticle photon{.weight = share_of_quanta(emitters.quanta(emitter), photon_count, own),
                             .random = Random::keyed(seed, 2 * step + 1, number)};
    if (emitter < emitters.cell_count()) {
      from_cell(static_cast<int>(emitter), lattice, photon);
    } else {
      from_site(emitters.sites(emitter - emitters.cell_count()), lattice, photon);
    }
    destination[slot] = photon;
  }

  /// Maps a point of the unit cube to `box`, uniformly in volume. On a cylindrical mesh the point
  /// has y = 0, so that its x is the radius.
  [[nodiscard]] KOKKOS_FUNCTION Vector3 point_in(const Box& box, const Vector3& shares) const {
    Vector3 point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = interpolate_linearly(box.low[axis], box.high[axis], shares[axis]);
    if (emitters.materials.cells.is_cylindrical)
      point[0] = math::sqrt(
          interpolate_linearly(box.low[0] * box.low[0], box.high[0] * box.high[0], shares[0]));
    return point;
  }

  /// Samples thermal emission: tilted in space, isotropic, and uniform in time.
  KOKKOS_FUNCTION void from_cell(int cell, const KroneckerLattice& lattice,
                                 TransportParticle& photon) const {
    const TrackingMesh& cells = emitters.materials.cells;
    Vector3 shares{};
    for (int axis = 0; axis < 3; ++axis) {
      if (!cells.active[axis]) continue;
      const double slope = slopes(cell)[axis];
      const double curvature = curvatures(cell)[axis];
      shares[axis] = curvature == 0 ? sample_tilted(lattice(axis), slope)
                                    : sample_parabola(lattice(axis), slope, curvature);
    }
    photon.position = point_in(cells.bounds(cells.all.cell(cell)), shares);
    photon.direction = direction_about(0, 2 * lattice(KroneckerLattice::cosine) - 1,
                                       lattice(KroneckerLattice::azimuth));
    photon.time = emitters.dt * lattice(KroneckerLattice::time);
    photon.key = static_cast<std::uint64_t>(cell) | thermal_emission_flag;
    const OpacityTable& opacity_table = emitters.opacity_table;
    if (opacity_table.groups == 1) return;
    photon.energy = opacity_table.emitted_group(cell, lattice(KroneckerLattice::group));
  }

  /// Samples an external source or the initial radiation. A surface source follows the cosine law.
  KOKKOS_FUNCTION void from_site(const SourceSite& site, const KroneckerLattice& lattice,
                                 TransportParticle& photon) const {
    const DeviceSource source =
        site.source >= 0 ? emitters.device_sources[site.source] : DeviceSource{};
    Random& random = photon.random;
    photon.position = point_in(
        site.bounds,
        {lattice(KroneckerLattice::x), lattice(KroneckerLattice::y), lattice(KroneckerLattice::z)});
    // Rejection sampling of the shape. If all tries miss, the shape covers almost none of the cell,
    // and so this site has almost none of the energy.
    for (int tries = 0; tries < 1000 && source.shape.level(photon.position) > 0; ++tries) {
      photon.position = point_in(site.bounds, {random(), random(), random()});
    }
    // `face` is 2 * axis + side, so the cosine is positive on a low face and negative on a high
    // one.
    const double uniform = lattice(KroneckerLattice::cosine);
    const double cosine =
        source.face < 0 ? 2 * uniform - 1 : (1 - 2 * (source.face % 2)) * math::sqrt(uniform);
    photon.direction =
        direction_about(math::max(source.face, 0) / 2, cosine, lattice(KroneckerLattice::azimuth));
    photon.time = interpolate_linearly(site.start, site.end, lattice(KroneckerLattice::time));
    photon.key = static_cast<std::uint64_t>(site.cell);
    photon.energy = source.spectrum.empty()
                        ? emitters.groups.sample(site.temperature, random)
                        : last_at_most(source.spectrum, lattice(KroneckerLattice::group));
  }
};

/// The least power of two above `value`. It is at least 2^-899, so that the quantum is a normal
/// number even when there is no energy.
double power_of_two_above(double value) {
  return std::ldexp(1.0, std::max(std::ilogb(value), -900) + 1);
}

/// Chooses the step's quantum, and the energy per photon that gives about `photons` photons,
/// including the census.
PhotonBudget make_budget(const Emitters& emitters, const Array1<const double>& census,
                         const ExtraEmission& extra, std::int64_t photons) {
  const double energy =
      extra.energy + reproducible_sum_of(
                         "imc::energy_in_flight", emitters.size(), KOKKOS_LAMBDA(std::int64_t i) {
                           return emitters.energy(i) + (i < emitters.cell_count() ? census(i) : 0);
                         });
  if (!(energy < 1e290))
    throw SolveError("the energy of the radiation has overflowed; check the sources");
  const double weighted_energy =
      extra.weighted_energy +
      reproducible_sum_of(
          "imc::weighted_energy", emitters.size(), KOKKOS_LAMBDA(std::int64_t i) {
            return emitters.weighted_energy(i) +
                   (i < emitters.cell_count() ? census(i) * emitters.importance.of_cell(i) : 0);
          });
  // The margin is for weights that are rounded up.
  return {0x1p-52 * power_of_two_above(1.001 * energy),
          std::max(weighted_energy / std::max(static_cast<double>(photons), extra.least_photons),
                   1e-300)};
}

/// The fewest photons that a cell may emit. Each carries at most twice the heat that the cell has
/// in the volume of its smallest neighbour, which one photon would otherwise overheat.
/// `largest_ratio` is that of the widths of any two neighbours in the mesh.
KOKKOS_INLINE_FUNCTION double fewest_photons(const Emitters& emitters, std::int64_t cell,
                                             double largest_ratio) {
  constexpr double most = 64;
  const double share = emitters.energy(cell) / (2 * emitters.materials.energy(cell));
  // A cell with no heat has the share 0 / 0.
  if (math::isnan(share) || share * largest_ratio <= 1) return 1;
  const TrackingMesh& cells = emitters.materials.cells;
  const Index3 ijk = cells.all.cell(cell);
  double ratio = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto width = [&](int i) { return cells.edge(axis, i + 1) - cells.edge(axis, i); };
    const int own = ijk[axis];
    if (own > 0) ratio = math::max(ratio, width(own) / width(own - 1));
    if (own + 1 < cells.all.end[axis]) ratio = math::max(ratio, width(own) / width(own + 1));
  }
  return math::min(math::ceil(share * ratio), most);
}

/// Gives each emitter at least one photon, but no more than it has quanta. Returns the total.
std::int64_t count_photons(const Emitters& emitters, double largest_ratio,
                           const Array1<std::int64_t>& offsets) {
  return fill_offsets(
      "imc::count_photons", offsets, KOKKOS_LAMBDA(std::int64_t i) {
        const double target =
            math::max(math::ceil(emitters.weighted_energy(i) / emitters.budget.target_energy),
                      i < emitters.cell_count() ? fewest_photons(emitters, i, largest_ratio) : 1);
        return static_cast<std::int64_t>(math::min(target, emitters.quanta(i)));
      });
}

}  // namespace

PhotonEmitter::PhotonEmitter(const Model& model, const Options& options)
    : options_(options),
      slopes_("imc::slopes", model.grid.all().size()),
      curvatures_("imc::curvatures", slopes_.size()) {
  Vector3 widths{};
  for (const int axis : active_axes(model.grid)) {
    const std::vector<double>& edges = model.grid.edges[axis];
    widths[axis] = edges.back() - edges.front();
    for (std::size_t i = 2; i < edges.size(); ++i) {
      const double ratio = (edges[i] - edges[i - 1]) / (edges[i - 1] - edges[i - 2]);
      largest_width_ratio_ = std::max({largest_width_ratio_, ratio, 1 / ratio});
    }
  }
  if (model.grid.dimensions() > 0) size_ = norm(widths);
  emitters_.importance = {Array1<double>("imc::importance", slopes_.size()),
                          Array1<double>("imc::source_importance", slopes_.size())};
  std::vector<DeviceSource> device_sources;
  for (const Source& source : model.sources) {
    std::vector<double> spectrum;
    for (int group = 0; source.energy && group < options.groups(); ++group) {
      // A spectral line on an edge belongs to the group below it, as in a tally. The factor 1e3
      // converts keV to eV.
      spectrum.push_back(
          group == 0 ? 0 : source.energy->cumulative_fraction(1e3 * options.group_edges[group]));
    }
    device_sources.push_back({source.shape, source.face, arena_.keep(spectrum)});
  }
  emitters_.has_thermal_emission = !options.is_moving;
  emitters_.device_sources = arena_.keep(device_sources);
  arena_.sync_to_device();
}

void PhotonEmitter::prepare(const MaterialView& materials, const Linearisation& linearisation,
                            double dt) {
  assert(linearisation.coefficients().size() == slopes_.size());
  emitters_.materials = materials;
  emitters_.groups = linearisation.groups();
  emitters_.opacity_table = linearisation.opacity_table();
  emitters_.coefficients = linearisation.coefficients();
  emitters_.sites = {};  // frees the last step's array before the next is allocated
  emitters_.dt = dt;
  highest_importance_ =
      emitters_.importance.update(materials.cells, emitters_.coefficients, size_, dt);
  if (options_.source_tilting)
    Kokkos::parallel_for("imc::find_slopes", Range(0, emitters_.cell_count()),
                         FindSlopes{emitters_, slopes_, curvatures_, options_.has_subcells});
}

void PhotonEmitter::allocate(const std::vector<SourceSite>& sites,
                             const Array1<const double>& census, const ExtraEmission& extra) {
  assert(census.size() == slopes_.size());
  emitters_.sites = temporary_copy("imc::sites", sites);
  emitters_.budget = make_budget(emitters_, census, extra, options_.photons);
  emitters_.budget.min_target_energy = emitters_.budget.target_energy / highest_importance_;
  offsets_ = {};
  offsets_ = temporary<std::int64_t>("imc::first_photons", emitters_.size() + 1);
  photons_ = count_photons(emitters_, largest_width_ratio_, offsets_);
}

void PhotonEmitter::emit(std::int64_t step, std::int64_t first, int stride,
                         const ParticleSpan& destination) const {
  assert(first >= 0 && stride > 0);
  assert(destination.size == 0 || first + (destination.size - 1) * stride < photons_);
  Kokkos::parallel_for("imc::emit", Range(0, destination.size),
                       Emit{emitters_, offsets_, slopes_, curvatures_, options_.seed, step, first,
                            stride, destination.data});
}

}  // namespace quintet::imc
