#pragma once

#include "physics/common/package.hpp"
#include "src/problem.hpp"
#include "src/summary.hpp"

namespace quintet {

/// A run in progress: what the loop advances and the recorder writes down.
struct RunState {
  const Problem& problem;
  const Provenance& provenance;
  const Decomposition& decomposition;
  const Communicator& world;
  Package& package;
  Log& log;
  Outcome outcome;
};

}  // namespace quintet
