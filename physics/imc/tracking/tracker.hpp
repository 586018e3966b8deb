#pragma once

#include "physics/common/monte_carlo/history_loop.hpp"
#include "physics/imc/pointwise/elementary.hpp"
#include "physics/imc/pointwise/planck.hpp"
#include "physics/imc/tracking/cell_geometry.hpp"
#include "physics/imc/tracking/photon_transport.hpp"

// The transport of one implicit Monte Carlo photon through a time step. It solves the linearised
// equation (docs/imc-methods.md, eq. 4) with continuous absorption, effective scattering and
// random-walk acceleration. Effective scattering stands for absorption and re-emission within the
// step. A photon that is in flight at the end of the step has reached the census. Weights are
// counted in quanta, the step's unit of energy (see PhotonBudget).
namespace quintet::imc {

/// The state of a photon in flight. Its path and its absorption are scored only when its cell or
/// its group changes (see Tracker::score_path), so a gray collision costs no exponential and writes
/// no tally.
struct Track {
  TransportParticle particle;
  TransportParticle* bank_slot;  ///< where it is stored if it reaches the census
  Box bounds;                    ///< the bounds of its cell
  Index3 ijk;
  int cell;
  int group;
  /// The sorted index of its group (see GroupBand) just after an effective scattering. Otherwise it
  /// is the number of groups, which rules out a walk in a band.
  int sorted_index;
  Opacity opacity;

  // These five have the values of the last call to score_path().
  double whole_weight;         ///< the weight in whole quanta; the cell gains what it loses
  double to_census;            ///< cm of path left in the step
  double depth_to_absorption;  ///< the absorption optical depth at which the history ends
  double depth_to_cutoff;      ///< the first part of that depth, in which the weight decays
  double path_limit;           ///< cm to the census or to analog absorption, whichever is nearer

  double unscored_path;       ///< cm travelled since the last call to score_path()
  double depth_to_collision;  ///< in scattering mean free paths
  double clearance;           ///< cm to the nearest face just after a collision; otherwise zero
  FaceCrossing exit;
  // These two are sampled one collision early, so that the choice of the next event need not wait
  // for them.
  Vector3 next_direction;
  double next_depth;
  bool has_walked;  ///< whether the last segment was a random walk

  /// The tally (census or leakage) that receives the final weight. It is negative if the cell
  /// absorbs that weight.
  std::int64_t final_tally_index;
  std::int64_t segments;

  // These three are used only if the material moves.
  double
      log_energy;  ///< of its energy in the comoving frame, like `group`; only if there are groups
  double doppler_factor;   ///< its comoving energy over its lab-frame energy
  Vector3 entry_momentum;  ///< its momentum times c when it entered its cell
};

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
  static constexpr bool is_moving = std::is_same_v<CellGeometry, MovingCartesianGeometry>;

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
      enter_cell(track);
      if (has_groups())
        track.log_energy = context.energy.load(particle.energy, track.particle.random);
      if ((particle.key & thermal_emission_flag) != 0) {
        // New thermal emission was sampled in the comoving frame, and its cell supplies its
        // momentum.
        track.entry_momentum = {};
        track.doppler_factor = 1;
        set_comoving_direction(track, track.particle.direction);
      } else {
        shift_energy(track, Frame::comoving);
      }
    }
    load_opacity(track);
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
      if (const int band = band_to_walk_in(track); band >= 0)
        return walk_in_band(track, band, buffer);
    }
    if (math::min(track.clearance, remaining) >= track.opacity.walk.min_clearance)
      return walk_in_group(track, buffer);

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
    return reach_path_limit(track, buffer);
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
        reemit(track, choice / track.opacity.effective_fraction, buffer);
    }
    track.has_walked = false;
    if constexpr (is_moving) {
      score_path(track, buffer);
      set_comoving_direction(track, track.next_direction);
    } else {
      track.particle.direction = track.next_direction;
    }
    track.depth_to_collision = track.next_depth;
    track.clearance = CellGeometry::clearance(track.particle, track.bounds);
    presample_collision(track);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool cross(Track& track, const TallyBuffer& buffer) const {
    score_path(track, buffer);
    if constexpr (is_moving) {
      deposit_momentum(track, momentum_of(track), buffer);
      shift_energy(track, Frame::lab);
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
      enter_cell(track);
      shift_energy(track, Frame::comoving);
    }
    load_opacity(track);
    return stays;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool take_census(Track& track) const {
    TransportParticle& photon = *track.bank_slot;
    photon = track.particle;
    photon.weight = track.whole_weight;
    photon.energy = track.group;
    if (is_moving && has_groups()) {
      shift_energy(track, Frame::lab);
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
      deposit_momentum(track, track.final_tally_index < 0 ? Vector3{} : momentum_of(track), buffer);
    if (track.final_tally_index < 0) {
      deposit_energy(track, track.whole_weight, buffer);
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
  enum class Frame : std::uint8_t { lab, comoving };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_groups() const {
    return context.opacity_table.groups > 1;
  }

  /// Transforms the photon's energy and group to a frame, from the other one.
  KOKKOS_FORCEINLINE_FUNCTION void shift_energy(Track& track, Frame frame) const {
    if (!has_groups()) return;
    const double shift = math::log(track.doppler_factor);
    track.log_energy += frame == Frame::comoving ? shift : -shift;
    track.group = context.energy.group_of(track.log_energy, track.group);
  }

  /// Puts a photon that has been re-emitted in a group.
  KOKKOS_FORCEINLINE_FUNCTION void set_group(Track& track, int group) const {
    track.group = group;
    if constexpr (is_moving) track.log_energy = context.energy.sample(group, track.particle.random);
  }

  KOKKOS_FORCEINLINE_FUNCTION static double exponential(Track& track) {
    return minus_log(track.particle.random());
  }

  KOKKOS_FORCEINLINE_FUNCTION static void presample_collision(Track& track) {
    track.next_depth = exponential(track);
    track.next_direction = CellGeometry::random_direction(track.particle.random);
  }

  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void load_cell_bounds(Track& track) const {
    track.bounds.low[axis] = context.cells.edge(axis, track.ijk[axis]);
    track.bounds.high[axis] = context.cells.edge(axis, track.ijk[axis] + 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void set_limit(Track& track) {
    // The quotient is 0 / 0 if the depth has just run out in a cell that does not absorb. min()
    // then returns the distance to the census.
    track.path_limit =
        math::min(track.depth_to_absorption / track.opacity.walk.absorption, track.to_census);
  }

  /// Loads the opacities of the photon's cell and group, transformed to the lab frame.
  KOKKOS_FORCEINLINE_FUNCTION void load_opacity(Track& track) const {
    track.opacity = context.opacity_table
                        .opacities[context.opacity_table.cell_offset(track.cell) + track.group];
    if constexpr (is_moving) {
      track.opacity.walk.absorption *= track.doppler_factor;
      track.opacity.mean_free_path /= track.doppler_factor;
    }
    set_limit(track);
  }

  /// The photon's momentum times c, rounded to whole quanta.
  KOKKOS_FORCEINLINE_FUNCTION static Vector3 momentum_of(const Track& track) {
    const auto [x, y, z] = scaled(track.particle.direction, track.whole_weight);
    return {math::floor(x + 0.5), math::floor(y + 0.5), math::floor(z + 0.5)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void enter_cell(Track& track) const {
    track.entry_momentum = momentum_of(track);
    track.doppler_factor = context.boosts[track.cell].doppler_factor(track.particle.direction);
  }

  /// Gives the cell the momentum with which the photon entered, less the momentum `kept`.
  KOKKOS_FORCEINLINE_FUNCTION void deposit_momentum(const Track& track, const Vector3& kept,
                                                    const TallyBuffer& buffer) const {
    for (int axis = 0; axis < 3; ++axis)
      buffer.add(context.layout.momentum(track.cell, axis),
                 track.entry_momentum[axis] - kept[axis]);
  }

  /// Changes the photon's Doppler factor at constant comoving energy. score_path() must have been
  /// called since it last moved.
  KOKKOS_FORCEINLINE_FUNCTION void doppler_shift(Track& track, double doppler_factor) const {
    track.particle.weight *= track.doppler_factor / doppler_factor;
    track.doppler_factor = doppler_factor;
    load_opacity(track);
  }

  /// Gives the photon a direction in the comoving frame, and the lab direction and weight that
  /// follow.
  KOKKOS_FORCEINLINE_FUNCTION void set_comoving_direction(Track& track,
                                                          const Vector3& direction) const {
    const Boost& boost = context.boosts[track.cell];
    track.particle.direction = boost.lab_direction(direction);
    doppler_shift(track, boost.doppler_factor(track.particle.direction));
  }

  /// Transforms the photon to the comoving frame before a random walk. During the walk it
  /// represents isotropic radiation, whose Doppler factor is 1 / gamma.
  KOKKOS_FORCEINLINE_FUNCTION void to_comoving_frame(Track& track) const {
    const Boost& boost = context.boosts[track.cell];
    track.particle.direction = boost.reversed().lab_direction(track.particle.direction);
    doppler_shift(track, 1 / boost.gamma);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void advance(Track& track, double length) {
    CellGeometry::move(track.particle, track.particle.direction, length);
    track.unscored_path += length;
  }

  KOKKOS_FORCEINLINE_FUNCTION void deposit_energy(const Track& track, double quanta,
                                                  const TallyBuffer& buffer) const {
    buffer.add(context.layout.absorbed(track.cell), quanta);
    if constexpr (!is_moving) buffer.add(context.layout.noise(track.cell), quanta * quanta);
  }

  /// Scores the unscored path in the track-length tally, attenuates the weight by continuous
  /// absorption (docs/imc-methods.md, eq. 9), and deposits the lost energy in the cell.
  KOKKOS_FORCEINLINE_FUNCTION void score_path(Track& track, const TallyBuffer& buffer) const {
    const double depth = track.opacity.walk.absorption * track.unscored_path;
    const double attenuating_depth = math::min(depth, track.depth_to_cutoff);
    double mean = mean_transmission(attenuating_depth);
    const double kept = 1 - attenuating_depth * mean;
    // Past the cutoff the weight stays constant, so average the two parts of the path.
    if (depth > attenuating_depth && attenuating_depth > 0)
      mean = kept + (mean - kept) * attenuating_depth / depth;
    buffer.add(context.layout.track_length(track.cell, track.group),
               track.particle.weight * mean * track.unscored_path);
    track.particle.weight *= kept;
    const double weight = track.particle.weight;
    const double whole_weight = is_moving
                                    ? math::copysign(round_to_integer(math::abs(weight)), weight)
                                    : round_to_integer(weight);
    deposit_energy(track, track.whole_weight - whole_weight, buffer);
    track.whole_weight = whole_weight;
    track.depth_to_cutoff -= attenuating_depth;
    track.depth_to_absorption = math::max(track.depth_to_absorption - depth, 0.);
    track.to_census = math::max(track.to_census - track.unscored_path, 0.);
    track.unscored_path = 0;
  }

  /// Scores the last path of a photon that has reached the census or its point of analog
  /// absorption.
  KOKKOS_FORCEINLINE_FUNCTION TrackEvent reach_path_limit(Track& track,
                                                          const TallyBuffer& buffer) const {
    const TrackEvent event =
        track.path_limit == track.to_census ? TrackEvent::census : TrackEvent::none;
    score_path(track, buffer);
    return event;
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

  /// Effective scattering in energy: gives the photon the group at which the cumulative emission
  /// spectrum of its cell reaches `share`.
  KOKKOS_FORCEINLINE_FUNCTION void reemit(Track& track, double share,
                                          const TallyBuffer& buffer) const {
    score_path(track, buffer);
    track.sorted_index = context.opacity_table.find_sorted_index(context.opacity_table.emission_cdf,
                                                                 track.cell, share);
    set_group(track, context.opacity_table.band(track.cell, track.sorted_index).group);
    load_opacity(track);
  }

  /// Why a random walk has ended.
  enum class Stop : std::uint8_t { surface, outscatter, path_limit };

  /// The random walk of Fleck and Canfield (docs/imc-methods.md, eqs. 10 and 11). The photon
  /// diffuses to the surface of the largest allowed sphere, unless outscatter or its path limit
  /// stops it inside. The exponential variate that was sampled for the next flight gives the path
  /// to the surface. In a moving material the sphere drifts with the flow, and the walk ends before
  /// the sphere can leave the cell.
  KOKKOS_FORCEINLINE_FUNCTION Stop walk(Track& track, const TallyBuffer& buffer) const {
    const RandomWalkCoefficients& rates = track.opacity.walk;
    Random& random = track.particle.random;
    // The sphere ends one mean free path short of the nearest face. The cap of 1e50 cm keeps it
    // finite in an infinite medium.
    double radius = math::min(track.clearance - rates.min_clearance * (1 / min_walk_depth), 1e50);
    double to_face = unbounded;
    if constexpr (is_moving) {
      const Vector3& beta = context.boosts[track.cell].beta;
      const double speed = math::sqrt(fused_dot(beta, beta));
      // A typical walk drifts by speed radius^2 / (6 diffusion); there is room for twice that.
      radius *= 2 / (1 + math::sqrt(1 + 4 * speed * radius / (3 * rates.diffusion)));
      to_face = (track.clearance - radius) / speed;
    }
    const double path_per_age = radius * radius / rates.diffusion;
    const double to_surface = context.exit_ages(track.depth_to_collision) * path_per_age;
    const double remaining = track.path_limit - track.unscored_path;
    const double to_outscatter =
        rates.outscatter > 0 ? exponential(track) / rates.outscatter : unbounded;
    double path = math::min(math::min(to_surface, to_outscatter), remaining);
    if constexpr (is_moving) path = math::min(path, to_face);
    const double share = path == to_surface ? 1 : sample_radius(path / path_per_age, random);
    CellGeometry::move(track.particle, track.particle.direction, share * radius);
    track.unscored_path += path;
    track.has_walked = true;
    if constexpr (is_moving)
      CellGeometry::move(track.particle, context.boosts[track.cell].beta, path);
    if (path == to_surface || (is_moving && path == to_face)) return Stop::surface;
    if (path < remaining) return Stop::outscatter;
    track.particle.direction = CellGeometry::random_direction(random);
    if constexpr (is_moving) {
      score_path(track, buffer);
      set_comoving_direction(track, track.particle.direction);
    }
    return Stop::path_limit;
  }

  /// A random walk within one group. In a multigroup run, the first effective scattering ends it.
  KOKKOS_FORCEINLINE_FUNCTION TrackEvent walk_in_group(Track& track,
                                                       const TallyBuffer& buffer) const {
    if constexpr (is_moving) to_comoving_frame(track);
    const Stop stop = walk(track, buffer);
    track.sorted_index = context.opacity_table.groups;
    if (stop == Stop::path_limit) return reach_path_limit(track, buffer);
    if (stop == Stop::outscatter) reemit(track, track.particle.random(), buffer);
    return TrackEvent::collision;
  }

  /// Returns the widest band that fits the photon's clearance and includes its group, or -1 if no
  /// walk in that band is allowed.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int band_to_walk_in(const Track& track) const {
    const OpacityTable& opacity_table = context.opacity_table;
    if (track.sorted_index >= opacity_table.groups) return -1;
    if (track.clearance <
        opacity_table.min_clearance[opacity_table.cell_offset(track.cell) + track.sorted_index])
      return -1;
    const int sorted_index = opacity_table.find_sorted_index(
        opacity_table.min_clearance, track.cell, math::min(track.clearance, 1e50));
    const GroupBand& band = opacity_table.band(track.cell, sorted_index);
    // The step must have room for several effective scatterings in every group of the band.
    return sorted_index >= track.sorted_index && band.walk.min_clearance < unbounded &&
                   track.to_census > min_walk_depth * band.longest_path
               ? sorted_index
               : -1;
  }

  /// A random walk among the groups of a band. Along it the photon's group has the Planck
  /// distribution, so one group sampled from that distribution takes the scores of the whole walk.
  KOKKOS_FORCEINLINE_FUNCTION TrackEvent walk_in_band(Track& track, int band,
                                                      const TallyBuffer& buffer) const {
    const OpacityTable& opacity_table = context.opacity_table;
    Random& random = track.particle.random;
    if constexpr (is_moving) to_comoving_frame(track);
    const double typical =
        random() * opacity_table.band_fraction(opacity_table.planck_cdf, track.cell, band);
    set_group(track, opacity_table
                         .band(track.cell, opacity_table.find_sorted_index(opacity_table.planck_cdf,
                                                                           track.cell, typical))
                         .group);
    track.opacity.walk = opacity_table.band(track.cell, band).walk;
    set_limit(track);
    const Stop stop = walk(track, buffer);
    if (stop == Stop::path_limit) return reach_path_limit(track, buffer);
    // At the surface the photon is re-emitted within the band, and after outscatter outside it.
    const double within = opacity_table.band_fraction(opacity_table.emission_cdf, track.cell, band);
    reemit(track,
           stop == Stop::surface ? within * random() : interpolate_linearly(within, 1, random()),
           buffer);
    return TrackEvent::collision;
  }
};

}  // namespace quintet::imc
