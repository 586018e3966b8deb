#pragma once

#include <optional>
#include <vector>

#include "physics/mhd/cell_formulas.hpp"
#include "physics/mhd/gravity_field.hpp"

namespace quintet::mhd {

/// The external gravitational acceleration g in each cell of one mesh (docs/mhd-methods.md, eq. 2).
class Gravity {
 public:
  /// It holds until the flow's mesh changes.
  Gravity(const Options& options, const Flow& flow);

  /// The doubles that it stores for each cell.
  [[nodiscard]] static int values_per_cell(const Options& options);

  /// Whether a steady potential is known: the deck's, or that of a constant g.
  [[nodiscard]] static bool has_potential(const Options& options);

  /// Collective. The integral of the density times that potential, or zero if there is none.
  [[nodiscard]] double potential_energy();
  /// Collective. Makes field() and rate() those at `time`. Throws InputError where g is not
  /// finite.
  void update(double time);
  [[nodiscard]] GravityField field() const {
    return {samples_.empty() ? nullptr : samples_.front().values.data(), layout_, pulls_along_};
  }
  /// The largest sqrt(|g| / width). It limits the step, as it is about one over the time in which
  /// gas at rest falls through a cell.
  [[nodiscard]] double rate() const { return samples_.empty() ? 0 : samples_.front().rate; }

 private:
  /// g at one time.
  struct Sample {
    Array1<double> values;
    std::optional<double> time;  ///< empty until it is evaluated
    double rate = 0;
  };

  void evaluate(Sample& sample, double time);

  const Options& options_;
  const Flow& flow_;
  BlockLayout layout_;
  std::array<bool, 3> pulls_along_{};
  std::optional<CellFormulas> formulas_;
  std::vector<Sample> samples_;  ///< the most recently used first
};

}  // namespace quintet::mhd
