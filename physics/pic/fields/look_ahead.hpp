#pragma once

#include <optional>

#include "physics/pic/fields/profile_charge.hpp"

namespace quintet::pic {

/// The potential of a whole profile in uniform motion, around a moving window's front. It is solved
/// for a mesh's length of the profile at a time, and every rank holds a slab of a few planes of it.
/// Planes are numbered as the mesh's nodes were at t = 0, and move with the profile.
class LookAhead {
 public:
  LookAhead(const Plasma& plasma, const Vector3& velocity);

  /// Collective. Makes the planes within three of number `plane` available. They do not depend on
  /// earlier calls, so a restart finds the same.
  void reach(const ProfileCharge& profile, int plane);
  /// The potential by the indices of the whole mesh, in which node i is plane i + `shift`.
  [[nodiscard]] MovingPotential shifted(int shift) const;

 private:
  /// Collective.
  void solve(const ProfileCharge& profile, int shift);

  const Plasma* plasma_;
  MovingPotential whole_;
  MovingPotential slab_;
  std::optional<int> whole_shift_;  ///< the number of the first plane of `whole_`
  std::optional<int> slab_start_;   ///< and of `slab_`
  GhostExchange ghosts_;
};

}  // namespace quintet::pic
