#include "physics/mc/data/unresolved.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "core/host_threads.hpp"

namespace quintet::mc {
namespace {

using Band = ProbabilityTables::Band;

void add_band(Band& sum, double weight, const Band& band) {
  sum.elastic += weight * band.elastic;
  sum.fission += weight * band.fission;
  sum.capture += weight * band.capture;
}

/// The band at the tables' energy number `row` that holds a quantile of the total cross section.
int band_of_quantile(const HostProbabilityTables& tables, int row, double quantile) {
  return last_at_most(host_table_view(tables.cdf).slice(row * tables.band_count, tables.band_count),
                      quantile);
}

double total_in(const Band& band) {
  return band.elastic + band.fission + band.capture;
}

/// The rank of each point's total cross section, as a fraction of their number.
Numbers quantiles_of(const std::vector<Band>& values) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return total_in(values[i]); });
  Numbers quantiles(values.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    quantiles[order[rank]] = (static_cast<double>(rank) + 0.5) / static_cast<double>(order.size());
  return quantiles;
}

/// The top octave of the resolved range, at equal steps of speed, as a sample of the nuclide's
/// resonances. It is taken as periodic, so that broadening keeps its mean.
struct ResonanceSample {
  std::vector<Band> points;  ///< the cross sections; `elastic` stands for all but the other two
  double step = 0;           ///< in Doppler widths

  /// `scale` is A / (k dT), and `top` the end of the resolved range.
  ResonanceSample(const PointwiseData& resolved, double top, double scale) {
    const double end = std::sqrt(scale * top);
    const double span = end * (1 - std::sqrt(0.5));
    // At least three points lie within a Doppler width, unless that is far below any resonance's.
    const int count = static_cast<int>(std::clamp(3 * span, 1e4, 2e5));
    step = span / count;
    for (int i = 1; i <= count; ++i) {
      const InterpolationPoint position = resolved.find(std::pow(end - i * step, 2) / scale);
      const auto at = [&](int reaction) { return resolved.reactions[reaction].at(position); };
      points.push_back({at(0) - at(1) - at(2), at(1), at(2)});
    }
  }

  [[nodiscard]] int peaks() const {
    int count = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      const double beside = std::max(total_in(points[i - 1]), total_in(points[i + 1]));
      count += static_cast<int>(total_in(points[i]) > (1 + 1e-9) * beside);
    }
    return count;
  }

  /// Convolves values at the sample's points with a Gaussian of `width` Doppler widths.
  [[nodiscard]] std::vector<Band> smoothed(const std::vector<Band>& values, double width) const {
    const int count = static_cast<int>(values.size());
    const int reach = static_cast<int>(std::min(2.5 * width / step, 0.1 * count));
    if (reach == 0) return values;
    Numbers kernel;
    for (int j = -reach; j <= reach; ++j)
      kernel.push_back(std::exp(-std::pow(j * step / width, 2)));
    const double sum = std::reduce(kernel.begin(), kernel.end());
    std::vector<Band> wrapped(values.end() - reach, values.end());
    wrapped.insert(wrapped.end(), values.begin(), values.end());
    wrapped.insert(wrapped.end(), values.begin(), values.begin() + reach);
    std::vector<Band> result(count);
    for (int j = 0; j <= 2 * reach; ++j) {
      const double weight = kernel[j] / sum;
      for (int i = 0; i < count; ++i) add_band(result[i], weight, wrapped[i + j]);
    }
    return result;
  }
};

/// The sample as it would be at a higher energy, where the Doppler width is larger.
struct ResonanceLadder {
  double width = 1;  ///< of the further broadening
  std::vector<Band> points;
  Numbers cold;  ///< each point's quantile of the total cross section before that broadening
  Numbers hot;   ///< and after it
};

/// The mean of the `values` in each band; that in `empty` for a band that holds none.
std::vector<Band> band_means(const std::vector<Band>& values, const std::vector<int>& bands,
                             std::vector<Band> empty) {
  Numbers counts(empty.size());
  for (const int band : bands) {
    if (counts[band]++ == 0) empty[band] = {};
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    add_band(empty[bands[i]], 1 / counts[bands[i]], values[i]);
  return empty;
}

/// Scales the ladder, band by band, to the table of one energy, broadens it, and sorts it into
/// bands again.
void mix_bands(const ResonanceSample& sample, const ResonanceLadder& ladder, int row,
               HostProbabilityTables& tables) {
  const auto first = tables.bands.begin() + std::ptrdiff_t{row} * tables.band_count;
  const std::vector<Band> table(first, first + tables.band_count);
  std::vector<int> from;
  std::vector<int> to;
  for (std::size_t i = 0; i < ladder.points.size(); ++i) {
    from.push_back(band_of_quantile(tables, row, ladder.cold[i]));
    to.push_back(band_of_quantile(tables, row, ladder.hot[i]));
  }
  const std::vector<Band> means = band_means(ladder.points, from, table);
  std::vector<Band> scaled = ladder.points;
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    for (double Band::* xs : {&Band::elastic, &Band::fission, &Band::capture}) {
      const double mean = means[from[i]].*xs;
      scaled[i].*xs = table[from[i]].*xs * (mean > 0 ? scaled[i].*xs / mean : 1);
    }
  }
  std::ranges::copy(band_means(sample.smoothed(scaled, ladder.width), to, table), first);
}

}  // namespace

ProbabilityTables HostProbabilityTables::kept_in(TableArena& arena) const {
  const auto stored = [&](double value) {
    return is_logarithmic ? std::log(std::max(value, 0.0)) : value;
  };
  Numbers places;
  for (const double energy : energies) places.push_back(stored(energy));
  std::vector<std::int32_t> quantiles;
  for (const double probability : cdf) {
    quantiles.push_back(static_cast<std::int32_t>(
        std::lround(std::clamp(probability, 0.0, 1.0) * ProbabilityTables::cdf_unit)));
  }
  std::vector<Band> values;
  for (const Band& band : bands)
    values.push_back({stored(band.elastic), stored(band.fission), stored(band.capture)});
  return {.lowest = energies.front(),
          .highest = energies.back(),
          .energies = arena.keep(places),
          .band_count = band_count,
          .cdf = arena.keep(quantiles),
          .bands = arena.keep(values),
          .is_logarithmic = is_logarithmic,
          .multiplies_smooth = multiplies_smooth};
}

/// `table` is indexed by energy, row and band. Its rows are 0, cumulative probability; 1, total; 2,
/// elastic; 3, fission; 4, capture; and 5, heating.
HostProbabilityTables read_probability_tables(const hdf5::Group& group) {
  HostProbabilityTables tables{.energies = read_numbers(group.dataset("energy"))};
  require_rising(group, tables.energies, /*least=*/2);
  const hdf5::Dataset dataset = group.dataset("table");
  const hdf5::Shape shape = dataset.shape();
  const int code = group.attribute<int>("interpolation");
  if (code != 2 && code != 5) refuse(group, "its interpolation should be lin-lin or log-log");
  if (shape.size() != 3 || shape[0] != std::ssize(tables.energies) || shape[1] < 5 ||
      shape[1] > 6 || shape[2] < 1 || shape[2] > 10'000) {
    refuse(dataset, "it should hold six rows of bands for each energy");
  }
  const Numbers table = dataset.read<double>();  // the rows of totals and heating are not used
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    const auto at = [&](int row, std::int64_t band) {
      const double value = table[(i * shape[1] + row) * shape[2] + band];
      if (!std::isfinite(value)) refuse(dataset, "a value is not finite");
      return value;
    };
    for (std::int64_t band = 0; band < shape[2]; ++band) {
      tables.cdf.push_back(band == 0 ? 0 : at(0, band - 1));
      tables.bands.push_back({at(2, band), at(3, band), at(4, band)});
    }
  }
  tables.band_count = static_cast<int>(shape[2]);
  tables.is_logarithmic = code == 5;
  const char* flag = group.has_attribute("multiply_smooth") ? "multiply_smooth" : "factors";
  tables.multiplies_smooth = group.attribute<int>(flag) != 0;
  return tables;
}

std::optional<HostProbabilityTables> interpolate_tables(const HostProbabilityTables& cold,
                                                        const HostProbabilityTables& hot,
                                                        double share) {
  if (cold.energies != hot.energies || cold.multiplies_smooth != hot.multiplies_smooth)
    return std::nullopt;
  // The bands of the result are bounded by the cumulative probabilities of both.
  HostProbabilityTables result{.energies = cold.energies,
                               .band_count = cold.band_count + hot.band_count,
                               .is_logarithmic = cold.is_logarithmic,
                               .multiplies_smooth = cold.multiplies_smooth};
  for (int row = 0; row < std::ssize(cold.energies); ++row) {
    Numbers starts;
    for (const HostProbabilityTables* one : {&cold, &hot}) {
      for (int band = 0; band < one->band_count; ++band)
        starts.push_back(one->cdf[row * one->band_count + band]);
    }
    std::ranges::sort(starts);
    for (const double start : starts) {
      Band band;
      add_band(band, 1 - share,
               cold.bands[row * cold.band_count + band_of_quantile(cold, row, start)]);
      add_band(band, share, hot.bands[row * hot.band_count + band_of_quantile(hot, row, start)]);
      result.cdf.push_back(start);
      result.bands.push_back(band);
    }
  }
  return result;
}

std::optional<HostProbabilityTables> broaden_tables(const HostProbabilityTables& cold,
                                                    const PointwiseData& resolved, double mass,
                                                    double thermal_energy) {
  const double top = cold.energies.front();
  if (top <= 0) return std::nullopt;
  const double rise = thermal_energy - resolved.thermal_energy;
  const ResonanceSample sample(resolved, top, mass / rise);
  if (sample.peaks() < 3) return std::nullopt;
  // The square of a Doppler width grows as the energy. One ladder serves each octave above the
  // sample's, up to the fifth, by when little self-shielding is left.
  std::map<int, std::vector<int>> octaves;
  for (int row = 0; row < std::ssize(cold.energies); ++row)
    octaves[std::min(static_cast<int>(std::log2(cold.energies[row] / top)), 4)].push_back(row);
  HostProbabilityTables hot = cold;
  for (const auto& [octave, listed] : octaves) {
    const std::vector<int>& rows = listed;
    const double ratio = std::exp2(octave + 1);
    ResonanceLadder ladder{
        std::sqrt(ratio),
        sample.smoothed(sample.points, std::sqrt((ratio - 1) * resolved.thermal_energy / rise))};
    ladder.cold = quantiles_of(ladder.points);
    ladder.hot = quantiles_of(sample.smoothed(ladder.points, ladder.width));
    on_host_threads("mc::broaden_tables", std::ssize(rows),
                    [&](std::int64_t i) { mix_bands(sample, ladder, rows[i], hot); });
  }
  return hot;
}

}  // namespace quintet::mc
