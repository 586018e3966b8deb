#pragma once

#include "physics/common/particles/records.hpp"
#include "physics/mc/tracking/particle.hpp"

namespace quintet::mc {

/// One rank's particles, to which kernels can add.
class Bank : public Records<Particle> {
 public:
  [[nodiscard]] ParticleSpan particles() const { return {data(), size()}; }

  /// For a kernel to add particles through. Call close() afterwards.
  [[nodiscard]] Shelf open();
  /// The size that the bank would have with all that were pushed.
  [[nodiscard]] std::int64_t demand() const;
  /// Takes in those that were pushed, which must all have fitted.
  void close();

 private:
  Array1<std::int64_t> count_{"mc::bank_count", 1};
};

}  // namespace quintet::mc
