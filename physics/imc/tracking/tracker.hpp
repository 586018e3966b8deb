#pragma once

#include "physics/common/monte_carlo/history_loop.hpp"
#include "physics/imc/pointwise/planck.hpp"
#include "physics/imc/tracking/walks.hpp"

// The transport of one implicit Monte Carlo photon through a time step. It solves the linearised
// equation (docs/imc-methods.md, eq. 4) with continuous absorption, effective scattering and
// random-walk acceleration. Effective scattering stands for absorption and re-emission within the
// step. A photon that is in flight at the end of the step has reached the census. Weights are
// counted in quanta, the step's unit of energy (see PhotonBudget).
namespace quintet::imc {

/// The photon physics that the history and event loops call;
/// physics/common/monte_carlo/history_loop.hpp describes the interface.
///
/// If the material moves, a photon flies in the lab frame, and is emitted, scatters and
/// random-walks in the comoving frame of its cell. The cell gains the energy and momentum with
/// which the photon enters, less those with which it leaves. Its weight may be negative (see
/// DifferenceFormulation).
template <class CellGeometry>
struct Tracker {
  using State = Track;
  static constexpr int warps_per_team = 1;  ///< lockstep is not needed: this code fits the cache
  static constexpr bool is_moving = is_moving_geometry<CellGeometry>;

  TrackingContext context;

  [[nodiscard]] const TallyBuffers& tally_buffers() const { return context.tally_buffers; }

  /// Prepares a photon for tracking. Its slot in the chunk gets zero weight, which only
  /// take_census() replaces.
  KOKKOS_FORCEINLINE_FUNCTION bool start(const TransportParticle& particle, Track& track) const {
    track.particle = particle;
    // `particle` must be an element of the chunk; this is its address, without the const.
    track.bank_slot = context.chunk + (&particle - context.chunk);
    track.bank_slot->weight = 0;
    track.cell = static_cast<int>(particle.key);
    track.ijk = context.cells.all.cell(track.cell);
    track.group = static_cast<int>(particle.energy);
    track.sorted_index = context.opacity_table.groups;
    track.whole_weight = track.particle.weight;
    track.to_census = math::max(light_speed * (context.dt - particle.time), 0.);
    track.depth_to_cutoff = context.cutoff_depth;
    if (const double weight = math::abs(track.whole_weight); weight > context.min_target_weight)
      track.depth_to_cutoff += minus_log(context.min_target_weight / weight);
    track.depth_to_absorption = track.depth_to_cutoff + exponential(track);
    track.unscored_path = 0;
    track.depth_to_collision = exponential(track);
    presample_collision(track);
    track.clearance = 0;
    track.has_walked = false;
    track.final_tally_index = -1;
    track.segments = 0;
    load_cell_bounds<0>(track);
    load_cell_bounds<1>(track);
    load_cell_bounds<2>(track);
    if constexpr (is_moving) {
      enter_cell(context, track);
      if (has_groups(context))
        track.log_energy = context.energy.load(particle.energy, track.particle.random);
      if ((particle.key & thermal_emission_flag) != 0) {
        // New thermal emission was sampled in the comoving frame, and its cell supplies its
        // momentum.
        track.entry_momentum = {};
        track.doppler_factor = 1;
        set_comoving_direction(context, track, track.particle.direction);
      } else {
        shift_energy(context, track, Frame::comoving);
      }
    }
    load_opacity<is_moving>(context, track);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_distances(Track& track) const {
    track.exit = CellGeometry::distance_to_boundary(track.particle, track.bounds);
  }

  /// Moves the photon by a random walk if one is allowed, and otherwise to the nearest of its next
  /// collision, the face of its cell, and its path limit.
  KOKKOS_FORCEINLINE_FUNCTION TrackEvent fly(Track& track, const TallyBuffer& buffer) const {
    if (++track.segments > context.max_segments) {
      *context.stalled_cell = track.cell;
      return TrackEvent::none;
    }
    const double remaining = track.path_limit - track.unscored_path;
    if (context.opacity_table.groups > 1) {
      if (const int band = band_to_walk_in(context, track); band >= 0)
        return walk_in_band<CellGeometry>(context, track, band, buffer);
    }
    if (math::min(track.clearance, remaining) >= track.opacity.walk.min_clearance)
      return walk_in_group<CellGeometry>(context, track, buffer);

    const double to_collision = track.depth_to_collision * track.opacity.mean_free_path;
    if (to_collision < math::min(track.exit.distance, remaining)) {
      advance(track, to_collision);
      return TrackEvent::collision;
    }
    if (track.exit.distance < remaining) {
      advance(track, track.exit.distance);
      track.depth_to_collision = math::max(
          track.depth_to_collision - track.exit.distance / track.opacity.mean_free_path, 1e-300);
      return TrackEvent::crossing;
    }
    advance(track, remaining);
    return reach_path_limit<is_moving>(context, track, buffer);
  }

  /// Scatters the photon isotropically. An effective scattering also samples a new group from the
  /// cell's emission spectrum. Like cross() and take_census(), it returns whether the history
  /// continues.
  KOKKOS_FORCEINLINE_FUNCTION bool collide(Track& track, const TallyBuffer& buffer) const {
    Random& random = track.particle.random;
    if (context.opacity_table.groups > 1 && !track.has_walked) {
      const double choice = random();
      track.sorted_index = context.opacity_table.groups;
      if (choice < track.opacity.effective_fraction)
        reemit<is_moving>(context, track, choice / track.opacity.effective_fraction, buffer);
    }
    track.has_walked = false;
    if constexpr (is_moving) {
      score_path<is_moving>(context, track, buffer);
      set_comoving_direction(context, track, track.next_direction);
    } else {
      track.particle.direction = track.next_direction;
    }
    track.depth_to_collision = track.next_depth;
    track.clearance = CellGeometry::clearance(track.particle, track.bounds);
    presample_collision(track);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool cross(Track& track, const TallyBuffer& buffer) const {
    score_path<is_moving>(context, track, buffer);
    if constexpr (is_moving) {
      deposit_momentum(context, track, momentum_of(track), buffer);
      shift_energy(context, track, Frame::lab);
    }
    track.clearance = 0;
    bool stays = false;
    // Faces are numbered 2 * axis + side. The tests of `axes` drop branches at compile time.
    if (!std::get<2>(CellGeometry::axes) || track.exit.face < 2) {
      stays = cross_face<0>(track);
    } else if (std::get<1>(CellGeometry::axes) && track.exit.face < 4) {
      stays = cross_face<1>(track);
    } else {
      stays = cross_face<2>(track);
    }
    if constexpr (is_moving) {
      enter_cell(context, track);
      shift_energy(context, track, Frame::comoving);
    }
    load_opacity<is_moving>(context, track);
    return stays;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool take_census(Track& track) const {
    TransportParticle& photon = *track.bank_slot;
    photon = track.particle;
    photon.weight = track.whole_weight;
    photon.energy = track.group;
    if (is_moving && has_groups(context)) {
      shift_energy(context, track, Frame::lab);
      photon.energy = context.energy.store(track.group, track.log_energy);
    }
    photon.time = 0;
    photon.key = static_cast<std::uint64_t>(track.cell);
    track.final_tally_index = context.layout.census(track.cell, track.group);
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const Track& track, const TallyBuffer& buffer) const {
    // A photon that has leaked or reached the census keeps its momentum; an absorbed one keeps
    // none.
    if constexpr (is_moving)
      deposit_momentum(context, track, track.final_tally_index < 0 ? Vector3{} : momentum_of(track),
                       buffer);
    if (track.final_tally_index < 0) {
      deposit_energy<is_moving>(context, track, track.whole_weight, buffer);
    } else {
      buffer.add(track.final_tally_index, track.whole_weight);
    }
    TallyBuffer::add_total(buffer.totals->segments, track.segments);
    TallyBuffer::add_total(buffer.totals->estimators[0],
                           std::int64_t{track.bank_slot->weight != 0 ? 1 : 0});
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool should_abort() const {
    return *static_cast<volatile int*>(context.stalled_cell) >= 0;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void presample_collision(Track& track) {
    track.next_depth = exponential(track);
    track.next_direction = CellGeometry::random_direction(track.particle.random);
  }

  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void load_cell_bounds(Track& track) const {
    track.bounds.low[axis] = context.cells.edge(axis, track.ijk[axis]);
    track.bounds.high[axis] = context.cells.edge(axis, track.ijk[axis] + 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void advance(Track& track, double length) {
    CellGeometry::move(track.particle, track.particle.direction, length);
    track.unscored_path += length;
  }

  /// Moves the photon into the next cell, or applies the boundary condition. Returns false if it
  /// has leaked.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION bool cross_face(Track& track) const {
    const TrackingMesh& cells = context.cells;
    const int side = track.exit.face - 2 * axis;
    const int count = cells.all.end[axis];
    int next = track.ijk[axis] + 2 * side - 1;
    if (next < 0 || next >= count) {
      const BoundaryKind kind = cells.faces[track.exit.face];
      if (kind == BoundaryKind::vacuum) {
        track.final_tally_index = context.layout.leaked(
            2 * axis + side, {track.ijk[0], track.ijk[1], track.ijk[2]}, track.group);
        return false;
      }
      if (kind == BoundaryKind::reflect) {
        CellGeometry::template reflect<axis>(track.particle);
        return true;
      }
      // The boundary is periodic.
      next = side == 0 ? count - 1 : 0;
      track.particle.position[axis] = cells.edge(axis, next + 1 - side);
    }
    track.cell += (next - track.ijk[axis]) * cells.stride[axis];
    track.ijk[axis] = next;
    load_cell_bounds<axis>(track);
    return true;
  }
};

}  // namespace quintet::imc
