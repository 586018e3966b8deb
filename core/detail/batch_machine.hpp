#pragma once

// The loops that carry out the instructions of a Batch.

#include <utility>

#include "core/batch.hpp"
#include "core/interpolant.hpp"
#include "core/operations.hpp"

namespace quintet {

/// Carries out one instruction for `count` points.
struct Batch::Machine {
  /// An operand's values. Masking the index of a point makes a uniform the same for all.
  struct Operand {
    const double* values;
    std::int64_t mask;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const double* at(std::int64_t point) const {
      return values + (point & mask);
    }
  };

  const Batch& batch;
  const BatchInstruction& step;
  int count;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Operand operand(int which) const {
    const int number = step.operands[which];
    if (number >= 0) return {batch.at(number), -1};
    return {batch.program_.uniforms + std::int64_t{-1 - number} * pack_width, 0};
  }

  template <class Function, class... Operands>
  KOKKOS_FORCEINLINE_FUNCTION void for_packs(Function function, Operands... operands) const {
    double* const result = batch.at(step.result);
    for (std::int64_t i = 0, end = count; i < end; i += pack_width)
      store(result + i, function(load(operands.at(i))...));
  }

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void unary(Function function) const {
    for_packs(function, operand(0));
  }
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void binary(Function function) const {
    for_packs(function, operand(0), operand(1));
  }
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void ternary(Function function) const {
    for_packs(function, operand(0), operand(1), operand(2));
  }
  template <int arguments>
  KOKKOS_FUNCTION void interpolate() const {
    constexpr int capacity = pack_width == 1 ? 1 : 128;
    const std::array operands{operand(0), operand(1), operand(2)};
    for (int first = 0; first < count; first += capacity) {
      step.instruction.table->evaluate<arguments, Pack, capacity>(
          [&](int axis, int i) { return load(operands[axis].at(first + i)); },
          math::min(capacity, padded(count) - first), batch.at(step.result) + first);
    }
  }

  KOKKOS_FUNCTION void draw_random() const {
    const double* cells = batch.argument(batch_argument::cell);
    for (int i = 0; i < padded(count); ++i) {
      std::uint64_t cell = 0;
      std::memcpy(&cell, cells + i, sizeof(cell));
      batch.at(step.result)[i] =
          detail::keyed_random(cell, batch.program_.seed, step.instruction.value);
    }
  }
};

#if QUINTET_PACK_WIDTH == 1
KOKKOS_INLINE_FUNCTION
#endif
// NOLINTNEXTLINE(misc-definitions-in-headers): on a CPU only batch.cpp includes this
void Batch::run(int first, int end, int count) const {
  for (int i = first; i < end; ++i) {
    const Machine machine{*this, program_.code[i], count};
    const Operation operation = machine.step.instruction.operation;
    operation == Operation::random ? machine.draw_random()
                                   : detail::dispatch<Pack>(operation, machine);
  }
}

}  // namespace quintet
