#pragma once

#include <cstdint>

#include "physics/pic/pointwise/rounding.hpp"
#include "physics/pic/pointwise/vectors.hpp"

// Relativistic particle pushers (docs/pic-methods.md, eqs. 4 and 5). Each returns the change of
// u = p / (m c) over a step of du/dt = (q/m)(E + v x B). The arguments `e` and `b` are the fields
// times q dt / (2 m). `Value` is a number or a SIMD pack.

namespace quintet::pic {

enum class Pusher : std::uint8_t { boris, vay, higuera_cary };

/// The Boris pusher: a magnetic rotation between two electric half kicks, arranged to need one
/// square root and one division.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Triple<Value> boris(const Triple<Value>& u, const Triple<Value>& e,
                                                const Triple<Value>& b) {
  const Triple<Value> before = u + e;
  const Value gamma_squared = 1 + dot(before, before);
  const Triple<Value> halfway = lanes::sqrt(gamma_squared) * before + cross(before, b);
  return (2 / (gamma_squared + dot(b, b))) * cross(halfway, b) + (e + e);
}

namespace detail {

/// Solves w = u + w x b / gamma(w) for w, and sets `rotation` to b / gamma(w).
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Triple<Value> rotate_implicitly(const Triple<Value>& u,
                                                            const Triple<Value>& b,
                                                            Triple<Value>& rotation) {
  const Value along = dot(u, b);
  const Value sigma = 1 + dot(u, u) - dot(b, b);
  const Value root = lanes::sqrt(sigma * sigma + 4 * (dot(b, b) + along * along));
  // These are two forms of one root of the quadratic in 1 / gamma^2, each free of cancellation.
  const Value numerator = sigma > 0 ? constant<Value>(2) : root - sigma;
  const Value denominator = sigma > 0 ? root + sigma : 2 * (dot(b, b) + along * along);
  rotation = lanes::sqrt(numerator / denominator) * b;
  return (1 / (1 + dot(rotation, rotation))) *
         (u + dot(u, rotation) * rotation + cross(u, rotation));
}

}  // namespace detail

/// The Vay pusher takes v as the mean of the old and the new velocity, which keeps E + v x B = 0
/// exact.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Triple<Value> vay(const Triple<Value>& u, const Triple<Value>& e,
                                              const Triple<Value>& b) {
  Triple<Value> rotation;
  const Triple<Value> explicit_part = e + e + (1 / lorentz_factor(u)) * cross(u, b);
  const Triple<Value> after = detail::rotate_implicitly(u + explicit_part, b, rotation);
  return explicit_part + cross(after, rotation);
}

/// The Higuera-Cary pusher takes v from the mean momentum, which keeps that balance and also
/// preserves the volume of phase space.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Triple<Value> higuera_cary(const Triple<Value>& u,
                                                       const Triple<Value>& e,
                                                       const Triple<Value>& b) {
  Triple<Value> rotation;
  const Triple<Value> mean = detail::rotate_implicitly(u + e, b, rotation);
  return constant<Value>(2) * (e + cross(mean, rotation));
}

/// Returns the momentum after the step.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Triple<Value> push_momentum(Pusher pusher, const Triple<Value>& u,
                                                        const Triple<Value>& e,
                                                        const Triple<Value>& b,
                                                        const DitheredSum& add = {}) {
  Triple<Value> change;
  if (pusher == Pusher::boris) {
    change = boris(u, e, b);
  } else {
    change = pusher == Pusher::vay ? vay(u, e, b) : higuera_cary(u, e, b);
  }
  return {add(u[0], change[0]), add(u[1], change[1]), add(u[2], change[2])};
}

template <class Value>
struct Motion {
  Triple<Value> velocity;
  Value kinetic_energy;  ///< gamma - 1
};

/// Returns the velocity and the kinetic energy of a momentum u, with a single division.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Motion<Value> motion_of(const Triple<Value>& u) {
  const Value gamma = lorentz_factor(u);
  const Value shared = 1 / (gamma * (gamma + 1));
  return {(shared * (gamma + 1)) * u, dot(u, u) * (shared * gamma)};
}

}  // namespace quintet::pic
