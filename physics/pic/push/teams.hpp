#pragma once

#include "core/warp.hpp"
#include "physics/pic/push/arguments.hpp"
#include "physics/pic/tile_patch.hpp"

namespace quintet::pic {

/// The fused gather, push and deposit for GPUs (docs/pic-methods.md, eqs. 3 to 6), with one team
/// for each work item (a tile, or a part of its particles) and one thread for each particle. The
/// team copies its tile's fields to scratch memory, accumulates the current there, and then adds it
/// to the block's.
template <class Real, int order, int dimensions>
struct TeamPush {
  static constexpr int threads = 128;

  PushArguments args;

  /// The grid points from which a tile's particles gather, and those to which they deposit. A cubic
  /// shape reaches 1 node below its cell's low node and 2 above, and a move adds one each way.
  static constexpr TilePatch field_patch() { return {dimensions, 1, 2}; }
  static constexpr TilePatch current_patch() { return {dimensions, 2, 3}; }
  static constexpr int scratch_count() {
    return variable::count * field_patch().size() + 3 * current_patch().size();
  }

  template <int gather_order>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Triple<Real> gather_and_push(
      const PushedSpecies& species, const Real* fields, const Index3& cell,
      const Triple<Real>& offset, const Triple<Real>& u, Real charge) const {
    const ParticleShape<gather_order, Real> particle_shape(dimensions, offset, args.gather);
    const auto read = [&](int which, const Index3& point) {
      constexpr TilePatch gather_patch = field_patch();
      return fields[which * gather_patch.size() + gather_patch.number(cell + point)];
    };
    const Real factor = charge * static_cast<Real>(0.5 * args.kick / species.view.mass);
    return push_momentum(
        species.pusher, u, factor * particle_shape.template gather<variable::electric>(read),
        factor * particle_shape.template gather<variable::magnetic>(read), args.add);
  }

  /// Advances one particle, and returns its weight * (gamma - 1).
  KOKKOS_FORCEINLINE_FUNCTION double advance(const PushedSpecies& species,
                                             const particles::Tile& tile, std::int64_t slot,
                                             const Real* fields, Real* currents) const {
    constexpr particles::CellEncoding encoding{dimensions};
    const particles::ParticleArrays& arrays = species.view.arrays;
    const Real weight = arrays.data<Real>(particles::attribute::weight)[slot];
    Triple<Real> offset{};
    Triple<Real> u;
    QUINTET_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < dimensions) offset[axis] = arrays.data<Real>(axis)[slot];
      u[axis] = arrays.data<Real>(particles::attribute::momentum + axis)[slot];
    }
    if (!species.is_mobile) return weight * motion_of(u).kinetic_energy;

    std::int32_t code = arrays.cell_codes[slot];
    const Index3 cell = encoding.cell(code);
    const auto charge = static_cast<Real>(species.view.charge_of(slot));
    // The trilinear gather uses the stencil of order 2, whatever the order of the deposit.
    u = order != 2 && args.gather.is_linear
            ? gather_and_push<2>(species, fields, cell, offset, u, charge)
            : gather_and_push<order>(species, fields, cell, offset, u, charge);
    const Motion<Real> motion = motion_of(u);

    // The deposit's `scale` is q w v along an omitted axis, and q w dx / dt along the others.
    Triple<NewPosition<Real>> end{};
    Triple<Real> scale = (charge * weight) * motion.velocity;
    QUINTET_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < dimensions) {
        Real place = displaced(
            offset[axis], motion.velocity[axis] * static_cast<Real>(args.courant[axis]), args.add);
        const int own = tile.in_mesh[axis] + cell[axis];
        reflect_at_walls(static_cast<Real>(args.walls.begin[axis] - own),
                         static_cast<Real>(args.walls.end[axis] - own), place, u[axis]);
        end[axis] = wrap_into_cell(place);
        scale[axis] = charge * weight * static_cast<Real>(1 / args.courant[axis]);
        arrays.data<Real>(axis)[slot] = end[axis].offset;
        code += static_cast<int>(end[axis].cells) * encoding.step(axis);
      }
      arrays.data<Real>(particles::attribute::momentum + axis)[slot] = u[axis];
    }
    arrays.cell_codes[slot] = code;
    if (species.deposits) {
      deposit_current<order>(
          dimensions, offset, end, scale, [&](int axis, const Index3& point, Real value) {
            constexpr TilePatch deposit_patch = current_patch();
            add_in_scratch(
                &currents[axis * deposit_patch.size() + deposit_patch.number(cell + point)], value);
          });
    }
    return weight * motion.kinetic_energy;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    constexpr TilePatch gather_patch = field_patch();
    constexpr TilePatch deposit_patch = current_patch();
    const WorkItem item = args.items(team.league_rank());
    const particles::Tile& tile = args.tiles[item.tile];
    const Index3 shape = particles::tile_shape(dimensions);
    Real* fields = scratch_values<Real>(team, scratch_count());
    Real* currents = fields + variable::count * gather_patch.size();

    const IndexBox read = gather_patch.around(tile.domain, shape);
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, static_cast<int>(read.size())), [&](int number) {
          const Index3 point = read.cell(number);
          constexpr TilePatch patch = field_patch();
          QUINTET_UNROLL
          for (int which = 0; which < variable::count; ++which) {
            fields[which * patch.size() + patch.number(point)] =
                static_cast<Real>(args.fields(tile.block, which, tile.in_block + point));
          }
        });
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 3 * deposit_patch.size()),
                         [&](int number) { currents[number] = 0; });
    team.team_barrier();

    const int count = args.species.extent_int(0);
    for (int which = 0; which < count; ++which) {
      const PushedSpecies& species = args.species(which);
      const particles::TileSlots segment = item.segment(species.view.arrays);
      double energy = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, (segment.count + threads - 1) / threads * threads),
          [&](int iteration, double& sum) {
            // Neighbouring particles often share a cell, and their atomic additions would be
            // serialised within a warp. So each of the four warps takes every fourth particle.
            const int i = iteration - iteration % threads + iteration % 32 * (threads / 32) +
                          iteration % threads / 32;
            if (i >= segment.count) return;
            sum += advance(species, tile, segment.first + i, fields, currents);
          },
          energy);
      if (team.team_rank() == 0)
        args.energies(std::int64_t{team.league_rank()} * count + which) = energy;
    }
    team.team_barrier();

    const BoxIndexer target = args.current_layout.indexer(tile.block).from(tile.in_block);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 3 * deposit_patch.size()), [&](int number) {
      if (currents[number] == 0) return;
      constexpr TilePatch patch = current_patch();
      Kokkos::atomic_add(
          &args.current[target.at(number / patch.size(), patch.box.cell(number % patch.size()))],
          static_cast<double>(currents[number]));
    });
  }
};

template <class Real, int order, int dimensions>
void launch_teams(const PushArguments& args) {
  using Kernel = TeamPush<Real, order, dimensions>;
  // The registers are limited so that a multiprocessor holds 6 teams, or 4 with cubic shapes.
  using Policy = BoundedTeams<Kernel::threads, (order < 3 ? 6 : 4)>;
  auto policy = teams<Policy>(std::ssize(args.items), Kernel::threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_size<Real>(Kernel::scratch_count())));
  Kokkos::parallel_for("pic::push", policy, Kernel{args});
}

template <class Real, int order>
void launch_teams_of_order(const PushArguments& args) {
  constexpr std::array by_dimensions{launch_teams<Real, order, 1>, launch_teams<Real, order, 2>,
                                     launch_teams<Real, order, 3>};
  by_dimensions.at(args.dimensions - 1)(args);
}

template <class Real>
void push_in_teams(const PushArguments& args) {
  constexpr std::array by_order{launch_teams_of_order<Real, 1>, launch_teams_of_order<Real, 2>,
                                launch_teams_of_order<Real, 3>};
  by_order.at(args.shape - 1)(args);
}

}  // namespace quintet::pic
