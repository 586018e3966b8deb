#include "physics/imc/difference/difference_photons.hpp"

#include "core/reductions.hpp"
#include "physics/imc/pointwise/elementary.hpp"
#include "physics/imc/source/sampling.hpp"

// Samples the terms of DifferenceSources. A photon's weight is a whole number of quanta, of either
// sign; its `key` holds its cell, and its `energy` holds its group.
namespace quintet::imc {
namespace {

/// Sets these random streams apart from those of PhotonEmitter, whose keys start from zero.
constexpr std::uint64_t difference_streams = std::uint64_t{1} << 62U;

/// Gives each term of a cell its quanta and its photons. A term that is too weak for a photon plays
/// Russian roulette. The energy that this adds or removes is made up at the start of the step, in
/// the same cell.
struct ShareOutPhotons {
  /// Negative photons from a face could take more from a cell than it has, so each has at most this
  /// share of the cell's reference energy, unless that would take more than `max_from_face`.
  static constexpr double max_negative_share = 0.25;
  static constexpr double max_from_face = 256;

  DifferenceSources sources;
  Array1<double> quanta;
  Array1<std::int64_t> counts;
  std::uint64_t seed;
  std::int64_t step;

  /// The energy that a photon of a term should have.
  [[nodiscard]] KOKKOS_FUNCTION double target(int cell, TermIndex term, double energy) const {
    const Emitters& emitters = sources.emitters;
    if (term.face < 0) return emitters.budget.target_energy / emitters.importance.of_cell(cell);
    const double usual = emitters.budget.target_energy / emitters.importance.of_source(cell);
    if (energy >= 0) return usual;
    const double held = sources.references(cell).energy * emitters.materials.volume(cell);
    return math::min(usual, math::max(max_negative_share * held, -energy / max_from_face));
  }

  /// Stores a term, and returns the net energy of its photons.
  KOKKOS_FUNCTION double store(int cell, int number, double energy) const {
    const TermIndex term(number);
    const double quantum = sources.emitters.budget.quantum;
    const double whole = math::round(energy / quantum);
    const double wanted = math::max(math::ceil(math::abs(energy) / target(cell, term, energy)), 1.);
    const std::int64_t index = std::int64_t{cell} * TermIndex::count + number;
    quanta(index) = whole;
    counts(index) =
        static_cast<std::int64_t>(math::min(wanted, math::abs(whole))) * (term.is_paired() ? 2 : 1);
    return term.is_paired() ? 0 : whole * quantum;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    DifferenceSources::Energies energies = sources.during_step(cell);
    const Vector3& flux = sources.unsampled_flux(cell);
    energies[static_cast<int>(Term::flux)] = 0.5 * math::sqrt(fused_dot(flux, flux));
    double gross = 0;
    for (const double energy : energies) gross += math::abs(energy);
    Random random = Random::keyed(seed, 2 * step, 2 * difference_streams + cell);
    double missing = 0;
    for (int number = static_cast<int>(Term::flux); number < TermIndex::count; ++number) {
      const double exact = energies[number];
      const double least = 0.5 * math::min(gross, target(cell, TermIndex(number), exact));
      double energy = exact;
      if (math::abs(exact) < least)
        energy = random() * least < math::abs(exact) ? math::copysign(least, exact) : 0;
      const double sampled = store(cell, number, energy);
      if (!TermIndex(number).is_paired()) missing += exact - sampled;
    }
    // Less than a quantum for each term is only their rounding.
    if (math::abs(missing) < sources.emitters.budget.quantum) missing = 0;
    double surplus = 0;
    double deficit = 0;
    for (int group = 0; group < sources.layout.groups; ++group) {
      double& energy = sources.unsampled(cell, group);
      energy += missing * sources.spectra(sources.references(cell).plateau, group);
      (energy > 0 ? surplus : deficit) += energy;
    }
    store(cell, static_cast<int>(Term::surplus), surplus);
    store(cell, static_cast<int>(Term::deficit), deficit);
  }
};

/// Samples an index in proportion to its weight. `for_each(visit)` must call visit(index, weight)
/// for each; negative weights count as zero.
template <class ForEach>
KOKKOS_INLINE_FUNCTION int sample_index(const ForEach& for_each, double uniform) {
  double rest = 0;
  for_each([&](int /*index*/, double weight) { rest += math::max(weight, 0.); });
  rest *= uniform;
  int chosen = 0;
  for_each([&](int index, double weight) {
    if (weight <= 0) return;
    if (rest >= 0) chosen = index;
    rest -= weight;
  });
  return chosen;
}

/// The kernel that samples one new photon. The two photons of a pair share a point of the lattice.
struct EmitDifference {
  DifferenceSources sources;
  Array1<const double> quanta;
  Array1<const std::int64_t> offsets;
  std::uint64_t seed;
  std::int64_t step;
  std::int64_t first;
  int stride;
  TransportParticle* destination;

  /// One photon of one term.
  struct Sample {
    int cell;
    TermIndex term;
    double sign;
    KroneckerLattice lattice;
  };

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const std::int64_t number = first + slot * stride;
    const std::int64_t emitter = find_emitter(offsets, number);
    const TermIndex term(static_cast<int>(emitter % TermIndex::count));
    const int members = term.is_paired() ? 2 : 1;
    const std::int64_t own = (number - offsets(emitter)) / members;
    const std::int64_t count = (offsets(emitter + 1) - offsets(emitter)) / members;
    const bool is_negative = quanta(emitter) < 0 || (number - offsets(emitter)) % members == 1;
    const Sample sample{static_cast<int>(emitter / TermIndex::count),
                        term,
                        is_negative ? -1. : 1.,
                        {Random::keyed(seed, 2 * step, difference_streams + emitter),
                         static_cast<std::uint64_t>(own)}};
    TransportParticle photon{
        .weight = sample.sign * share_of_quanta(math::abs(quanta(emitter)), count, own),
        .random = Random::keyed(seed, 2 * step + 1, difference_streams + number)};
    photon.key = static_cast<std::uint64_t>(sample.cell);
    if (term.kind >= Term::thermal)
      photon.time = sources.emitters.dt * sample.lattice(KroneckerLattice::time);
    if (term.kind >= Term::thermal && term.face < 0) photon.key |= thermal_emission_flag;
    photon.position = position(sample, photon.random);
    photon.direction = direction(sample);
    if (sources.layout.groups > 1) photon.energy = group(sample);
    destination[slot] = photon;
  }

  [[nodiscard]] KOKKOS_FUNCTION Vector3 position(const Sample& sample, Random& random) const {
    const auto& [cell, term, sign, lattice] = sample;
    Vector3 shares{lattice(0), lattice(1), lattice(2)};
    if (term.kind == Term::thermal) {
      const double net = sources.net_emission(cell);
      for (int axis = 0; axis < 3; ++axis)
        shares[axis] = sample_tilted(shares[axis], sources.thermal_slope(cell, axis, net));
    } else if (term.kind == Term::tilt) {
      const double net = sources.net_emission(sample.cell);
      const Vector3 tilts{sources.tilt(cell, 0, net), sources.tilt(cell, 1, net),
                          sources.tilt(cell, 2, net)};
      const int axis = sample_index(
          [&](const auto& visit) {
            for (int i = 0; i < 3; ++i) visit(i, math::abs(tilts[i]));
          },
          random());
      // The density rises linearly from the middle of the cell to a face.
      shares[axis] = 0.5 + math::copysign(0.5 * math::sqrt(shares[axis]), sign * tilts[axis]);
    }
    const Box box = sources.cells().bounds(sources.cells().all.cell(cell));
    Vector3 point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = interpolate_linearly(box.low[axis], box.high[axis], shares[axis]);
    if (term.face >= 0)
      point[term.face / 2] = (term.face % 2 == 0 ? box.low : box.high)[term.face / 2];
    return point;
  }

  [[nodiscard]] KOKKOS_FUNCTION Vector3 direction(const Sample& sample) const {
    const auto& [cell, term, sign, lattice] = sample;
    const double uniform = lattice(KroneckerLattice::cosine);
    const double turn = lattice(KroneckerLattice::azimuth);
    if (term.kind == Term::flux) {
      const Vector3& flux = sources.unsampled_flux(cell);
      return scaled(flux, sign / math::sqrt(fused_dot(flux, flux)));
    }
    if (term.face < 0) return direction_about(0, 2 * uniform - 1, turn);
    const int axis = term.face / 2;
    const int inward = 1 - 2 * (term.face % 2);
    // The densities of the cosine m are m, m^2 and m sqrt(1 - m^2).
    if (term.kind == Term::jump) return direction_about(axis, inward * math::sqrt(uniform), turn);
    const double root = math::cbrt(uniform);
    if (term.kind == Term::compression) return direction_about(axis, inward * root, turn);
    // The azimuth is measured from the jump of the flux, and has its own cosine as its density.
    Vector3 along = sources.shear(cell, term.face, sources.beyond(cell, term.face));
    along = scaled(along, root / math::sqrt(fused_dot(along, along)));
    const double sine = 2 * turn - 1;
    const double cosine = sign * math::sqrt(1 - sine * sine);
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    Vector3 result{};
    result[axis] = inward * math::sqrt(1 - root * root);
    result[second] = cosine * along[second] - sine * along[third];
    result[third] = cosine * along[third] + sine * along[second];
    return result;
  }

  [[nodiscard]] KOKKOS_FUNCTION int group(const Sample& sample) const {
    const int cell = sample.cell;
    const double uniform = sample.lattice(KroneckerLattice::group);
    const Term kind = sample.term.kind;
    if (kind == Term::thermal || kind == Term::tilt)
      return sources.emitters.opacity_table.emitted_group(cell, uniform);
    const DifferenceSources::Beyond other =
        sample.term.face < 0 ? DifferenceSources::Beyond{} : sources.beyond(cell, sample.term.face);
    const int plateau = math::max(sources.references(cell).plateau, other.field.plateau);
    return sample_index(
        [&](const auto& visit) {
          const auto of_its_sign = [&](int i, double energy) { visit(i, sample.sign * energy); };
          if (kind == Term::jump) return sources.for_each_jump(cell, other, of_its_sign);
          for (int i = 0; i < sources.layout.groups; ++i) {
            visit(i, kind <= Term::deficit ? sample.sign * sources.unsampled(cell, i)
                                           : sources.flux_spectra(plateau, i));
          }
        },
        uniform);
  }
};

std::int64_t number_photons(const Array1<const std::int64_t>& counts,
                            const Array1<std::int64_t>& offsets) {
  return fill_offsets(
      "imc::number_difference_photons", offsets,
      KOKKOS_LAMBDA(std::int64_t i) { return counts(i); });
}

}  // namespace

DifferencePhotons::DifferencePhotons(std::int64_t cells, std::uint64_t seed)
    : seed_(seed),
      quanta_("imc::difference_quanta", cells * TermIndex::count),
      counts_("imc::difference_counts", quanta_.size()),
      offsets_("imc::difference_offsets", quanta_.size() + 1) {}

void DifferencePhotons::plan(const DifferenceSources& sources, std::int64_t step) {
  step_ = step;
  Kokkos::parallel_for("imc::share_out_photons", Range(0, sources.layout.cells),
                       ShareOutPhotons{sources, quanta_, counts_, seed_, step});
  count_ = number_photons(counts_, offsets_);
}

void DifferencePhotons::emit(const DifferenceSources& sources, std::int64_t first, int stride,
                             const ParticleSpan& destination) const {
  assert(destination.size == 0 || first + (destination.size - 1) * stride < count_);
  Kokkos::parallel_for(
      "imc::emit_difference", Range(0, destination.size),
      EmitDifference{sources, quanta_, offsets_, seed_, step_, first, stride, destination.data});
}

}  // namespace quintet::imc
