#pragma once

#include <cassert>

#include "core/temporary.hpp"
#include "physics/pic/diagnostics/binning.hpp"
#include "physics/pic/diagnostics/particle_filter.hpp"
#include "physics/pic/diagnostics/quantities.hpp"

// The device kernels that fill particle histograms, for a plasma and for test particles alike.

namespace quintet::pic {

/// One axis of a histogram, over the quantity with the index `value`. The default has a single bin.
struct BinAxis {
  int value = 0;
  int bins = 1;
  bool is_logarithmic = false;
  double low = 0;
  double high = 0;

  /// Returns the particle's bin, or -1 if it is out of range. The top edge belongs to the last bin.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bin(const ParticleQuantities::Values& values) const {
    if (low == high) return 0;
    const double own = values[value];
    if (!(own >= low && own <= high)) return -1;
    const double share =
        is_logarithmic ? math::log(own / low) / math::log(high / low) : (own - low) / (high - low);
    return math::min(static_cast<int>(share * bins), bins - 1);
  }
};

/// Widens `ends` to include every finite value of one quantity that is above `floor`.
struct FindRange {
  Array1<double> ends;  ///< the least and the greatest value so far
  int which;            ///< an index in `quantity`
  double floor;

  KOKKOS_INLINE_FUNCTION void operator()(const ParticleQuantities::Values& values) const {
    if (!math::isfinite(values[which]) || values[which] <= floor) return;
    if (values[which] < ends(0)) Kokkos::atomic_fetch_min(&ends(0), values[which]);
    if (values[which] > ends(1)) Kokkos::atomic_fetch_max(&ends(1), values[which]);
  }
};

/// Adds a particle's weight to its bin. A histogram of one axis keeps the default second one.
struct AddToBins {
  std::array<BinAxis, 2> scales;
  Array2<double> counts;

  KOKKOS_INLINE_FUNCTION void operator()(const ParticleQuantities::Values& values) const {
    const int first = scales[0].bin(values);
    const int second = scales[1].bin(values);
    if (first >= 0 && second >= 0)
      Kokkos::atomic_add(&counts(first, second), values[quantity::weight]);
  }
};

/// A ParticleCounter for any source of particles. `Source::each(species, where, visit)` must call
/// `visit(values)`, in a kernel, for this rank's particles of a species for which `where` is true.
template <class Source>
class HistogramCounter final : public ParticleCounter {
 public:
  HistogramCounter(const Source& source, const Communicator& ranks)
      : source_(source), ranks_(ranks) {}

  [[nodiscard]] std::array<double, 2> span(const Histogram& histogram,
                                           const Histogram::Axis& axis) const override {
    const Array1<double> ends = temporary_copy("pic::ends", std::vector{unbounded, -unbounded});
    each(histogram, FindRange{ends, axis.value, axis.is_logarithmic ? 0 : -unbounded});
    const std::vector<double> own = to_host(ends);
    return {ranks_.min(own[0]), ranks_.max(own[1])};
  }

  [[nodiscard]] std::vector<double> count(const Histogram& histogram) const override {
    assert(!histogram.axes.empty() && histogram.axes.size() <= 2);
    std::array<BinAxis, 2> scales;
    for (std::size_t i = 0; i < histogram.axes.size(); ++i) {
      const Histogram::Axis& axis = histogram.axes[i];
      scales.at(i) = {axis.value, axis.bins, axis.is_logarithmic, axis.range.value()[0],
                      axis.range.value()[1]};
    }
    const auto counts = zeroed_temporary<double>("pic::histogram", scales[0].bins, scales[1].bins);
    each(histogram, AddToBins{scales, counts});
    std::vector<double> all = to_host(counts);
    ranks_.sum(all);
    return all;
  }

 private:
  template <class Visit>
  void each(const Histogram& histogram, const Visit& visit) const {
    const ParticleFilter where(histogram.where);
    source_.each(histogram.species, where, visit);
    where.check(ranks_);
  }

  Source source_;
  Communicator ranks_;
};

}  // namespace quintet::pic
