#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/deck/value.hpp"
#include "io/hdf5/file.hpp"
#include "physics/common/tally_result.hpp"
#include "physics/mc/tallies/statistics.hpp"

namespace quintet::mc::openmc {

/// A statepoint holds the sum and the sum of squares over `count` batches. This returns those from
/// which a reader gets back this mean and sigma, though the sigma allows for correlation.
[[nodiscard]] std::pair<double, double> sums_for(const Mean& mean, int count);

/// Writes the group `tallies`, with its filters and meshes. Returns a warning for each tally that
/// no longer fits its entry in `mc.statepoint`, and is left out.
[[nodiscard]] std::vector<std::string> write_tallies(hdf5::NewFile& file, const deck::Value& deck,
                                                     std::span<const TallyResult> results,
                                                     int realizations);

}  // namespace quintet::mc::openmc
