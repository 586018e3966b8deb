#include "physics/eigen/forces/oscillator.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "physics/eigen/forces/wigner.hpp"

namespace quintet::eigen {
namespace {

/// Returns the radial integral <n' l'| r |n l>, for l' = l +- 1.
double dipole_integral(int n_bra, int l_bra, int n, int l) {
  if (l_bra < l) return dipole_integral(n, l, n_bra, l_bra);
  if (l_bra != l + 1) return 0;
  if (n_bra == n) return std::sqrt(n + l + 1.5);
  return n_bra == n - 1 ? -std::sqrt(n) : 0;
}

/// Returns the radial integral <n' l'| r^2 |n l>, as two steps of r through a neighbouring l.
double quadrupole_integral(int n_bra, int l_bra, int n, int l) {
  const int between = std::min(l, l_bra) + 1;
  double sum = 0;
  for (int m = std::max(0, n - 1); m <= n + 1; ++m) {
    sum += dipole_integral(n_bra, l_bra, m, between) * dipole_integral(m, between, n, l);
  }
  return sum;
}

/// Turns the reduced element of a rank-k tensor that acts on l alone into that between (l s) j
/// orbits (Edmonds 7.1.7).
double with_spin(int k, const Orbit& a, const Orbit& b, double element) {
  if (a.species != b.species || element == 0) return 0;
  return phase(a.l + (1 + b.two_j) / 2 + k) * hat(a.two_j) * hat(b.two_j) *
         six_j(2 * a.l, a.two_j, 1, b.two_j, 2 * b.l, 2 * k) * element;
}

}  // namespace

Dense radial_matrix(int l, int count, const std::function<double(double)>& f) {
  // With r = log(1 + e^t) the integrand dies away at both ends, so the trapezoid rule is exact to
  // rounding.
  constexpr double step = 0.04;
  const double alpha = l + 0.5;
  // The grid in t runs from -20 to about 7 oscillator lengths past the outermost turning point.
  const double end = 7 + std::sqrt(4.0 * count + 2 * l);
  Dense matrix(count, count);
  std::vector<double> values(count + 1);
  for (int point = -500; point * step < end; ++point) {
    const double r = std::log1p(std::exp(point * step));
    const double weight = step / (1 + std::exp(-point * step)) * r * r * f(r);
    // The radial functions R_nl(r), by the recurrence of the Laguerre polynomials.
    values[0] = std::sqrt(2 / std::tgamma(alpha + 1)) * std::pow(r, l) * std::exp(-r * r / 2);
    for (int n = 0; n < count; ++n) {
      const double before = n > 0 ? std::sqrt(n * (n + alpha)) * values[n - 1] : 0;
      values[n + 1] =
          ((2 * n + 1 + alpha - r * r) * values[n] - before) / std::sqrt((n + 1) * (n + 1 + alpha));
    }
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) matrix(i, j) += weight * values[i] * values[j];
    }
  }
  return matrix;
}

double reduced_multipole(int k, int n_bra, int l_bra, int n, int l) {
  assert(k == 1 || k == 2);
  const double radial = (k == 1 ? dipole_integral : quadrupole_integral)(n_bra, l_bra, n, l);
  if (radial == 0) return 0;
  return radial * hat(2 * l) * clebsch_gordan(2 * l, 0, 2 * k, 0, 2 * l_bra, 0);
}

double radius_squared(const Orbit& a, const Orbit& b) {
  if (a.species != b.species || a.l != b.l || a.two_j != b.two_j) return 0;
  return quadrupole_integral(a.n, a.l, b.n, b.l);
}

double reduced_multipole(int k, const Orbit& a, const Orbit& b) {
  return with_spin(k, a, b, reduced_multipole(k, a.n, a.l, b.n, b.l));
}

double reduced_orbital(const Orbit& a, const Orbit& b) {
  if (a.n != b.n || a.l != b.l) return 0;
  return with_spin(1, a, b, std::sqrt(a.l * (a.l + 1.0) * (2 * a.l + 1)));
}

double reduced_spin(const Orbit& a, const Orbit& b) {
  if (a.species != b.species || a.n != b.n || a.l != b.l) return 0;
  return phase(a.l + (3 + a.two_j) / 2) * hat(a.two_j) * hat(b.two_j) *
         six_j(1, a.two_j, 2 * a.l, b.two_j, 1, 2) * std::sqrt(1.5);
}

Dense orbit_matrix(const std::vector<Orbit>& orbits,
                   const std::function<double(const Orbit&, const Orbit&)>& element) {
  const auto count = static_cast<int>(orbits.size());
  Dense matrix(count, count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b) matrix(a, b) = element(orbits[a], orbits[b]);
  }
  return matrix;
}

bool has_dipole(const ModelSpace& space) {
  const Dense position = orbit_matrix(
      space.orbits, [](const Orbit& a, const Orbit& b) { return reduced_multipole(1, a, b); });
  return std::ranges::any_of(position.values, [](double value) { return value != 0; });
}

}  // namespace quintet::eigen
