#pragma once

#include "physics/common/results.hpp"
#include "physics/mhd/step/raise_to_floors.hpp"
#include "physics/mhd/survey.hpp"

namespace quintet::mhd {

/// What a run has come to.
struct Outcome {
  Survey first;
  Survey last;
  Repairs repairs;
  std::int64_t cell_updates = 0;
  double solve_seconds = 0;
};

[[nodiscard]] Results summarise(const Outcome& outcome, const Options& options, const Model& model,
                                const BlockMesh& mesh);

}  // namespace quintet::mhd
