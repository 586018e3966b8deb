#include "physics/pic/run/histograms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/report/figures.hpp"
#include "io/report/page.hpp"
#include "physics/common/results.hpp"
#include "physics/pic/diagnostics/quantities.hpp"

// Records the snapshots of particle histograms, and turns them into tallies and figures.

namespace quintet::pic {
namespace {

std::string histogram_key(const Histogram& histogram, const char* part) {
  return fmt::format("pic.histogram.{}.{}", histogram.name, part);
}

/// Converts a histogram's axis to that of a tally, with energies in eV.
TallyAxis tally_axis(const Histogram::Axis& axis, const Options& options) {
  TallyAxis result{.name = quantity::names[axis.value],
                   .edges = edges_of(axis),
                   .unit = axis.value < quantity::momentum ? "m" : ""};
  if (options.window && axis.value == options.frame.deck_axis(options.frame.window_axis))
    result.name += "_in_window";
  if (axis.value == quantity::kinetic_energy) {
    for (double& edge : result.edges) edge /= si::elementary_charge;
    result.unit = "eV";
  }
  return result;
}

/// Draws a histogram of one axis for the report, with a curve for each of a few snapshots.
std::string curves(const Histogram& histogram, const TallyResult& result,
                   const std::vector<double>& times) {
  using Kind = report::Scale::Kind;
  const TallyAxis& axis = result.axes.front();
  const bool is_logarithmic = histogram.axes.front().is_logarithmic;
  report::Plot plot{
      .title = report::with_unit(histogram.name + ": particles in each bin", result.unit),
      .x_label = report::with_unit(axis.name, axis.unit),
      .x_scale = is_logarithmic ? Kind::logarithmic : Kind::linear};
  for (const int snapshot :
       report::evenly_spaced(static_cast<int>(times.size()), report::max_curves)) {
    report::Curve& curve = plot.curves.emplace_back(
        report::Curve{times.size() > 1 ? fmt::format("{:.3g} s", times[snapshot]) : ""});
    for (std::size_t bin = 0; bin < axis.size(); ++bin) {
      curve.x.push_back(is_logarithmic ? std::sqrt(axis.edges[bin] * axis.edges[bin + 1])
                                       : (axis.edges[bin] + axis.edges[bin + 1]) / 2);
      curve.y.push_back(result.mean[bin * times.size() + snapshot]);
    }
    curve = report::thinned(curve);
  }
  return report::figure(plot);
}

/// Returns the values of a picture of one snapshot. Where the bins outnumber the pixels, a pixel
/// shows the mean of its bins.
std::vector<double> pixel_means(const report::Picture& picture, const TallyResult& result,
                                std::size_t snapshot, std::size_t snapshots) {
  const std::array bins{result.axes[0].size(), result.axes[1].size()};
  const auto width = static_cast<std::size_t>(picture.axes[0].pixels);
  const auto height = static_cast<std::size_t>(picture.axes[1].pixels);
  std::vector<double> means(width * height);
  std::vector<double> counts(means.size());
  for (std::size_t across = 0; across < bins[0]; ++across) {
    for (std::size_t up = 0; up < bins[1]; ++up) {
      const std::size_t pixel = up * height / bins[1] * width + across * width / bins[0];
      means[pixel] += result.mean[(across * bins[1] + up) * snapshots + snapshot];
      ++counts[pixel];
    }
  }
  std::ranges::transform(means, counts, means.begin(), std::divides{});
  return means;
}

/// Draws a histogram of two axes for the report, with an image for each of a few snapshots.
std::string pictures(const Histogram& histogram, const TallyResult& result,
                     const std::vector<double>& times) {
  constexpr int most_pictures = 4;
  report::Picture picture{
      .is_spatial = false, .colours = report::Scale::Kind::logarithmic, .leaves_zero_blank = true};
  for (const int i : {0, 1}) {
    const TallyAxis& axis = result.axes[i];
    const bool is_logarithmic = histogram.axes[i].is_logarithmic;
    const auto shown = [&](double edge) { return is_logarithmic ? std::log10(edge) : edge; };
    picture.axes[i] = {(is_logarithmic ? "log10 " : "") + report::with_unit(axis.name, axis.unit),
                       shown(axis.edges.front()), shown(axis.edges.back()),
                       std::min(static_cast<int>(axis.size()), report::max_pixels)};
  }
  std::string html;
  for (const int snapshot : report::evenly_spaced(static_cast<int>(times.size()), most_pictures)) {
    picture.title = fmt::format("{}, t = {:.3g} s",
                                report::with_unit(histogram.name + ": particles", result.unit),
                                times[snapshot]);
    picture.values = pixel_means(picture, result, snapshot, times.size());
    html += report::figure(picture);
  }
  return html;
}

}  // namespace

void Histograms::record(const ParticleCounter& counter, double time) {
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const Histogram& histogram = options_.histograms[i];
    if (!histogram.every) continue;
    Series& series = series_[i];
    // A snapshot is due in each new interval of `every`. A millionth of a step allows for rounding.
    const auto period = [&](double when) {
      return std::floor((when + 1e-6 * options_.frame.time_step) / *histogram.every);
    };
    if (!series.times.empty() && period(time) == period(series.times.back())) continue;
    const std::vector<double> counts = counter.count(histogram);
    series.times.push_back(time);
    // Growth by doubling would take up to three times the room.
    series.counts.reserve(static_cast<std::size_t>(histogram.snapshots) * counts.size());
    series.counts.insert(series.counts.end(), counts.begin(), counts.end());
  }
}

void Histograms::report(const ParticleCounter& counter, double time, Results& results) const {
  // By the mesh's dimensions: counts are per m of each axis that the mesh omits.
  constexpr std::array units{"1/m2", "1/m", ""};
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const Histogram histogram = with_ranges(options_.histograms[i], counter);
    std::vector<double> times = series_[i].times;
    const std::vector<double>& stored = series_[i].counts;
    std::vector<double> last;
    if (times.empty() || times.back() < time) {
      last = counter.count(histogram);
      times.push_back(time);
    }
    TallyResult result{.tally = histogram.name,
                       .score = "particles",
                       .unit = units.at(options_.frame.dimensions - 1)};
    for (const Histogram::Axis& axis : histogram.axes)
      result.axes.push_back(tally_axis(axis, options_));
    if (histogram.every) {
      TallyAxis& snapshots = result.axes.emplace_back(TallyAxis{.name = "time", .unit = "s"});
      for (const double when : times) snapshots.labels.push_back(fmt::format("{:.9g}", when));
    }
    // The counts are stored snapshot after snapshot, but in a tally the time is the fastest index.
    const std::size_t bins = (stored.size() + last.size()) / times.size();
    result.mean.resize(bins * times.size());
    for (std::size_t n = 0; n < result.mean.size(); ++n) {
      const std::size_t from = n % times.size() * bins + n / times.size();
      result.mean[n] = from < stored.size() ? stored[from] : last[from - stored.size()];
    }
    last = std::vector<double>();  // frees it before the figures are drawn
    if (histogram.entry != nullptr && std::ranges::max(result.mean) == 0) {
      results.idle_inputs.push_back(
          {"pic.histograms." + histogram.name,
           fmt::format(
               "{}: {}: has counted no particle; check its `where` and its ranges, in which "
               "a bare position is in m and a bare energy in eV",
               histogram.entry->where().text(), histogram.entry->path())});
    }
    results.figures += histogram.axes.size() == 1 ? curves(histogram, result, times)
                                                  : pictures(histogram, result, times);
    results.tallies.push_back(std::move(result));
  }
}

void Histograms::save(CheckpointWriter& checkpoint) const {
  for (std::size_t i = 0; i < series_.size(); ++i) {
    if (!options_.histograms[i].every) continue;
    checkpoint.write_list(histogram_key(options_.histograms[i], "times"), series_[i].times);
    checkpoint.write_list(histogram_key(options_.histograms[i], "counts"), series_[i].counts);
  }
}

void Histograms::restore(const CheckpointReader& checkpoint) {
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const Histogram& histogram = options_.histograms[i];
    series_[i] = {};
    if (!histogram.every || continuation_.has_changed("pic.histograms." + histogram.name)) continue;
    series_[i] = {checkpoint.read_list(histogram_key(histogram, "times")),
                  checkpoint.read_list(histogram_key(histogram, "counts"))};
  }
}

}  // namespace quintet::pic
