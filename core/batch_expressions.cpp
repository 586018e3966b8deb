#include "core/batch_expressions.hpp"

#include <algorithm>

#include "core/temporary.hpp"

namespace quintet {

BatchExpressions::BatchExpressions(std::string label, std::span<const Expression> expressions,
                                   const BatchOptions& options, std::uint64_t seed)
    : label_(std::move(label)),
      expressions_(expressions.begin(), expressions.end()),
      code_(detail::compile_for_batches(expressions, options)),
      program_(code_.counts),
      depends_on_time_(any_depends_on(expressions, Variable::t)) {
  for (std::size_t i = 0; i < code_.code.size(); ++i) {
    if (code_.tables[i] != nullptr) code_.code[i].instruction.table = code_.tables[i]->on_device();
  }
  // These come from the pool, since some callers make a list of expressions in every step.
  instructions_ = temporary_copy(label_ + "::code", code_.code);
  register_of_argument_ = temporary_copy(label_ + "::arguments", code_.register_of_argument);
  register_of_result_ = temporary_copy(label_ + "::results", code_.register_of_result);
  uniforms_ = temporary<double>(label_ + "::uniforms", std::ssize(code_.uniform_code) * pack_width);
  program_.code = instructions_.data();
  program_.register_of_argument = register_of_argument_.data();
  program_.register_of_result = register_of_result_.data();
  program_.uniforms = uniforms_.data();
  program_.seed = seed;

  constexpr int warp = 32;  // a multiple of every pack width too
  const auto room =
      static_cast<int>(register_bytes / sizeof(double)) / std::max(program_.register_count, 1);
  team_points_ = std::clamp((room - pack_width) / warp * warp, warp, 8 * warp);
  program_.batch_size = gpu_loops ? 1 : team_points_;
}

void BatchExpressions::prepare(std::int64_t count, double time) {
  if (!time_ || (depends_on_time_ && *time_ != time))
    copy_to_device(uniforms_, code_.uniforms_at(time));
  time_ = time;
  if (count != program_.batch_count) forget_kept_terms();
  program_.batch_count = count;
  make_room(kept_, label_ + "::kept_terms", program_.kept_count * count * program_.batch_size);
  program_.kept = kept_.data();
}

int count_kept_terms(std::span<const Expression> expressions, const BatchOptions& options) {
  return detail::compile_for_batches(expressions, options).counts.kept_count;
}

}  // namespace quintet
