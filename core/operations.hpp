#pragma once

// The meaning of each Operation of a deck expression, written once for a double and for a SIMD
// pack. A NaN passes through every operation whose result depends on it, comparisons and conditions
// included, so that it reaches the caller's check. It is lost only where it cannot matter: in the
// branch that `?:` does not take, beside a false operand of `&&`, and beside a true one of `||`.

#include <Random123/philox.h>

#include <cassert>
#include <cstdint>
#include <limits>

#include "core/bytecode.hpp"
#include "core/lanes.hpp"
#include "core/vector_math.hpp"

namespace quintet::detail {

/// The value of random(): uniform in [0, 1), from the counter-based generator Philox4x32-10
/// (Salmon, Moraes, Dror and Shaw 2011). The key is the seed and the counter is (cell, call), so
/// the value does not depend on the ranks or threads.
KOKKOS_INLINE_FUNCTION double keyed_random(std::uint64_t cell, std::uint64_t seed, double call) {
  using Word = std::uint32_t;
  const r123::Philox4x32::ctr_type counter{
      {static_cast<Word>(cell), static_cast<Word>(cell >> 32U), static_cast<Word>(call), 0}};
  const r123::Philox4x32::key_type key{{static_cast<Word>(seed), static_cast<Word>(seed >> 32U)}};
  const auto bits = r123::Philox4x32()(counter, key);
  // 32 bits of one word and 21 of the next make the 53 of a double's significand.
  return static_cast<double>((std::uint64_t{bits.v[0]} << 21U) | (bits.v[1] >> 11U)) * 0x1p-53;
}

/// Comparisons and logic in three values: 1, 0, and NaN if an operand that matters is NaN.
template <class V>
struct Logic {
  KOKKOS_FORCEINLINE_FUNCTION static V one() { return broadcast<V>(1); }
  KOKKOS_FORCEINLINE_FUNCTION static V nan() {
    return broadcast<V>(std::numeric_limits<double>::quiet_NaN());
  }
  KOKKOS_FORCEINLINE_FUNCTION static V truth(V a) {
    return lanes::abs(a) > 0 ? one() : lanes::abs(a);
  }
  /// `below` if a < b, and otherwise `above`.
  KOKKOS_FORCEINLINE_FUNCTION static V compare(V a, V b, V below, V above) {
    return a < b ? below : a >= b ? above : nan();
  }
  KOKKOS_FORCEINLINE_FUNCTION static V less(V a, V b) { return compare(a, b, one(), V{}); }
  KOKKOS_FORCEINLINE_FUNCTION static V both(V a, V b) {
    return a == 0 ? V{} : b == 0 ? V{} : truth(a) * truth(b);
  }
  KOKKOS_FORCEINLINE_FUNCTION static V unequal(V a, V b) { return less(a, b) + less(b, a); }
};

/// Calls `machine.unary(f)`, `binary(f)` or `ternary(f)` with the function of values V that
/// `operation` stands for, or `machine.interpolate<arguments>()` for a table. The operation must
/// have operands.
template <class V, class Machine>
KOKKOS_FORCEINLINE_FUNCTION void dispatch(Operation operation, Machine& machine) {
  namespace m = vector_math;
  using L = Logic<V>;
  // clang-format off
  switch (operation) {
    case Operation::negate: return machine.unary([](V a) { return -a; });
    case Operation::logical_not: return machine.unary([](V a) { return 1.0 - L::truth(a); });
    case Operation::abs: return machine.unary([](V a) { return lanes::abs(a); });
    case Operation::sign: return machine.unary([](V a) { return a < 0 ? -L::one() : L::truth(a); });
    case Operation::floor: return machine.unary([](V a) { return m::floor(a); });
    case Operation::ceil: return machine.unary([](V a) { return m::ceil(a); });
    case Operation::round: return machine.unary([](V a) { return m::round(a); });
    case Operation::sqrt: return machine.unary([](V a) { return lanes::sqrt(a); });
    case Operation::cbrt: return machine.unary([](V a) { return m::cbrt(a); });
    case Operation::exp: return machine.unary([](V a) { return m::exp(a); });
    case Operation::exp10: return machine.unary([](V a) { return m::exp10(a); });
    case Operation::log: return machine.unary([](V a) { return m::log(a); });
    case Operation::log10: return machine.unary([](V a) { return m::log10(a); });
    case Operation::sin: return machine.unary([](V a) { return m::sin(a); });
    case Operation::cos: return machine.unary([](V a) { return m::cos(a); });
    case Operation::tan: return machine.unary([](V a) { return m::tan(a); });
    case Operation::asin: return machine.unary([](V a) { return m::asin(a); });
    case Operation::acos: return machine.unary([](V a) { return m::acos(a); });
    case Operation::atan: return machine.unary([](V a) { return m::atan(a); });
    case Operation::sinh: return machine.unary([](V a) { return m::sinh(a); });
    case Operation::cosh: return machine.unary([](V a) { return m::cosh(a); });
    case Operation::tanh: return machine.unary([](V a) { return m::tanh(a); });
    case Operation::erf: return machine.unary([](V a) { return m::erf(a); });
    case Operation::erfc: return machine.unary([](V a) { return m::erfc(a); });
    case Operation::table_1d: return machine.template interpolate<1>();
    case Operation::add: return machine.binary([](V a, V b) { return a + b; });
    case Operation::subtract: return machine.binary([](V a, V b) { return a - b; });
    case Operation::multiply: return machine.binary([](V a, V b) { return a * b; });
    case Operation::divide: return machine.binary([](V a, V b) { return a / b; });
    case Operation::power: return machine.binary([](V a, V b) { return b == 2 ? a * a : m::pow(a, b); });
    case Operation::modulo: return machine.binary([](V a, V b) { return a - b * m::floor(a / b); });
    case Operation::atan2: return machine.binary([](V a, V b) { return m::atan2(a, b); });
    case Operation::min: return machine.binary([](V a, V b) { return L::compare(a, b, a, b); });
    case Operation::max: return machine.binary([](V a, V b) { return L::compare(b, a, a, b); });
    case Operation::less: return machine.binary([](V a, V b) { return L::less(a, b); });
    case Operation::less_equal: return machine.binary([](V a, V b) { return 1.0 - L::less(b, a); });
    case Operation::greater: return machine.binary([](V a, V b) { return L::less(b, a); });
    case Operation::greater_equal: return machine.binary([](V a, V b) { return 1.0 - L::less(a, b); });
    case Operation::equal: return machine.binary([](V a, V b) { return 1.0 - L::unequal(a, b); });
    case Operation::not_equal: return machine.binary([](V a, V b) { return L::unequal(a, b); });
    case Operation::logical_and: return machine.binary([](V a, V b) { return L::both(a, b); });
    case Operation::logical_or:
      return machine.binary(
          [](V a, V b) { return 1.0 - L::both(1.0 - L::truth(a), 1.0 - L::truth(b)); });
    case Operation::table_2d: return machine.template interpolate<2>();
    case Operation::select:
      return machine.ternary([](V a, V b, V c) { return L::compare(V{}, lanes::abs(a), b, c); });
    case Operation::table_3d: return machine.template interpolate<3>();
    case Operation::constant: case Operation::x: case Operation::y: case Operation::z: case Operation::t: case Operation::random: case Operation::input:
      break;
  }
  // clang-format on
  assert(false && "the operation has no operands");
}

}  // namespace quintet::detail
