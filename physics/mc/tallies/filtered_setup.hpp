#pragma once

#include <string>
#include <vector>

#include "physics/mc/data/nuclear_data.hpp"
#include "physics/mc/geometry/volume_calculator.hpp"
#include "physics/mc/options.hpp"
#include "physics/mc/tracking/context.hpp"

// Turns the deck's filtered tallies into FilteredTally objects, and finds the volumes of their
// bins.
namespace quintet::mc {

/// Throws InputError for a filter that needs what this way of tracking does not know. `is_split`
/// tells whether histories are split by weight.
void check_filtered_tallies(const Model& model, const Options& options, bool is_split);

/// Gives `context` its filtered tallies. `data` is null with groups.
void add_filtered_tallies(const Model& model, const TallyLayout& layout, const NuclearData* data,
                          TableArena& arena, TrackingContext& context);

/// Throws InputError unless filtered_volumes() can find the volumes of the tally's places.
void check_filtered_average(const Model& model, const Tally& tally,
                            const VolumeCalculator& volume_calculator);
[[nodiscard]] std::vector<double> filtered_volumes(const Tally& tally,
                                                   const VolumeCalculator& volume_calculator);

}  // namespace quintet::mc
