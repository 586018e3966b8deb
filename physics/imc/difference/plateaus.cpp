#include "physics/imc/difference/plateaus.hpp"

#include "core/reductions.hpp"

namespace quintet::imc {
namespace {

/// The levels up to `highest`, each with the weight of its cell's volume or of its energy.
struct WeightedLevels {
  Array1<const double> levels;
  Array1<const double> volumes;
  double lowest;
  double highest;
  bool by_energy;

  [[nodiscard]] KOKKOS_FUNCTION double weight(std::int64_t cell) const {
    return levels(cell) > highest ? 0 : volumes(cell) * (by_energy ? levels(cell) : 1);
  }
};

/// Finds the weighted median by bisection. The weights are rounded to integers, whose sums are
/// exact.
double median_of(const WeightedLevels& set) {
  constexpr int bisections = 20;
  const auto count = static_cast<std::int64_t>(set.levels.size());
  const double heaviest = largest_of(
      "imc::heaviest_level", count, KOKKOS_LAMBDA(std::int64_t cell) { return set.weight(cell); });
  if (heaviest == 0) return 0;
  double low = set.lowest;
  double high = set.highest;
  for (int i = 0; i < bisections && significant_difference(high, low) != 0; ++i) {
    const double middle = 0.5 * (low + high);
    const double surplus_below = sum_of(
        "imc::weigh_levels", count, KOKKOS_LAMBDA(std::int64_t cell) {
          const double units = math::ceil(set.weight(cell) / heaviest * 0x1p20);
          return set.levels(cell) <= middle ? units : -units;
        });
    (surplus_below >= 0 ? high : low) = middle;
  }
  return largest_of(
      "imc::median_level", count,
      KOKKOS_LAMBDA(std::int64_t cell) { return set.levels(cell) <= high ? set.levels(cell) : 0; });
}

}  // namespace

std::vector<Plateaus> propose_plateaus(const Array1<const double>& levels,
                                       const Array1<const double>& volumes) {
  Kokkos::MinMaxScalar<double> range{};
  Kokkos::parallel_reduce(
      "imc::range_of_levels", Range(0, static_cast<std::int64_t>(levels.size())),
      KOKKOS_LAMBDA(std::int64_t cell, Kokkos::MinMaxScalar<double>& found) {
        found.min_val = math::min(found.min_val, levels(cell));
        found.max_val = math::max(found.max_val, levels(cell));
      },
      Kokkos::MinMax<double>(range));
  // One plateau is where most of the energy is. If the dimmest cells cannot take it, the other is
  // where most of those are.
  const double high = median_of({levels, volumes, range.min_val, range.max_val, true});
  const double limit = Plateaus::max_excess * range.min_val;
  if (high <= limit) return {{high, high}};
  const double low = median_of({levels, volumes, range.min_val, limit, false});
  return {{low, high}, {low, low}};
}

}  // namespace quintet::imc
