#pragma once

#include <memory>

#include "physics/common/package.hpp"
#include "physics/mc/photon/run/tally_plan.hpp"

namespace quintet::mc::photon {

/// What a run is made from.
struct Inputs {
  Options options;
  std::vector<TallyPlan> tallies;
};

/// Collective.
[[nodiscard]] std::unique_ptr<Package> make_run(const Setting& setting,
                                                std::shared_ptr<const Inputs> inputs);

}  // namespace quintet::mc::photon
