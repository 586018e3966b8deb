#pragma once

// Elementary functions of a double, and of a SIMD pack lane by lane. Those of a pack are SLEEF's,
// and are within 3.5 units in the last place. No lane depends on its neighbours.

#include "core/pack.hpp"

namespace quintet::vector_math {

using math::acos, math::asin, math::atan, math::atan2, math::cos, math::sin, math::tan;
using math::cbrt, math::exp, math::log, math::log10, math::pow;
using math::ceil, math::floor, math::round;
using math::cosh, math::erf, math::erfc, math::sinh, math::tanh;

KOKKOS_INLINE_FUNCTION double exp10(double value) {
  return math::pow(10.0, value);
}

#if QUINTET_PACK_WIDTH > 1

Pack floor(Pack value);
Pack ceil(Pack value);
Pack round(Pack value);
Pack cbrt(Pack value);
Pack exp(Pack value);
Pack exp10(Pack value);
Pack log(Pack value);
Pack log10(Pack value);
Pack sin(Pack value);
Pack cos(Pack value);
Pack tan(Pack value);
Pack asin(Pack value);
Pack acos(Pack value);
Pack atan(Pack value);
Pack sinh(Pack value);
Pack cosh(Pack value);
Pack tanh(Pack value);
Pack erf(Pack value);
Pack erfc(Pack value);
Pack pow(Pack base, Pack exponent);
Pack atan2(Pack y, Pack x);

#endif

}  // namespace quintet::vector_math
