#include "physics/mc/tallies/near_field.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/kokkos.hpp"

namespace quintet::mc {
namespace {

constexpr const char* near_field_name = "mc.near_field";

std::int64_t values_of(const Tally& tally) {
  TallyLayout layout;
  layout.add(tally);
  return layout.size;
}

/// A range for each tally, which is empty unless the tally is at points.
std::vector<SumRange> near_field_ranges(std::span<const Tally> tallies) {
  std::vector<SumRange> ranges;
  for (const Tally& tally : tallies)
    ranges.push_back(
        {tally_key(tally.name), tally.place == TallyPlace::points ? values_of(tally) : 0});
  return ranges;
}

}  // namespace

NearFieldVariance::NearFieldVariance(const Model& model, std::int64_t first)
    : model_(&model), first_(first), deviations_(value_count(model)) {}

std::int64_t NearFieldVariance::value_count(const Model& model) {
  return total_size(near_field_ranges(model.tallies));
}

std::int64_t NearFieldVariance::offset_of(const Tally& tally) const {
  std::int64_t offset = first_;
  for (const Tally* earlier = model_->tallies.data(); earlier != &tally; ++earlier) {
    if (earlier->place != TallyPlace::points) offset -= values_of(*earlier);
  }
  return offset;
}

void NearFieldVariance::add(const double* values, double scale) {
  if (deviations_.empty()) return;
  const std::vector<double> variances =
      to_host(Array1<const double>(values + first_, deviations_.size()));
  // Signed weights can make a batch's variance negative.
  for (std::size_t i = 0; i < variances.size(); ++i)
    deviations_[i] = std::hypot(deviations_[i], scale * std::sqrt(std::max(variances[i], 0.0)));
}

void NearFieldVariance::raise(const TallyScore& tally_score, std::int64_t batches,
                              std::vector<double>& sigmas) const {
  if (tally_score.tally->place != TallyPlace::points || batches < 2) return;
  std::int64_t index = tally_score.first_value + offset_of(*tally_score.tally) - first_;
  for (double& sigma : sigmas) {
    sigma = std::max(sigma, deviations_[index] / static_cast<double>(batches));
    index += tally_score.stride;
  }
}

void NearFieldVariance::save(CheckpointWriter& checkpoint) const {
  if (!deviations_.empty()) checkpoint.write_list(near_field_name, deviations_);
}

void NearFieldVariance::restore(const CheckpointReader& checkpoint,
                                const Continuation& continuation) {
  if (!checkpoint.has(near_field_name)) return;
  const SumLayouts layouts{near_field_ranges(earlier_tallies(*model_, continuation)),
                           near_field_ranges(model_->tallies)};
  deviations_ =
      carry_sums(checkpoint.read_list(near_field_name), /*rows=*/1, layouts, continuation);
}

}  // namespace quintet::mc
