#include "physics/pic/atomic/collisions.hpp"

#include <map>

#include "physics/common/particles/cell_lists.hpp"
#include "physics/pic/atomic/random_streams.hpp"
#include "physics/pic/pointwise/coulomb.hpp"

// Binary Coulomb collisions of random pairs (Bobylev and Potapenko; Perez et al.), with one thread
// for each cell.

namespace quintet::pic {
namespace {

using particles::CellLists;
using std::numbers::pi;

/// The particles of one species in one cell, in shuffled order.
struct CellParticles {
  const SpeciesView& view;
  const CellLists& lists;
  std::int64_t first;
  int count;

  KOKKOS_INLINE_FUNCTION CellParticles(const SpeciesView& own, const CellLists& all,
                                       std::int64_t cell)
      : view(own),
        lists(all),
        first(all.starts(cell)),
        count(static_cast<int>(all.starts(cell + 1) - first)) {}

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t slot(int i) const {
    return lists.entries(first + i).slot;
  }
};

struct CellMoments {
  double density = 0;    ///< the sum of the weights, which is the number density in solver units
  double screening = 0;  ///< the species' contribution to 1 / Debye length^2
  double charge_squared = 0;  ///< this and the rest are means over the real particles
  Vector3 momentum{};
  double momentum_squared = 0;
};

KOKKOS_INLINE_FUNCTION CellMoments moments_of(const CellParticles& group, bool with_screening) {
  const particles::ParticleArrays& arrays = group.view.arrays;
  double density = 0;
  double charge_squared = 0;
  double momentum_squared = 0;
  double stress = 0;
  Vector3 momentum{};
  Vector3 velocity{};
  for (int i = 0; i < group.count; ++i) {
    const std::int64_t slot = group.slot(i);
    const double weight = arrays.weight(slot);
    const Vector3 u = arrays.momentum(slot);
    density += weight;
    charge_squared += weight * group.view.charge_of(slot) * group.view.charge_of(slot);
    momentum = momentum + weight * u;
    momentum_squared += weight * dot(u, u);
    if (!with_screening) continue;
    const Vector3 v = (weight / lorentz_factor(u)) * u;
    stress += dot(u, v);
    velocity = velocity + v;
  }
  // T = m (<u . v> - <u> . <v>) / 3, in m_e c^2. Its floor below keeps a cold cell's screening
  // finite.
  const double temperature =
      group.view.mass * (stress - dot(momentum, velocity) / density) / (3 * density);
  return {density, with_screening ? charge_squared / math::max(temperature, 1e-30) : 0,
          charge_squared / density, (1 / density) * momentum, momentum_squared / density};
}

/// Pairs and scatters the particles of one cell (docs/pic-methods.md, eqs. 12 to 14). Lengths are
/// in units of c times the time step.
struct CollideCell {
  std::array<SpeciesView, 2> views;
  CellLists first_lists;
  CellLists second_lists;
  bool is_one_species;
  int passive;  ///< the index of the one test species, which deflects nothing; or -1
  RandomStreams streams;
  double coulomb_log;  ///< zero if it is computed for each pair (eq. 14)
  double dt;           ///< the time that these collisions cover, in time steps
  double electron_radius;
  double compton_length;  ///< hbar / (m_e c)

  struct CellConditions {
    double partners;  ///< times a pair's larger weight, this is the density n of eq. 13
    double screening_length;
    double max_cross_section;  ///< the low-temperature limit: the area between particles
  };

  /// Equation 14, unless the deck gives the logarithm.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double logarithm(double b_perp, double momentum,
                                                        const CellConditions& conditions) const {
    if (coulomb_log > 0) return coulomb_log;
    const double ratio =
        conditions.screening_length / math::max(b_perp, 0.5 * compton_length / momentum);
    return math::max(2.0, 0.5 * math::log(1 + ratio * ratio));
  }

  /// Plans the collisions of two species with these moments, whose larger mean weight is `weight`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION PairSampling plan(const CellMoments& a, const CellMoments& b,
                                                         double weight,
                                                         const CellConditions& conditions) const {
    const double speed = math::sqrt(math::max(
        a.momentum_squared + b.momentum_squared - 2 * dot(a.momentum, b.momentum), 1e-100));
    const double mass = views[0].mass * views[1].mass / (views[0].mass + views[1].mass);
    const double radius = math::sqrt(a.charge_squared * b.charge_squared) * electron_radius / mass;
    const double column = real_density(weight * conditions.partners) * dt;
    return {column * 4 * pi * radius * radius *
                logarithm(radius / (speed * speed), mass * speed, conditions),
            column * conditions.max_cross_section, speed};
  }

  /// Scatters particle i of `a` on particle j of `b`, in one of so many `collisions` of such a pair
  /// in the step. If their weights differ, the one of larger weight is deflected only with a
  /// probability equal to their ratio.
  KOKKOS_INLINE_FUNCTION void scatter(const SpeciesView& a, std::int64_t i, const SpeciesView& b,
                                      std::int64_t j, const CellConditions& conditions,
                                      double collisions, Random random) const {
    const double charges = math::abs(a.charge_of(i) * b.charge_of(j));
    if (charges == 0) return;
    const CollisionPair pair(a.mass, a.arrays.momentum(i), b.mass, b.arrays.momentum(j));
    // Particles with no relative motion do not scatter, and b_perp would overflow.
    if (!(pair.momentum_size > 1e-100)) return;
    const double b_perp = charges * electron_radius * pair.b_perp_factor();
    const double cross_section =
        math::min(4 * pi * b_perp * b_perp * logarithm(b_perp, pair.momentum_size, conditions),
                  conditions.max_cross_section);

    const double weight_a = is_passive(a) ? 0 : a.arrays.weight(i);
    const double weight_b = is_passive(b) ? 0 : b.arrays.weight(j);
    const double weight = math::max(weight_a, weight_b);
    // The collision parameter of eq. 13.
    const double s =
        real_density(weight * conditions.partners) * cross_section * pair.flux_speed() * dt;
    const double cosine = math::max(-1.0, 1 - s / collisions);
    const std::array<Vector3, 2> after = pair.in_lab(deflected(pair.momentum, cosine, random()));
    const double number = random() * weight;
    if (number <= weight_b) a.arrays.set_momentum(i, after[0]);
    if (number <= weight_a) b.arrays.set_momentum(j, after[1]);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_passive(const SpeciesView& view) const {
    return passive >= 0 && &view == &views[passive];
  }

  /// Converts a weight to a number density in this kernel's unit of length.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double real_density(double weight) const {
    return weight / (4 * pi * electron_radius);
  }

  /// Each pair is drawn afresh, so a particle's collisions are a Poisson process, and its momentum
  /// and its energy both relax at their true rates whatever the size of a deflection.
  KOKKOS_INLINE_FUNCTION void scatter_pairs(const CellParticles& many, const CellParticles& few,
                                            std::int64_t draws, const PairSampling& sampling,
                                            const CellConditions& conditions) const {
    Random random = streams.for_particle(many.view.arrays.ids[many.slot(0)]);
    for (std::int64_t draw = 0; draw < draws; ++draw) {
      const int first = random.below(many.count);
      int second = random.below(is_one_species ? few.count - 1 : few.count);
      if (is_one_species && second >= first) ++second;
      const std::int64_t i = many.slot(first);
      const std::int64_t j = few.slot(second);
      double collisions = 1;
      if (sampling.rounds > 1) {
        collisions =
            sampling.collisions(many.view.arrays.momentum(i) - few.view.arrays.momentum(j));
        if (random() * sampling.rounds > collisions) continue;
      }
      scatter(many.view, i, few.view, j, conditions, collisions, random.branch());
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    const CellParticles first(views[0], first_lists, cell);
    const CellParticles second(views[1], second_lists, cell);
    const CellParticles& many = first.count >= second.count ? first : second;
    const CellParticles& few = first.count >= second.count ? second : first;
    if (few.count < (is_one_species ? 2 : 1)) return;

    const CellMoments of_many = moments_of(many, coulomb_log == 0);
    const CellMoments of_few = is_one_species ? of_many : moments_of(few, coulomb_log == 0);
    // A test species adds neither density nor screening, so the other's moments stand for both.
    const CellMoments& a = is_passive(many.view) ? of_few : of_many;
    const CellMoments& b = is_passive(few.view) ? of_many : of_few;
    const bool is_alone = is_one_species || passive >= 0;
    const double root_a = math::cbrt(real_density(a.density));
    const double root_b = math::cbrt(real_density(b.density));
    const double sphere = math::cbrt(4 * pi / 3);
    const double screening = is_alone ? a.screening : a.screening + b.screening;
    // A round draws each particle of the more numerous species once, on average.
    const int pairs = is_one_species ? (many.count + 1) / 2 : many.count;
    const CellConditions conditions{
        is_one_species ? (many.count - 1.0) * many.count / (2 * pairs) : few.count,
        math::max(screening > 0 ? 1 / math::sqrt(screening) : 0,
                  1 / (sphere * math::max(root_a, root_b))),
        sphere * (many.view.mass + few.view.mass) /
            math::max(many.view.mass * root_a * root_a, few.view.mass * root_b * root_b)};

    const auto mean_weight = [&](const CellParticles& group, const CellMoments& moments) {
      return is_passive(group.view) ? 0 : moments.density / group.count;
    };
    const PairSampling sampling =
        plan(of_many, of_few, math::max(mean_weight(many, of_many), mean_weight(few, of_few)),
             conditions);
    scatter_pairs(many, few, std::int64_t{pairs} * sampling.rounds, sampling, conditions);
  }
};

}  // namespace

void collide(Plasma& plasma, std::int64_t step, double dt) {
  const SolverFrame& frame = plasma.frame;
  const std::vector<Collision>& collisions = plasma.options().collisions;
  std::map<int, CellLists> lists;
  const auto lists_of = [&](int species) -> const CellLists& {
    // The salt seeds the shuffle. With ~step it differs from the key of the scattering angles.
    const std::uint64_t salt =
        RandomStreams(frame.seed, RandomStreams::Use::collisions, species, ~step).key;
    return lists
        .try_emplace(species, std::vector<const particles::Store*>{&plasma.stores[species]}, salt)
        .first->second;
  };
  const double length = si::light_speed * frame.time_step;
  for (int i = 0; i < std::ssize(collisions); ++i) {
    const auto& [species, coulomb_log, interval] = collisions[i];
    if (step % interval != 0) continue;
    const auto is_test = [&](int side) {
      return plasma.options().species[collisions[i].species[side]].is_test;
    };
    const CollideCell kernel{{plasma.species_view(species[0]), plasma.species_view(species[1])},
                             lists_of(species[0]),
                             lists_of(species[1]),
                             species[0] == species[1],
                             is_test(0) == is_test(1) ? -1 : (is_test(0) ? 0 : 1),
                             RandomStreams(frame.seed, RandomStreams::Use::collisions, i, step),
                             coulomb_log,
                             dt * interval,
                             si::electron_radius / length,
                             si::electron_radius / si::fine_structure / length};
    Kokkos::parallel_for("pic::collide",
                         Range(0, static_cast<std::int64_t>(kernel.first_lists.starts.size()) - 1),
                         kernel);
  }
  Device().fence();
}

}  // namespace quintet::pic
