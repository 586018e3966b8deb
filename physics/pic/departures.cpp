#include "physics/pic/departures.hpp"

#include "core/reductions.hpp"
#include "physics/pic/fields/maxwell.hpp"

namespace quintet::pic {
namespace {

/// A slower particle is given about this speed across its face, over c, so that it is soon done
/// with. The radiation of that change has about 1% of the energy of its own field.
constexpr double least_exit_speed = 0.1;
/// A particle is dropped when its current is damped by this many e-folds.
constexpr double final_damping = 9;
/// The damping starts this many cells into the PML. A particle's shape would otherwise shed charge
/// on the first nodes, where the conductivity is too low to remove it.
constexpr double undamped_depth = 1;

/// Turns a particle that has left the domain into a departing one.
struct DepartureFilter {
  IndexBox domain;
  IndexBox with_pml;
  SpeciesView species;
  int window_axis;
  double window_speed;

  /// Returns false if the particle is not to be followed.
  KOKKOS_INLINE_FUNCTION bool operator()(particles::Particle& particle) const {
    if (particle.weight >= 0) return false;
    const double gamma = lorentz_factor(particle.momentum);
    for (int axis = 0; axis < 3; ++axis) {
      int& cell = particle.cell[axis];
      if (cell >= domain.begin[axis] && cell < domain.end[axis]) continue;
      const int outward = cell < domain.begin[axis] ? -1 : 1;
      double& u = particle.momentum[axis];
      // A moving window leaves the charge at its rear behind, and overtakes a slower one in front.
      if (axis == window_axis && window_speed > 0 && (outward < 0 || u <= window_speed * gamma))
        return false;
      u = outward * math::max(outward * u, least_exit_speed * gamma);
      if (cell >= with_pml.begin[axis] && cell < with_pml.end[axis]) continue;
      // There are no cells beyond a conductor, so the position is counted from the last before it.
      cell -= outward;
      particle.offset[axis] += outward;
    }
    const double charge =
        species.charges != nullptr ? species.charges[particle.state] : species.charge;
    particle.weight *= -math::abs(charge);
    particle.state = charge < 0 ? 1 : 0;
    return charge != 0;
  }
};

/// One step of a departing particle.
template <int order>
struct DepartureStep {
  particles::ParticleArrays arrays;
  Array1<particles::Tile> tiles;
  PaddedArray current;
  IndexBox padded;  ///< a block's cells and ghost cells
  IndexBox domain;
  int dimensions;
  int pml_thickness;
  Vector3 courant;  ///< c dt / dx

  /// The e-folds by which a PML has damped the current of a particle at `place`, in cells: the sum
  /// of sigma dx / v over the nodes that it has passed.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double damping(int axis, double place, double speed) const {
    const double depth =
        math::max(domain.begin[axis] - place, place - domain.end[axis]) - undamped_depth;
    if (depth <= 0.5) return 0;
    return pml_conductivity_sum(depth, pml_thickness) / math::max(speed, least_exit_speed / 2);
  }

  KOKKOS_INLINE_FUNCTION void deposit(int block, const Index3& cell, const Vector3& offset,
                                      const Triple<NewPosition<double>>& end,
                                      const Vector3& velocity, double charge) const {
    Vector3 scale{};
    for (int axis = 0; axis < 3; ++axis)
      scale[axis] = charge * (axis < dimensions ? 1 / courant[axis] : velocity[axis]);
    deposit_current<order>(dimensions, offset, end, scale,
                           [&](int axis, const Index3& point, double value) {
                             if (padded.contains(cell + point))
                               Kokkos::atomic_add(&current(block, axis, cell + point), value);
                           });
  }

  KOKKOS_INLINE_FUNCTION void operator()(int tile, std::int64_t slot) const {
    const particles::Tile& own = tiles(tile);
    particles::Particle particle = arrays.read(slot, {});
    const Vector3 velocity = motion_of(particle.momentum).velocity;
    Index3 cell = particle.cell;
    Vector3 offset = particle.offset;
    Triple<NewPosition<double>> end{};
    bool is_in_conductor = false;
    double e_folds = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      const NewPosition<double> start = wrap_into_cell(offset[axis]);
      offset[axis] = start.offset;
      cell[axis] += static_cast<int>(start.cells);
      is_in_conductor = is_in_conductor || start.cells != 0;
      // One more cell takes the whole shape into a conductor.
      const double move = start.cells != 0 ? start.cells : velocity[axis] * courant[axis];
      end[axis] = wrap_into_cell(displaced(start.offset, move));
      particle.offset[axis] = end[axis].offset;
      particle.cell[axis] += static_cast<int>(end[axis].cells);
      const double midway = own.in_mesh[axis] + cell[axis] + start.offset + move / 2;
      if (start.cells == 0) e_folds += damping(axis, midway, math::abs(velocity[axis]));
    }
    // A moving window that starts late overtakes the particles ahead of it.
    if (e_folds > final_damping || domain.contains(own.in_mesh + cell)) return arrays.discard(slot);
    deposit(own.block, own.in_block + cell, offset, end, velocity,
            (particle.state == 1 ? -1 : 1) * particle.weight * math::exp(-e_folds));
    if (is_in_conductor) return arrays.discard(slot);
    arrays.write(slot, particle, particle.cell);
  }
};

template <int order>
void advance_departing_of_order(Plasma& plasma, double dt) {
  const particles::Store& store = plasma.departing.value();
  const SolverFrame& frame = plasma.frame;
  const DepartureStep<order> step{
      store.arrays(),
      store.tiling().tiles(),
      plasma.current,
      plasma.current.layout.grown(ghost_depth),
      frame.domain,
      frame.dimensions,
      plasma.options().pml_thickness,
      dt * Vector3{frame.inverse_width(0), frame.inverse_width(1), frame.inverse_width(2)}};
  particles::for_each_particle("pic::advance_departing", store.tiling().size(), step.arrays, step);
}

}  // namespace

void take_departing(Plasma& plasma, int species, const Array1<particles::Particle>& movers,
                    double window_speed) {
  const Options& options = plasma.options();
  if (!plasma.departing || !options.is_source(options.species[species])) return;
  const DepartureFilter filter{plasma.frame.domain, plasma.departing->tiling().domain(),
                               plasma.species_view(species), plasma.frame.window_axis,
                               window_speed};
  const auto count = static_cast<std::int64_t>(movers.size());
  const double taken = sum_of(
      "pic::take_departing", count, KOKKOS_LAMBDA(std::int64_t i) {
        if (filter(movers(i))) return 1.0;
        movers(i).weight = -1;
        return 0.0;
      });
  if (plasma.ranks().any(taken > 0)) plasma.migration.add(*plasma.departing, movers, count);
}

void advance_departing(Plasma& plasma, double dt, const Index3& drift) {
  if (!plasma.departing || !plasma.ranks().any(plasma.departing->size() > 0)) return;
  constexpr std::array by_order{advance_departing_of_order<1>, advance_departing_of_order<2>,
                                advance_departing_of_order<3>};
  by_order.at(plasma.options().shape - 1)(plasma, dt);
  plasma.migration.run(*plasma.departing, drift);
}

}  // namespace quintet::pic
