#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "physics/common/formula_watch.hpp"
#include "physics/mhd/cell_formulas.hpp"

namespace quintet::mhd {

/// Finds gravity, heating or cooling whose formula stays zero. It evaluates them apart from the
/// kernels of the step, and each only until it has acted.
class SourceTermWatch {
 public:
  /// The options must outlive the watch.
  explicit SourceTermWatch(const Options& options);

  // These two are collective.
  void sample_gravity(const Flow& flow, double time) { sample(gravity_, flow, time); }
  void sample_heating_and_cooling(const Flow& flow, double time);

  /// `has_changed_pressure` says whether heating and cooling together have changed any cell.
  [[nodiscard]] std::vector<IdleInput> findings(bool has_changed_pressure) const;

 private:
  struct Term {
    Term(std::string name, std::span<const Expression> formulas);

    std::string key;
    std::span<const Expression> components;
    FormulaWatch watch;
    /// For each component; held from its first sample for as long as it is watched.
    std::vector<std::optional<CellFormulas>> evaluators;
  };

  void sample(Term& term, const Flow& flow, double time) const;

  const Options& options_;
  Term gravity_;
  std::vector<Term> rates_;  ///< empty, or the heating and then the cooling
  bool has_sampled_rates_ = false;
};

}  // namespace quintet::mhd
