#include "physics/pic/diagnostics/binning.hpp"

#include <cassert>

#include "physics/pic/diagnostics/counting.hpp"

namespace quintet::pic {
namespace {

/// Feeds a plasma's particles to a HistogramCounter, with positions relative to the moving window.
struct PlasmaSource {
  const Plasma* plasma;
  double time;

  /// Calls `visit(values)` for the particles of a species that pass `where`.
  template <class Visit>
  void each(int species, const ParticleFilter& where, const Visit& visit) const {
    const ParticleQuantities quantities{plasma->species_view(species), plasma->frame, time};
    const Vector3 window = plasma->frame.window_displacement();
    particles::for_each_particle(
        "pic::count", quantities.view.tile_count, quantities.view.arrays,
        KOKKOS_LAMBDA(int tile, std::int64_t slot) {
          ParticleQuantities::Values values = quantities(tile, slot);
          if (!where(quantities.point(values, slot))) return;
          for (int axis = 0; axis < 3; ++axis) values[axis] -= window[axis];
          visit(values);
        });
  }
};

}  // namespace

std::unique_ptr<ParticleCounter> make_counter(const Plasma& plasma, double time) {
  return std::make_unique<HistogramCounter<PlasmaSource>>(PlasmaSource{&plasma, time},
                                                          plasma.ranks());
}

Histogram with_ranges(Histogram histogram, const ParticleCounter& counter) {
  for (Histogram::Axis& axis : histogram.axes) {
    if (axis.range) continue;
    // The scale of a range that the particles do not set: 1 eV for energies.
    const double unit = axis.value == quantity::kinetic_energy ? si::elementary_charge : 1;
    auto [low, high] = counter.span(histogram, axis);
    // An inverted span means that there is no particle to show.
    if (low > high) low = high = axis.is_logarithmic ? unit : 0;
    if (axis.value == quantity::kinetic_energy && !axis.is_logarithmic) low = 0;
    // Values that are equal to within rounding still need bins of some width.
    if (high - low <= 1e-9 * std::abs(high)) {
      const double margin = high == 0 ? unit : 0.01 * std::abs(high);
      high += margin;
      if (low != 0 || axis.value != quantity::kinetic_energy) low -= margin;
    }
    axis.range = {low, high};
  }
  return histogram;
}

std::vector<double> edges_of(const Histogram::Axis& axis) {
  assert(axis.bins >= 1);
  const auto [low, high] = axis.range.value();
  std::vector<double> edges;
  for (int i = 0; i <= axis.bins; ++i) {
    const double share = 1.0 * i / axis.bins;
    edges.push_back(axis.is_logarithmic ? low * std::pow(high / low, share)
                                        : std::lerp(low, high, share));
  }
  return edges;
}

}  // namespace quintet::pic
