#pragma once

#include "core/warp.hpp"
#include "physics/pic/push/task.hpp"
#include "physics/pic/tile_patch.hpp"

namespace quintet::pic {

/// A team copies its tile's fields to scratch memory, and gathers its currents there.
template <class Real, int order, int dimensions>
struct TeamPush {
  static constexpr int threads = 128;

  PushTask task;

  /// The points whose fields the tile's particles feel, and those that they give current to.
  static constexpr TilePatch field_patch() { return {dimensions, 1, 2}; }
  static constexpr TilePatch current_patch() { return {dimensions, 2, 3}; }
  static constexpr int scratch_count() {
    return variable::count * field_patch().size() + 3 * current_patch().size();
  }

  template <int gather_order>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Triple<Real> kicked(
      const Pushed& species, const Real* fields, const Index3& cell, const Triple<Real>& offset,
      const Triple<Real>& u, Real charge) const {
    const Cloud<gather_order, Real> cloud(dimensions, offset, task.gather);
    const auto read = [&](int which, const Index3& point) {
      constexpr TilePatch felt = field_patch();
      return fields[which * felt.size() + felt.number(cell + point)];
    };
    const Real factor = charge * static_cast<Real>(0.5 * task.kick / species.population.mass);
    return pushed(species.pusher, u, factor * cloud.template gather<variable::electric>(read),
                  factor * cloud.template gather<variable::magnetic>(read));
  }

  /// Returns the particle's weight * (gamma - 1).
  KOKKOS_FORCEINLINE_FUNCTION double advance(const Pushed& species, const particles::Tile& tile,
                                             std::int64_t slot, const Real* fields,
                                             Real* currents) const {
    constexpr particles::Site site{dimensions};
    const particles::Columns& columns = species.population.columns;
    const Real weight = columns.of<Real>(particles::column::weight)[slot];
    Triple<Real> offset{};
    Triple<Real> u;
    QUINTET_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < dimensions) offset[axis] = columns.of<Real>(axis)[slot];
      u[axis] = columns.of<Real>(particles::column::momentum + axis)[slot];
    }
    if (!species.is_mobile) return weight * motion_of(u).kinetic_energy;

    std::int32_t word = columns.sites[slot];
    const Index3 cell = site.cell(word);
    const auto charge = static_cast<Real>(species.population.charge_of(slot));
    u = order != 2 && task.gather.is_linear
            ? kicked<2>(species, fields, cell, offset, u, charge)
            : kicked<order>(species, fields, cell, offset, u, charge);
    const Motion<Real> motion = motion_of(u);

    Triple<Arrived<Real>> end{};
    Triple<Real> scale = (charge * weight) * motion.velocity;
    QUINTET_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < dimensions) {
        Real place =
            displaced(offset[axis], motion.velocity[axis] * static_cast<Real>(task.reach[axis]));
        const int own = tile.in_mesh[axis] + cell[axis];
        bounce(static_cast<Real>(task.walls.begin[axis] - own),
               static_cast<Real>(task.walls.end[axis] - own), place, u[axis]);
        end[axis] = into_cell(place);
        scale[axis] = charge * weight * static_cast<Real>(1 / task.reach[axis]);
        columns.of<Real>(axis)[slot] = end[axis].offset;
        word += static_cast<int>(end[axis].cells) * site.step(axis);
      }
      columns.of<Real>(particles::column::momentum + axis)[slot] = u[axis];
    }
    columns.sites[slot] = word;
    if (species.deposits) {
      deposit_current<order>(
          dimensions, offset, end, scale, [&](int axis, const Index3& point, Real value) {
            constexpr TilePatch fed = current_patch();
            add_in_scratch(&currents[axis * fed.size() + fed.number(cell + point)], value);
          });
    }
    return weight * motion.kinetic_energy;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    constexpr TilePatch felt = field_patch();
    constexpr TilePatch fed = current_patch();
    const Job job = task.jobs(team.league_rank());
    const particles::Tile& tile = task.tiles[job.tile];
    const Index3 shape = particles::tile_shape(dimensions);
    Real* fields = scratch_values<Real>(team, scratch_count());
    Real* currents = fields + variable::count * felt.size();

    const IndexBox read = felt.around(tile.live, shape);
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, static_cast<int>(read.size())), [&](int number) {
          const Index3 point = read.cell(number);
          constexpr TilePatch patch = field_patch();
          QUINTET_UNROLL
          for (int which = 0; which < variable::count; ++which) {
            fields[which * patch.size() + patch.number(point)] =
                static_cast<Real>(task.fields(tile.block, which, tile.in_block + point));
          }
        });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 3 * fed.size()),
                         [&](int number) { currents[number] = 0; });
    team.team_barrier();

    const int count = task.species.extent_int(0);
    for (int which = 0; which < count; ++which) {
      const Pushed& species = task.species(which);
      const particles::Segment share = job.of(species.population.columns);
      double energy = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, (share.count + threads - 1) / threads * threads),
          [&](int turn, double& sum) {
            // Neighbouring particles often share a cell, and the threads of a warp would take turns
            // to add to its currents. So each of the four warps takes every fourth particle.
            const int i = turn - turn % threads + turn % 32 * (threads / 32) + turn % threads / 32;
            if (i >= share.count) return;
            sum += advance(species, tile, share.first + i, fields, currents);
          },
          energy);
      if (team.team_rank() == 0)
        task.energies(std::int64_t{team.league_rank()} * count + which) = energy;
    }
    team.team_barrier();

    const Window target = task.current_layout.window(tile.block).from(tile.in_block);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 3 * fed.size()), [&](int number) {
      if (currents[number] == 0) return;
      constexpr TilePatch patch = current_patch();
      Kokkos::atomic_add(
          &task.current[target.at(number / patch.size(), patch.box.cell(number % patch.size()))],
          static_cast<double>(currents[number]));
    });
  }
};

template <class Real, int order, int dimensions>
void launch_teams(const PushTask& task) {
  using Kernel = TeamPush<Real, order, dimensions>;
  using Policy = BoundedTeams<Kernel::threads, (order < 3 ? 6 : 4)>;
  auto policy = teams<Policy>(std::ssize(task.jobs), Kernel::threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_size<Real>(Kernel::scratch_count())));
  Kokkos::parallel_for("pic::push", policy, Kernel{task});
}

template <class Real, int order>
void launch_teams_of_order(const PushTask& task) {
  constexpr std::array by_dimensions{launch_teams<Real, order, 1>, launch_teams<Real, order, 2>,
                                     launch_teams<Real, order, 3>};
  by_dimensions.at(task.dimensions - 1)(task);
}

template <class Real>
void push_in_teams(const PushTask& task) {
  constexpr std::array by_order{launch_teams_of_order<Real, 1>, launch_teams_of_order<Real, 2>,
                                launch_teams_of_order<Real, 3>};
  by_order.at(task.shape - 1)(task);
}

}  // namespace quintet::pic
