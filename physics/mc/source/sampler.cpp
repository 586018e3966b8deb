// Builds the tables from which source particles are sampled, and launches the kernel.

#include "physics/mc/source/sampler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/temporary.hpp"
#include "physics/common/fail_on_all_ranks.hpp"
#include "physics/mc/source/device_tables.hpp"
#include "physics/mc/source/profile.hpp"
#include "physics/mc/tracking/population.hpp"

namespace quintet::mc {
namespace {

/// Refuses a strength that is not a number within its source. No particle would be sampled there,
/// and so none would find it.
void refuse_nan_within(const Source& source, const Expression& strength, const Model& model,
                       const Vector3& point, double time) {
  if (varies_in_space(strength)) {
    const Fill fill = model.geometry.locate(point);
    if (!source.shape.contains(point) || fill.region == Fill::outside ||
        (source.material >= 0 && fill.material != source.material) ||
        (source.region >= 0 && fill.region != source.region)) {
      return;
    }
  }
  throw InputError(
      source.where,
      fmt::format("the source '{}' is not a number near ({:g}, {:g}, {:g}) at t = {:g}; look for a "
                  "function outside its domain",
                  source.name, point[0], point[1], point[2], time));
}

/// The bins of one group of a source term in a time interval, each with the number of neutrons that
/// it emits.
std::vector<std::pair<SourceBin, double>> source_bins_of(const Model& model,
                                                         const SourceTerm& source_term, int group,
                                                         double start, double end) {
  const Expression& strength = source_term.source.strength[group];
  const bool varies = end > start && strength.depends_on(Variable::t);
  const ReportNan report_nan = [&](const Vector3& point, double time) {
    refuse_nan_within(source_term.source, strength, model, point, time);
  };
  const auto sliced = [&](const Box& box, int count, std::vector<ProfileCell>& profile_cells) {
    for (int i = 0; i < count; ++i) {
      profile_cells.push_back(
          {box, std::lerp(start, end, 1.0 * i / count), std::lerp(start, end, (i + 1.0) / count)});
    }
  };
  // The profile is a piecewise-constant approximation of the strength. One that varies in time
  // starts with 4 slices of the interval if it also varies in space, and otherwise with 64.
  std::vector<std::pair<SourceBin, double>> source_bins;
  std::vector<ProfileCell> profile_cells;
  if (varies_in_space(strength)) {
    for (const SourceTerm::Subvolume& subvolume : source_term.subvolumes)
      sliced(subvolume.box, varies ? 4 : 1, profile_cells);
    // The most cells that refinement may add: 16384 for a group, and 65536 for all groups together.
    const int most = std::min(16384, 65536 / static_cast<int>(source_term.source.strength.size()));
    for (const ProfileCell& one : refine_profile(strength, profile_cells, most, report_nan)) {
      const SourceBin source_bin{.box = one.box,
                                 .start = one.start,
                                 .end = one.end,
                                 .expected = one.strength,
                                 .has_exact_volume = false};
      source_bins.emplace_back(source_bin, one.strength * one.size());
    }
    return source_bins;
  }
  // The strength is uniform in space, so it is refined in time alone, in a box of no size.
  sliced({{}, {}}, varies ? 64 : 1, profile_cells);
  const bool is_exact = strength.is_constant() && !source_term.is_initial_flux;
  for (const ProfileCell& one : refine_profile(strength, profile_cells, /*most=*/256, report_nan)) {
    const double mean = strength.is_constant() ? strength({}) : one.strength;
    for (const SourceTerm::Subvolume& subvolume : source_term.subvolumes) {
      const SourceBin source_bin{.box = subvolume.box,
                                 .start = one.start,
                                 .end = one.end,
                                 .expected = is_exact ? 0 : mean,
                                 .fill = subvolume.fill};
      source_bins.emplace_back(source_bin, mean * one.size() * subvolume.volume);
    }
  }
  return source_bins;
}

}  // namespace

SourceSampler::SourceSampler(const Model& model, std::vector<SourceTerm> source_terms,
                             const Navigator& navigator, double highest_energy, TableArena& arena)
    : model_(&model),
      source_terms_(std::move(source_terms)),
      most_emitted_(source_terms_.size(), -1) {
  SourceTables tables(&arena);
  std::vector<DeviceSource> device_sources;
  std::vector<Expression> strengths;
  for (const SourceTerm& source_term : source_terms_) {
    device_sources.push_back(tables.make(model, source_term, highest_energy));
    device_sources.back().first_strength = static_cast<int>(strengths.size());
    strengths.insert(strengths.end(), source_term.source.strength.begin(),
                     source_term.source.strength.end());
  }
  kernel_.device_sources = arena.keep(device_sources);
  kernel_.strengths = DeviceExpressions("mc::source_strengths", strengths);
  kernel_.domain = model.geometry.domain;
  kernel_.navigator = navigator;
  kernel_.groups = model.groups;
  kernel_.fault = fault_.data();
}

double SourceSampler::prepare(double start, double end) {
  std::vector<SourceBin> source_bins;
  std::vector<double> cdf;
  double total = 0;
  for (int number = 0; number < std::ssize(source_terms_); ++number) {
    const SourceTerm& source_term = source_terms_[number];
    const bool is_instant = start == end;
    const double on = is_instant ? start : std::max(start, source_term.source.start);
    const double off = is_instant ? end : std::min(end, source_term.source.end);
    if (!is_instant && off <= on) continue;
    const double before = total;
    for (int group = 0; group < std::ssize(source_term.source.strength); ++group) {
      // An initial flux times 1 / speed is a density. The first material's speed serves for the
      // bins' probabilities, and the kernel corrects each weight for the material that it is in.
      const double inverse_speed =
          source_term.is_initial_flux ? model_->materials.front().inverse_speed[group] : 1;
      for (auto [source_bin, emitted] : source_bins_of(*model_, source_term, group, on, off)) {
        if (emitted == 0) continue;
        source_bin.device_source = number;
        source_bin.group = group;
        source_bin.expected *= inverse_speed;
        source_bins.push_back(source_bin);
        cdf.push_back(total);
        total += emitted * inverse_speed;
      }
    }
    most_emitted_[number] = std::max(most_emitted_[number], total - before);
  }
  for (double& share : cdf) share /= total;
  // The old arrays are released before the new ones are allocated.
  kernel_.source_bins = {};
  kernel_.cdf = {};
  kernel_.source_bins = temporary_copy("mc::source_bins", source_bins);
  kernel_.cdf = temporary_copy("mc::source_cdf", cdf);
  return total;
}

WeightWindowOptions SourceSampler::bias_by_importance(const ImportanceMap& map, double exponent,
                                                      const WeightWindowOptions& plain) {
  assert(kernel_.source_bins.size() > 0);
  // Differences of the CDF give each bin's unbiased probability.
  std::vector<double> shares = to_host(kernel_.cdf);
  for (std::size_t i = 0; i < shares.size(); ++i)
    shares[i] = (i + 1 < shares.size() ? shares[i + 1] : 1) - shares[i];
  BiasedSource biased =
      apply_cadis(to_host(kernel_.source_bins), shares, source_terms_, map, exponent, plain);
  std::exclusive_scan(biased.probabilities.begin(), biased.probabilities.end(),
                      biased.probabilities.begin(), 0.0);
  kernel_.source_bins = to_device("mc::source_bins", biased.source_bins);
  kernel_.cdf = to_device("mc::source_cdf", biased.probabilities);
  kernel_.clear_bits = WeightWindows::relaxation_bits;
  if (!map.ducts.ducts.empty()) {
    kernel_.clear_bits |= StreamingGuide::key_bits;
    kernel_.birth_unit = StreamingGuide::birth_unit;
  }
  return std::move(biased.windows);
}

double SourceSampler::emit(std::uint64_t seed, std::uint64_t batch, std::int64_t first,
                           std::int64_t count, double weight, ParticleBank& bank) {
  assert(count >= 0);
  assert(count == 0 || kernel_.source_bins.size() > 0);
  const std::int64_t before = bank.size();
  bank.resize(before + count);
  kernel_.seed = seed;
  kernel_.batch = batch;
  kernel_.first = first;
  kernel_.weight = weight;
  kernel_.particles = bank.particles().data + before;
  Kokkos::parallel_for("mc::sample_source_particles", Range(0, count), kernel_);
  return total_weight(bank.particles().slice(before, count));
}

std::vector<IdleInput> SourceSampler::zero_sources() const {
  std::vector<IdleInput> found;
  for (std::size_t i = 0; i < source_terms_.size(); ++i) {
    const Source& source = source_terms_[i].source;
    if (most_emitted_[i] != 0 || std::ranges::all_of(source.strength, &Expression::is_constant))
      continue;
    found.push_back(
        {source_key(*model_, source),
         fmt::format(
             "{}: the source '{}' was zero wherever it was sampled, and emitted nothing; if it "
             "is brief or small, give it a `time` or a shape that fits it",
             source.where.text(), source.name)});
  }
  return found;
}

void SourceSampler::warn_of_zero_sources(Log& log) const {
  if (!knows_whole_past_) return;
  for (const IdleInput& source : zero_sources()) log.warn(source.warning);
}

void SourceSampler::save(CheckpointWriter& checkpoint) const {
  if (source_terms_.empty()) return;
  // A source whose past is not known counts as having emitted.
  checkpoint.write_list(
      "mc.most_emitted",
      knows_whole_past_ ? most_emitted_ : std::vector<double>(most_emitted_.size(), unbounded));
}

void SourceSampler::restore(const CheckpointReader& checkpoint, bool have_changed) {
  knows_whole_past_ = !have_changed;
  if (have_changed) {
    std::ranges::fill(most_emitted_, -1);
  } else if (!source_terms_.empty()) {
    most_emitted_ = checkpoint.read_list("mc.most_emitted");
  }
}

bool SourceSampler::has_failed() const {
  return to_host(fault_)[0].count > 0;
}

void SourceSampler::check(const Communicator& ranks) const {
  const SourceFault fault = to_host(fault_)[0];
  std::string complaint;
  if (fault.count > 0) {
    const SourceTerm& source_term = source_terms_[fault.device_source];
    complaint = source_term.source.where.text() + ": ";
    if (fault.kind == SourceFault::Kind::bad_strength) {
      complaint += fmt::format(
          "the source '{}' is negative or not finite at ({:g}) at t = {:g}; check its expression "
          "there, or cut it off with max(0, ...)",
          source_term.source.name, fmt::join(fault.position, ", "), fault.time);
    } else if (source_term.is_guess) {
      complaint +=
          "no fissile material was found to start from; check that later regions do not "
          "cover it, or give a first guess as `sources`";
    } else {
      complaint += fmt::format(
          "the source '{}' is too thin to be found; give it a shape that fits "
          "it more closely",
          source_term.source.name);
    }
  }
  fail_on_all_ranks(ranks, {}, complaint);
}

}  // namespace quintet::mc
