#pragma once

#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/geometry/volume_calculator.hpp"
#include "physics/mc/tallies/layout.hpp"
#include "physics/mc/tallies/track_length_tally.hpp"

// Turns the deck's tallies into TrackLengthTally objects, and finds the volumes of their bins.
namespace quintet::mc {

inline constexpr const char* endless_average =
    "is an average over a volume that has no end; add a `domain`, or remove `average`";

/// Throws InputError if Monte Carlo cannot score a tally's spatial bins: an
/// average over an infinite volume, or a mesh outside the domain.
void check_tally_filters(const Model& model, const VolumeCalculator& volume_calculator);

/// One scorer for each set of a tally's scores, without the grid of a tally at points.
[[nodiscard]] std::vector<TrackLengthTally> make_score_sets(const Model& model,
                                                            const TallyLayout& layout,
                                                            const Tally& tally, TableArena& arena);

/// Tallies whose values start at `first_sampled` or later are the mesh fields. They score each
/// segment at one random point on it. Tallies at points are left out, unless `has_cell_means`.
[[nodiscard]] TableView<TrackLengthTally> make_track_length_tallies(const Model& model,
                                                                    const TallyLayout& layout,
                                                                    std::int64_t first_sampled,
                                                                    bool has_cell_means,
                                                                    TableArena& arena);

/// For each spatial bin of a tally, the bin in which it is scored. They differ only for points
/// that are means over cells, which share a bin if they lie in one mesh cell.
[[nodiscard]] std::vector<int> scoring_bins(const Model& model, const Tally& tally);

/// The box of a cell, which is infinite along an omitted axis.
[[nodiscard]] Box cell_extent(const StructuredGrid& grid, const Index3& cell);

/// A shape with the extent of one spatial bin of a tally by shape or mesh.
[[nodiscard]] Shape place_shape(const Model& model, const Tally& tally, int place);

/// The spatial bin of a tally by material, region or lattice cell; negative for none.
[[nodiscard]] int bin_of_fill(const Tally& tally, const Fill& fill);

/// What each spatial bin's score is divided by: its volume if the tally is an average, else 1.
[[nodiscard]] std::vector<double> volume_divisors(const Model& model, const Tally& tally,
                                                  const VolumeCalculator& volume_calculator);

}  // namespace quintet::mc
