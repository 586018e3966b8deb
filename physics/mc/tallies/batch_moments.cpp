#include "physics/mc/tallies/batch_moments.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <limits>

#include "core/temporary.hpp"

namespace quintet::mc {

void BatchMoments::add(const double* values, double scale) {
  ++batches_;
  const auto size = static_cast<std::int64_t>(moments_.extent(1));
  // Welford's update. The means are followed by the sums of squared deviations, `size` further on.
  double* mean = moments_.data();
  for (const Part& part : parts_) {
    const double share = 1 / static_cast<double>(batches_ - part.missed);
    Kokkos::parallel_for(
        "mc::add_batch", Range(part.first, part.first + part.size), KOKKOS_LAMBDA(std::int64_t i) {
          const double change = scale * values[i] - mean[i];
          mean[i] += share * change;
          mean[size + i] += (1 - share) * change * change;
        });
  }
}

void BatchMoments::clear() {
  fill_array(moments_, 0);
  batches_ = 0;
  parts_.assign(1, {.size = static_cast<std::int64_t>(moments_.extent(1))});
}

std::int64_t BatchMoments::batches_of(std::int64_t value) const {
  const auto next = std::ranges::upper_bound(parts_, value, {}, &Part::first);
  return batches_ - std::prev(next)->missed;
}

std::int64_t BatchMoments::fewest_batches() const {
  return batches_ - std::ranges::max(parts_, {}, &Part::missed).missed;
}

Estimates BatchMoments::estimates(std::int64_t first, std::int64_t count, int stride) const {
  assert(first >= 0 && count >= 0 && stride >= 1);
  assert(count == 0 ||
         first + (count - 1) * stride < static_cast<std::int64_t>(moments_.extent(1)));
  const auto batches = static_cast<double>(batches_of(first));
  if (batches == 0 && batches_ > 0) {
    const std::vector<double> unknown(count, std::numeric_limits<double>::quiet_NaN());
    return {unknown, unknown};
  }
  const double factor = batches > 1 ? 1 / (batches * (batches - 1)) : 0;
  // The means and then their errors pass through one array, since a tally can be large.
  const auto values = temporary<double>("mc::estimates", count);
  const double* means = moments_.data() + first;
  const double* squares = means + moments_.extent(1);
  Kokkos::parallel_for(
      "mc::means", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { values(i) = means[i * stride]; });
  Estimates result{.mean = to_host(values)};
  Kokkos::parallel_for(
      "mc::sigmas", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { values(i) = math::sqrt(factor * squares[i * stride]); });
  result.sigma = to_host(values);
  return result;
}

void BatchMoments::save(const std::string& name, CheckpointWriter& checkpoint) const {
  checkpoint.write_integer(name + "_batches", batches_);
  save_replicated(name, moments_, checkpoint);
  if (fewest_batches() == batches_) return;
  std::vector<double> missed;
  missed.reserve(parts_.size());
  for (const Part& part : parts_) missed.push_back(static_cast<double>(part.missed));
  checkpoint.write_list(name + "_missed", missed);
}

void BatchMoments::restore(const std::string& name, const CheckpointReader& checkpoint,
                           const SumLayouts& layouts, const Continuation& continuation) {
  batches_ = checkpoint.read_integer(name + "_batches");
  restore_replicated(name, moments_, checkpoint, layouts, continuation);
  // The counts of missed batches are carried over as the sums are, with one value for each range.
  SumLayouts counts = layouts;
  for (SumRange& range : counts.earlier) range.size = 1;
  for (SumRange& range : counts.present) range.size = 1;
  const std::vector<double> saved = checkpoint.has(name + "_missed")
                                        ? checkpoint.read_list(name + "_missed")
                                        : std::vector<double>(counts.earlier.size());
  const std::vector<double> missed =
      carry_sums(saved, /*rows=*/1, counts, continuation, static_cast<double>(batches_));
  if (std::ranges::all_of(missed, [](double count) { return count == 0; })) return;
  parts_.clear();
  std::int64_t first = 0;
  for (std::size_t i = 0; i < missed.size(); ++i) {
    parts_.push_back({first, layouts.present[i].size, static_cast<std::int64_t>(missed[i])});
    first += layouts.present[i].size;
  }
}

void add_scaled(double* sums, const double* values, double scale, std::int64_t count) {
  Kokkos::parallel_for(
      "mc::add_scaled", Range(0, count),
      KOKKOS_LAMBDA(std::int64_t i) { sums[i] += scale * values[i]; });
}

void save_replicated(const std::string& name, const Array2<double>& array,
                     CheckpointWriter& checkpoint) {
  if (array.size() > 0) checkpoint.write_list(name, to_host(array));
}

void restore_replicated(const std::string& name, const Array2<double>& array,
                        const CheckpointReader& checkpoint, const SumLayouts& layouts,
                        const Continuation& continuation) {
  const std::vector<double> saved =
      checkpoint.has(name) ? checkpoint.read_list(name) : std::vector<double>{};
  copy_to_device(array, carry_sums(saved, array.extent_int(0), layouts, continuation));
}

}  // namespace quintet::mc
