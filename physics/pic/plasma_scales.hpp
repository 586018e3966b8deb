#pragma once

#include <string>
#include <vector>

#include "physics/pic/options.hpp"

namespace quintet::pic {

/// The plasma frequency, gyrofrequency, Debye length and drift of a deck's species, sampled in the
/// mesh and along the path of a moving window. They limit the step, and tell whether the mesh is
/// fine enough.
class PlasmaScales {
 public:
  explicit PlasmaScales(const Options& options);

  /// Returns the step to take in s, which is that of `options` unless the plasma needs a shorter
  /// one (docs/pic-methods.md, "Stability").
  [[nodiscard]] double stable_step(const Options& options) const;
  /// Warns if the mesh does not resolve the Debye length or the skin depth, or the step the plasma
  /// period, and of a drift that gives numerical Cherenkov radiation.
  [[nodiscard]] std::vector<std::string> warnings(const Options& options) const;

 private:
  /// Returns omega_p^2 of a species' profile at a point, and notes its Debye length and its drift.
  double sample(const Options& options, const Species& species, const FieldPoint& point);

  double frequency_ = 0;             ///< the largest, in rad/s, with atoms fully ionized
  double gyrofrequency_ = 0;         ///< the largest in the deck's magnetic fields, in rad/s
  double debye_length_ = unbounded;  ///< the shortest among electrons and positrons, in m
  std::string coldest_;              ///< the species with the shortest Debye length
  double stream_frequency_ = 0;      ///< the largest of a species with a relativistic drift
  std::string stream_;               ///< that species
};

}  // namespace quintet::pic
