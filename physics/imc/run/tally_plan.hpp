#pragma once

#include <string>
#include <vector>

#include "physics/imc/options.hpp"

namespace quintet::imc {

/// A checked tally of the deck, with its energy bins mapped to ranges of groups.
struct TallyPlan {
  Tally tally;
  std::vector<int> first_groups;     ///< the first group of each bin, then one past the last group
  std::vector<Expression> formulas;  ///< in the variables CellQuantities::names
};

/// Throws InputError for a tally that thermal photons cannot score.
[[nodiscard]] std::vector<TallyPlan> plan_tallies(const deck::Value& deck, const Model& model,
                                                  const Options& options,
                                                  std::vector<std::string>& warnings);

/// Returns the unit of a tally whose integrand has `unit`, such as erg/cm3.
[[nodiscard]] std::string unit_of_tally(const Tally& tally, const StructuredGrid& grid,
                                        const std::string& unit);

}  // namespace quintet::imc
