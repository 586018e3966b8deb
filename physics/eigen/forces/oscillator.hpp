#pragma once

// Single-particle matrix elements in the harmonic oscillator, with lengths in units of the
// oscillator length. Radial functions are positive at the origin, l is coupled before s, and
// reduced elements follow Edmonds's convention.

#include <functional>
#include <vector>

#include "core/linear/dense.hpp"
#include "physics/eigen/basis/model_space.hpp"

namespace quintet::eigen {

/// hbar^2 / m in MeV fm^2, for the mean nucleon mass of 938.919 MeV.
inline constexpr double hbar2_over_mass = 197.3269804 * 197.3269804 / 938.919;

/// Element (n', n) is <n' l| f(r) |n l>, for n below `count`. `f` may grow as 1 / r at the origin.
[[nodiscard]] Dense radial_matrix(int l, int count, const std::function<double(double)>& f);

/// <n' l'|| r^k C_k ||n l> for k of 1 or 2, where C_k = sqrt(4 pi / (2k + 1)) Y_k.
[[nodiscard]] double reduced_multipole(int k, int n_bra, int l_bra, int n, int l);

/// Returns <a m| r^2 |b m>.
[[nodiscard]] double radius_squared(const Orbit& a, const Orbit& b);

// The reduced elements <a|| O ||b> of r^k C_k, of l and of s. They are 0 between different species.
[[nodiscard]] double reduced_multipole(int k, const Orbit& a, const Orbit& b);
[[nodiscard]] double reduced_orbital(const Orbit& a, const Orbit& b);
[[nodiscard]] double reduced_spin(const Orbit& a, const Orbit& b);

/// Returns the matrix whose element (a, b) is `element(orbits[a], orbits[b])`.
[[nodiscard]] Dense orbit_matrix(const std::vector<Orbit>& orbits,
                                 const std::function<double(const Orbit&, const Orbit&)>& element);

/// Whether r connects any two orbits. If it does not, the centre of mass cannot be excited.
[[nodiscard]] bool has_dipole(const ModelSpace& space);

}  // namespace quintet::eigen
