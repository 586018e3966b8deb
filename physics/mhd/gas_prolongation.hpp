#pragma once

#include "mesh/blocks/prolongation.hpp"
#include "physics/mhd/options.hpp"
#include "physics/mhd/pointwise/scalars.hpp"

namespace quintet::mhd {

/// The prolongation of a gas, which keeps its pressure positive and its scalars within `limits`.
/// These are read at each use, so they must outlive the operator.
[[nodiscard]] ProlongationOperator prolongation_for(const Options& options,
                                                    const ScalarLimits& limits);

}  // namespace quintet::mhd
