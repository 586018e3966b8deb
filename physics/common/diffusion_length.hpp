#pragma once

#include <algorithm>
#include <cmath>

namespace quintet {

/// The rate kappa, in 1/cm, at which the flux of one group decays far from its sources. This is a
/// fit, good to 3%, to the root of c atanh(x) = x, for x = kappa / total and the scattering ratio c
/// (Case, de Hoffmann and Placzek 1953).
[[nodiscard]] inline double inverse_diffusion_length(double total, double removal) {
  if (total <= 0 || removal <= 0) return 0;
  const double c = std::max(1 - removal / total, 0.0);
  return total * std::sqrt(1 - std::pow(c, 3 + 1.5 * (1 - c)));
}

}  // namespace quintet
