#pragma once

#include "core/evaluator.hpp"
#include "physics/pic/fields/potential_boundaries.hpp"
#include "physics/pic/neutrality.hpp"

// The charge of the deck's profiles, where a moving window has no particles for it yet.

namespace quintet::pic {

/// The charge density of the profiles of a group of species, in the solver's units.
struct ProfileCharge {
  std::array<bool, 3> is_periodic{};
  DeviceExpressions densities;
  Array1<double> charges;
  Array1<double> speeds;  ///< of each profile along the window's axis, in cells per second
  double speed = 0;       ///< the first of them

  ProfileCharge(const Options& options, const std::vector<int>& species, double sign);

  /// The mean over the centres of the cells around a node, as their particles would deposit it.
  /// Behind the window's first place, the profiles go on unchanged.
  [[nodiscard]] KOKKOS_FUNCTION double at_node(const SolverFrame& frame, const Index3& node,
                                               double time, bool with_domain = true) const {
    const int along = frame.window_axis;
    const int corners = 1 << frame.dimensions;
    double sum = 0;
    for (int corner = 0; corner < corners; ++corner) {
      Index3 cell = node;
      for (int axis = 0; axis < frame.dimensions; ++axis) {
        cell[axis] -= (corner >> axis) & 1;
        if (cell[axis] < 0 && is_periodic[axis]) cell[axis] += frame.domain.end[axis];
      }
      const bool is_beside =
          !frame.domain.contains(moved(cell, along, frame.domain.begin[along] - cell[along]));
      if (is_beside || (!with_domain && frame.domain.contains(cell))) continue;
      cell[along] = math::max(cell[along], -frame.to_lab(along));
      for (int i = 0; i < charges.extent_int(0); ++i) {
        Vector3 offset{0.5, 0.5, 0.5};
        offset[along] -= speeds(i) * time;
        const double density = densities[i](frame.point(cell, offset, time));
        // The loader reports an invalid density.
        if (math::isfinite(density) && density > 0) sum += charges(i) * density;
      }
    }
    return sum / (corners * frame.density_unit());
  }
};

/// A charge goes on beyond a moving window's front if it has this share of its peak there.
constexpr double front_share = 1e-2;

/// The fewest cells along its axis with which a moving window looks ahead.
constexpr int least_look_ahead = 16;

/// Whether the profiles of these species have charge ahead of a moving window.
[[nodiscard]] bool has_charge_ahead(const Options& options, const std::vector<int>& species);

/// Whether they have, and its field reaches the window through open space. If all other axes are
/// periodic, each plane's own charge is taken instead.
[[nodiscard]] bool looks_ahead(const Options& options, const std::vector<int>& species);

/// The equation for the potential of such charge, which goes on along the window's axis.
[[nodiscard]] PoissonProblem continued_problem(const Options& options, const Vector3& velocity);

/// Collective. Adds the `profile` at t = 0, as `frame` places it, to the charge in `array`, and
/// replaces the sum by its potential. Without `with_domain`, only what is outside that is added.
void solve_with_profile(const BlockMesh& mesh, const PoissonProblem& problem,
                        const ProfileCharge& profile, const SolverFrame& frame, bool with_domain,
                        const PaddedArray& array);

}  // namespace quintet::pic
