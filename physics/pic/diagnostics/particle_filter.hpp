#pragma once

#include "core/communicator.hpp"
#include "core/evaluator.hpp"
#include "core/temporary.hpp"
#include "physics/common/formula.hpp"

namespace quintet::pic {

/// The `where` of a histogram or an output stream, for a kernel to capture by value.
class ParticleFilter {
 public:
  /// With no condition, every particle passes.
  explicit ParticleFilter(const std::optional<Condition>& where)
      : code_("pic::where", std::array{where ? where->formula : Expression(1)}),
        origin_(where ? where->origin : nullptr) {}

  KOKKOS_FUNCTION bool operator()(const FieldPoint& particle) const {
    const double value = code_[0](particle);
    if (math::isnan(value)) Kokkos::atomic_fetch_or(has_nan_.data(), 1);
    return value != 0;
  }

  /// Collective. Throws InputError if the condition was not a number for some particle.
  void check(const Communicator& ranks) const {
    if (origin_ == nullptr || !ranks.any(to_host(has_nan_).front() != 0)) return;
    origin_->fail(
        "is not a number for some particles; look for a division by zero or a function outside "
        "its domain");
  }

 private:
  DeviceExpressions code_;
  const deck::Value* origin_;
  Array1<int> has_nan_ = zeroed_temporary<int>("pic::where_has_nan", 1);
};

}  // namespace quintet::pic
