#include "physics/transport/estimate/ray_errors.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::transport {
namespace {

Array3<double> carried_over(const Array3<double>& moments, const Discretisation& from,
                            const Discretisation& to) {
  const Array3<double> result =
      to.layout.make_moments("transport::borrowed", moments.extent_int(0));
  copy_to_device(result, FluxSnapshot(from, to_host(moments)).on(to));
  return result;
}

/// The error of a first-collision source, by (group, cell), with a random sign. A sixteenth of the
/// rays leave between four and eight times the error.
Array2<double> uncollided_noise(SteadyRun& run) {
  constexpr double share = 1.0 / 16;
  constexpr double factor = 0.3;
  const Solver& solver = run.solver();
  const StateLayout& layout = solver.space.layout;
  const Array2<double> noise("transport::ray_noise", layout.groups(), layout.stride());
  const auto is_in_cells = [](const Tally& tally) { return tally.place != TallyPlace::points; };
  if (!run.uncollided() || std::ranges::none_of(solver.model.tallies, is_in_cells)) return noise;
  const UncollidedFlux sparse = run.trace_uncollided(share);
  combine(as_vector(noise), factor, Vector(sparse.moments.data(), noise.size()), -factor,
          Vector(run.uncollided()->moments.data(), noise.size()));
  return noise;
}

/// One sample of a noise may by chance be small, so each bin of a mesh tally takes the root mean
/// square of the relative noise in the bins around it.
void spread_over_neighbours(std::span<const double> means, std::int64_t stride,
                            std::span<double> errors) {
  constexpr int reach = 3;
  const std::vector<double> noise(errors.begin(), errors.end());
  for (std::int64_t i = 0; i < std::ssize(errors); ++i) {
    double sum = 0;
    int count = 0;
    for (std::int64_t j = i - reach * stride; j <= i + reach * stride; j += stride) {
      if (j < 0 || j >= std::ssize(errors) || means[j] == 0) continue;
      sum += std::pow(noise[j] / means[j], 2);
      ++count;
    }
    if (means[i] != 0) errors[i] = std::abs(means[i]) * std::sqrt(sum / count);
  }
}

}  // namespace

void lend_rays(SteadyRun& run, SteadyRun& companion, Rays rays) {
  const TracedPoints& points = run.traced_points();
  std::vector<double> offsets(points.flux.size());
  std::ranges::transform(points.flux, points.rough, offsets.begin(), std::minus{});
  companion.trace_points_roughly(std::move(offsets));

  const Solver& solver = run.solver();
  // The response to an incoming flux needs the uncollided leakage through each face.
  const bool needs_leakage =
      solver.options.response && solver.space.inflow(solver.sources.incoming(0)) > 0;
  if (!run.uncollided()) return;
  const Discretisation& space = companion.solver().space;
  if (rays == Rays::fewer) {
    const double cells =
        static_cast<double>(space.global_cells) / static_cast<double>(solver.space.global_cells);
    companion.set_rays(run, std::pow(cells, 1 - 1.0 / space.dimensions));
  }
  if (rays != Rays::borrowed || needs_leakage) return;
  const UncollidedFlux& own = *run.uncollided();
  companion.set_uncollided({.moments = carried_over(own.moments, solver.space, space),
                            .balance = own.balance,
                            .swept_source = carried_over(own.swept_source, solver.space, space)});
}

Values ray_errors(SteadyRun& run, const Values& own) {
  Solver& solver = run.solver();
  Values errors(own.size());
  std::vector<double> at_points = run.traced_points().change;
  if (!run.uncollided() && at_points.empty()) return errors;
  // Four times the rays leave at most half of the error.
  for (double& change : at_points) change /= 2;
  at_points.resize(solver.scorer.points().size() * solver.model.groups);
  solver.scorer.score(uncollided_noise(run), at_points);
  std::size_t at = 1;
  for (const TallyResult& result : solver.scorer.results()) {
    const auto part = std::span(errors).subspan(at, result.mean.size());
    std::ranges::transform(result.mean, part.begin(), [](double e) { return std::abs(e); });
    const Tally& tally = *std::ranges::find(solver.model.tallies, result.tally, &Tally::name);
    if (tally.place == TallyPlace::mesh)
      spread_over_neighbours(std::span(own).subspan(at), tally.energy_bins, part);
    at += part.size();
  }
  return errors;
}

}  // namespace quintet::transport
