#pragma once

#include <vector>

#include "mesh/blocks/block_mesh.hpp"
#include "physics/pic/options.hpp"

namespace quintet::pic {

/// Charges cancel if their sum is below this share of their magnitudes, which allows for rounding.
constexpr double neutral_share = 1e-12;
/// With this least density, a species that misses every sample gets the plain mean of its drift.
constexpr double least_density = 1e-200;

/// Returns point number `n` of a sequence that fills the domain evenly. Roberts' low-discrepancy
/// sequence finds thin foils normal to any axis, which a lattice of as many points would miss.
[[nodiscard]] FieldPoint scan_point(const SolverFrame& frame, int n, bool at_cell_centre);
/// The number of those points at which a profile is sampled before there is a mesh.
constexpr int scan_points = 4096;

/// The frames in which profiles are sampled: the first, and up to 16 along a moving window's path.
[[nodiscard]] std::vector<SolverFrame> frames_along_path(const Options& options);

/// The number densities of some species, each times a factor such as its charge.
struct ScaledDensities {
  std::vector<Expression> densities;
  std::vector<double> factors;

  void add(const Species& species, double factor) {
    densities.push_back(species.profile.expressions.values[Profile::density]);
    factors.push_back(factor);
  }
};

/// Takes means and extremes of the species' profiles, along a moving window's path.
class ProfileSampler {
 public:
  /// Samples the centre of every cell, and is collective. Both arguments must outlive it.
  ProfileSampler(const Options& options, const BlockMesh& mesh) : options_(options), mesh_(&mesh) {}
  /// Samples `scan_points` cells on the host, to foresee what the whole mesh will give.
  explicit ProfileSampler(const Options& options) : options_(options) {}

  [[nodiscard]] const Options& options() const { return options_; }

  /// The mean velocity of a species over c. It is zero if it is less than the rms spread of the
  /// drift about it, as in a wave or a shear flow.
  [[nodiscard]] Vector3 mean_drift(const Species& species) const;
  /// Whether any sample has a density of this species.
  [[nodiscard]] bool finds(const Species& species) const;
  /// The largest sum of the terms less `background`, as a share of the sum of their magnitudes. A
  /// share that is near `allowed` counts by its distance from that.
  [[nodiscard]] double largest_net_share(const ScaledDensities& terms, double background,
                                         double allowed = 0) const;
  /// The share of the first term, which is negative, that the others cancel; 1 if it is not found.
  [[nodiscard]] double cancelled_share(const ScaledDensities& terms) const;

 private:
  const Options& options_;
  const BlockMesh* mesh_ = nullptr;
};

}  // namespace quintet::pic
