#pragma once

#include <span>
#include <vector>

#include "core/batch.hpp"
#include "core/expression.hpp"

namespace quintet {

struct BatchOptions {
  int inputs = 0;  ///< the number of inputs that the kernel offers
  /// The number of inputs, at the end of the list, that depend only on the place.
  int fixed_inputs = 0;
  int spare_registers = 0;
  /// Whether each batch has the same points in every launch, so that terms may be kept.
  bool keeps_terms = false;
};

namespace detail {

/// The host's copy of a BatchProgram's arrays. core/batch.hpp defines uniforms and kept terms.
struct BatchCode {
  std::vector<BatchInstruction> code;
  /// For each instruction, the table that it calls, or null.
  std::vector<const TabulatedFunction*> tables;
  /// The instructions that compute the uniforms. Their operands and results are uniforms' numbers.
  std::vector<BatchInstruction> uniform_code;
  std::vector<int> register_of_argument;
  std::vector<int> register_of_result;
  BatchProgram counts;  ///< with no pointer set

  [[nodiscard]] std::vector<double> uniforms_at(double time) const;
};

/// Compiles expressions together. It computes each common subexpression once, makes a uniform of
/// whatever does not vary in space, and chooses the terms to keep.
[[nodiscard]] BatchCode compile_for_batches(std::span<const Expression> expressions,
                                            const BatchOptions& options);

}  // namespace detail
}  // namespace quintet
