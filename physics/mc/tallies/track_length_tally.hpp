#pragma once

#include <cassert>
#include <cstdint>

#include "mesh/geometry/geometry.hpp"
#include "physics/common/monte_carlo/tally_buffer.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/mc/tallies/bins.hpp"
#include "physics/mc/tallies/cell_blocks.hpp"

namespace quintet::mc {

/// A straight path through one medium, as a tally sees it.
struct Segment {
  const Ray& ray;
  RayInterval span;     ///< the distances along the ray at which it starts and ends
  bool enters = false;  ///< whether it starts at a surface, and not at a birth or a collision
  bool leaves = false;  ///< whether it ends at a surface
  Fill fill;
  double weight = 0;
  double energy = 0;
  double time = 0;           ///< at the ray's origin
  double inverse_speed = 0;  ///< s/cm
  Random random;             ///< a separate stream, so that scoring changes no history
};

/// The track-length estimator (docs/mc-methods.md, eq. 12) for up to four scores of one tally. Its
/// bins are those of a spatial filter, an energy filter and a time filter.
struct TrackLengthTally {
  static constexpr int max_scores = 4;

  /// The order matters: the first three take their bin from the segment's Fill, and the last two
  /// need the grid.
  enum class SpatialFilter : std::uint8_t {
    material,
    region,
    lattice,
    body,          ///< one bin: the inside of a shape
    grid,          ///< the cells of a mesh, through which each segment is traced
    sampled_grid,  ///< a whole segment scores at one random point on it: cheaper, and as unbiased
  };

  SpatialFilter filter = SpatialFilter::body;
  int place_bins = 1;  ///< the bins of the spatial filter
  int energy_bins = 1;
  int time_bins = 1;
  int score_count = 0;
  int first_score_index = 0;  ///< the first score's index in TallyLayout::scores
  int leakage_score = -1;     ///< which score is the net leakage out of a bin; -1 for none
  /// Values are ordered by spatial bin, energy, time and score, with the score fastest.
  std::int64_t first_value = 0;
  TableView<double> energy_edges;  ///< eV; a bin includes its upper edge
  TableView<int> bin_of_group;     ///< replaces `energy_edges` in a multigroup run
  TableView<double> time_edges;
  ConvexBody body;
  TrackingGrid grid;
  /// By cell of the grid, or by the Fill's number; -1 for none. It is empty if each one is a bin.
  TableView<int> bin_of_cell;
  /// With `sampled_grid`, only the first score has running sums, and only for these blocks.
  CellBlocks blocks;

  /// Scores a segment. `multiplier(score_index)` gives what multiplies the weighted track length,
  /// such as a macroscopic cross section.
  template <class Multiplier>
  KOKKOS_FORCEINLINE_FUNCTION void score(const Segment& segment, const Multiplier& multiplier,
                                         const TallyBuffer& buffer) const {
    assert(score_count >= 1 && score_count <= max_scores);
    PendingScore pending{.energy_bin = energy_bin(energy_edges, bin_of_group, segment.energy)};
    if (pending.energy_bin < 0) return;
    // In the common case the whole segment lies in one bin.
    if (filter <= SpatialFilter::lattice && time_edges.empty() && leakage_score < 0) {
      const double length = segment.span.exit - segment.span.enter;
      const int bin = bin_of_fill(segment.fill);
      if (bin < 0 || length == unbounded) return;
      const std::int64_t first = first_index(bin, pending);
      for (int i = 0; i < score_count; ++i) {
        buffer.add(first + i, segment.weight * multiplier(first_score_index + i) * length);
      }
      return;
    }
    for (int i = 0; i < score_count; ++i) {
      pending.per_length[i] =
          i == leakage_score ? 0 : segment.weight * multiplier(first_score_index + i);
    }
    score_general(segment, pending, buffer);
  }

  /// Scores a probe that arrives at the point `bin`. `multiplier` includes its weight.
  template <class Multiplier>
  KOKKOS_FORCEINLINE_FUNCTION void score_arrival(int bin, double energy, double time,
                                                 const Multiplier& multiplier,
                                                 const TallyBuffer& buffer) const {
    const PendingScore pending{.energy_bin = energy_bin(energy_edges, bin_of_group, energy),
                               .time_bin = time_bin(time_edges, time)};
    if (pending.energy_bin < 0 || pending.time_bin < 0) return;
    for (int i = 0; i < score_count; ++i)
      buffer.add(first_index(bin, pending) + i, multiplier(first_score_index + i));
  }

  /// The spatial bin of a filter by material, region or lattice cell; negative for none.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int bin_of_fill(const Fill& fill) const {
    // The first three of SpatialFilter are in the order of FillNumber.
    const int number = number_of(fill, static_cast<FillNumber>(filter));
    if (bin_of_cell.empty()) return number < place_bins ? number : -1;
    return number >= 0 && number < bin_of_cell.size ? bin_of_cell[number] : -1;
  }

 private:
  /// What a segment scores for each cm, while its spatial and time bins are being found.
  struct PendingScore {
    int energy_bin = 0;
    int time_bin = 0;
    std::array<double, max_scores> per_length{};
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t first_index(
      int bin, const PendingScore& pending) const {
    const int number = (bin * energy_bins + pending.energy_bin) * time_bins + pending.time_bin;
    return first_value + std::int64_t{number} * score_count;
  }

  /// Scores the part of the segment that lies `within` a spatial bin and `during` a time bin. Both
  /// are given as distances along the ray.
  KOKKOS_FORCEINLINE_FUNCTION void add(int bin, const Segment& segment, const RayInterval& within,
                                       const RayInterval& during, const PendingScore& pending,
                                       const TallyBuffer& buffer) const {
    const RayInterval inside = segment.span.overlap(within);
    const RayInterval part = inside.overlap(during);
    const double length = part.exit - part.enter;
    if (bin < 0 || !(length >= 0)) return;
    const std::int64_t first = first_index(bin, pending);
    for (int i = 0; i < score_count && length < unbounded; ++i) {
      buffer.add(first + i, pending.per_length[i] * length);
    }
    if (leakage_score < 0) return;
    // The net leakage counts the weight that leaves the bin, less that which enters. The particle
    // crosses the bin's surface where the bin cuts the segment short, or where the segment itself
    // starts or ends at a surface. The crossing must lie within the time bin.
    const auto is_now = [&](double distance) {
      return distance >= during.enter && (distance < during.exit || during.exit == unbounded);
    };
    const bool enters =
        (segment.enters || inside.enter > segment.span.enter) && is_now(inside.enter);
    const bool leaves = (segment.leaves || inside.exit < segment.span.exit) && is_now(inside.exit);
    if (enters != leaves)
      buffer.add(first + leakage_score, leaves ? segment.weight : -segment.weight);
  }

  KOKKOS_FORCEINLINE_FUNCTION void score_spatial_bins(const Segment& segment,
                                                      const RayInterval& during,
                                                      const PendingScore& pending,
                                                      const TallyBuffer& buffer) const {
    const Ray& ray = segment.ray;
    if (filter <= SpatialFilter::body) {
      const bool is_body = filter == SpatialFilter::body;
      add(is_body ? 0 : bin_of_fill(segment.fill), segment,
          is_body ? body.intersect(ray) : RayInterval{}, during, pending, buffer);
      return;
    }
    if (filter == SpatialFilter::sampled_grid) {
      const double distance =
          interpolate_linearly(segment.span.enter, segment.span.exit, segment.random.ahead(0));
      const Index3 cell = grid.cell_at(ray.at(distance));
      TallyBuffer once = buffer;
      once.repeat_offset = 0;
      add(grid.number(cell), segment, {}, during, pending, once);
      const double length = segment.span.exit - segment.span.enter;
      if (buffer.repeat_offset != 0 && blocks.count[0] > 0 && length < unbounded) {
        once.add(buffer.repeat_offset + first_value + blocks.number(cell),
                 pending.per_length[0] * length);
      }
      return;
    }
    const RayInterval reach = segment.span.overlap(ray.intersect_box(grid.bounds));
    if (reach.exit < reach.enter) return;
    Index3 cell = grid.cell_at(ray.at(reach.enter));
    for (RayInterval within{reach.enter, 0};; within.enter = within.exit) {
      within.exit = math::min(grid.follow(ray, within.enter, cell), reach.exit);
      const int number = grid.number(cell);
      add(bin_of_cell.empty() ? number : bin_of_cell[number], segment, within, during, pending,
          buffer);
      if (within.exit >= reach.exit) return;
    }
  }

  /// Cuts a segment at the edges of the time bins, and then at those of the spatial bins.
  QUINTET_OUT_OF_LINE void score_general(const Segment& segment, PendingScore& pending,
                                         const TallyBuffer& buffer) const {
    if (time_edges.empty()) return score_spatial_bins(segment, {}, pending, buffer);
    for_each_time_bin(time_edges, segment.time, segment.inverse_speed, segment.span,
                      [&](int bin, const RayInterval& during) {
                        pending.time_bin = bin;
                        score_spatial_bins(segment, during, pending, buffer);
                      });
  }
};

}  // namespace quintet::mc
