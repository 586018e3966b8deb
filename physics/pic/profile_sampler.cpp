#include "physics/pic/profile_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "core/evaluator.hpp"
#include "mesh/blocks/block_reduction.hpp"
#include "physics/pic/pointwise/gather_deposit.hpp"

namespace quintet::pic {
namespace {

/// The values of some expressions at a point, each times its factor.
template <class Evaluators>
struct ScaledValues {
  const Evaluators& evaluators;
  const double* factors;
  int count;
  FieldPoint point;

  KOKKOS_FUNCTION double operator[](int i) const { return factors[i] * evaluators[i](point); }
};

template <int count, class Visit>
SumsAndMax<double, count> reduce_on_mesh(const Options& options, const BlockMesh& mesh,
                                         const DeviceExpressions& expressions,
                                         const Array1<double>& factors, const Visit& visit) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  BlockReduction<count> reduction;
  for (const SolverFrame& frame : frames_along_path(options)) {
    reduction.template add<double>(
        "pic::sample_profiles", mesh.cells(), all_blocks(mesh),
        KOKKOS_LAMBDA(int block, const Index3& cell, SumsAndMax<double, count>& sums) {
          const Index3 at = blocks(block).first + cell;
          if (!frame.domain.contains(at)) return;
          visit(ScaledValues<DeviceExpressions>{expressions, factors.data(), factors.extent_int(0),
                                                frame.point(at, {0.5, 0.5, 0.5}, /*time=*/0)},
                sums);
        });
  }
  return reduction.total(mesh.ranks());
}

/// Reduces `visit(values, sums)` over the cells of the mesh, or over a few if `mesh` is null.
template <int count, class Visit>
SumsAndMax<double, count> reduce_profiles(const Options& options, const BlockMesh* mesh,
                                          const std::vector<Expression>& expressions,
                                          const std::vector<double>& factors, const Visit& visit) {
  if (mesh != nullptr) {
    return reduce_on_mesh<count>(options, *mesh, {"pic::profiles", expressions},
                                 to_device("pic::factors", factors), visit);
  }
  std::vector<Evaluator> owned;
  owned.reserve(expressions.size());
  for (const Expression& one : expressions)
    owned.push_back({one.code().data(), static_cast<int>(one.code().size())});
  const Evaluator* evaluators = owned.data();
  SumsAndMax<double, count> sums;
  for (const SolverFrame& frame : frames_along_path(options)) {
    for (int n = 0; n < scan_points; ++n) {
      visit(ScaledValues<const Evaluator*>{evaluators, factors.data(),
                                           static_cast<int>(factors.size()),
                                           scan_point(frame, n, /*at_cell_centre=*/true)},
            sums);
    }
  }
  return sums;
}

struct SampleNetShare {
  double background = 0;
  double allowed = 0;

  template <class Values>
  KOKKOS_FUNCTION void operator()(const Values& terms, SumsAndMax<double, 0>& found) const {
    double net = -background;
    double gross = math::abs(background);
    for (int i = 0; i < terms.count; ++i) {
      const double term = terms[i];
      net += term;
      gross += math::abs(term);
    }
    if (gross == 0) return;
    const double share = math::abs(net) / gross;
    found.largest = math::max(found.largest, math::min(share, math::abs(share - allowed)));
  }
};

/// Sums the magnitude of the first term, and how much of it the others cancel.
struct SampleOverlap {
  template <class Values>
  KOKKOS_FUNCTION void operator()(const Values& terms, SumsAndMax<double, 2>& found) const {
    const double first = -terms[0];
    double others = 0;
    for (int i = 1; i < terms.count; ++i) others += terms[i];
    if (!math::isfinite(first + others)) return;
    found.sums[0] += first;
    found.sums[1] += math::min(first, others);
  }
};

/// Sums n v, n v^2 and the density n of a profile's drift.
struct SampleDrift {
  template <class Values>
  KOKKOS_FUNCTION void operator()(const Values& profile, SumsAndMax<double, 5>& found) const {
    const double density = math::max(profile[Profile::density], +least_density);
    const Vector3 u{profile[Profile::momentum], profile[Profile::momentum + 1],
                    profile[Profile::momentum + 2]};
    if (math::isfinite(density * dot(u, u))) add(density, u, found.sums);
  }
  KOKKOS_FUNCTION static void add(double density, const Vector3& u, std::array<double, 5>& sums) {
    const Vector3 velocity = (1 / lorentz_factor(u)) * u;
    for (int axis = 0; axis < 3; ++axis) sums[axis] += density * velocity[axis];
    sums[3] += density * dot(velocity, velocity);
    sums[4] += density;
  }
};

}  // namespace

FieldPoint scan_point(const SolverFrame& frame, int n, bool at_cell_centre) {
  constexpr Vector3 steps{0.8191725133961644, 0.6710436067037892, 0.5497004779019703};
  Index3 cell{};
  Vector3 offset{};
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    const double place = std::fmod(0.5 + n * steps[axis], 1) * frame.domain.extent(axis);
    cell[axis] = frame.domain.begin[axis] + static_cast<int>(place);
    offset[axis] = at_cell_centre ? 0.5 : place - std::floor(place);
  }
  return frame.point(cell, offset, /*time=*/0);
}

std::vector<SolverFrame> frames_along_path(const Options& options) {
  constexpr double most_frames = 16;
  std::vector frames{options.frame};
  frames.front().window_shift = 0;
  const double travel = options.window_travel();
  const auto count = static_cast<int>(std::min(
      most_frames, std::ceil(travel / options.frame.domain.extent(options.frame.window_axis))));
  for (int i = 1; i <= count; ++i)
    frames.emplace_back(options.frame).window_shift = static_cast<int>(travel * i / count);
  return frames;
}

Vector3 ProfileSampler::mean_drift(const Species& species) const {
  if (!species.is_mobile) return {};
  const SolverFrame& frame = options_.frame;
  const std::vector<Expression>& profile = species.profile.expressions.values;
  std::array<double, 5> sums{};
  if (!profile.empty()) {
    const Expression* u = &profile[Profile::momentum];
    if (species.listed.empty() && u[0].is_constant() && u[1].is_constant() && u[2].is_constant()) {
      SampleDrift::add(1, {u[0](), u[1](), u[2]()}, sums);
    } else {
      const std::vector<double> ones(profile.size(), 1);
      sums = reduce_profiles<5>(options_, mesh_, profile, ones, SampleDrift{}).sums;
    }
  }
  for (const particles::Particle& particle : species.listed)
    SampleDrift::add(particle.weight * frame.density_unit(), frame.to_deck(particle.momentum),
                     sums);
  if (sums[4] == 0) return {};
  Vector3 mean = frame.from_deck(Vector3{sums[0] / sums[4], sums[1] / sums[4], sums[2] / sums[4]});
  const double squared = dot(mean, mean);
  if (2 * squared <= sums[3] / sums[4]) return {};
  // What rounding leaves of a symmetric divergence would make the solve an oblique one.
  for (double& component : mean) {
    if (std::abs(component) < neutral_share * std::sqrt(squared)) component = 0;
  }
  return mean;
}

bool ProfileSampler::finds(const Species& species) const {
  ScaledDensities alone;
  alone.add(species, 1);
  return largest_net_share(alone, /*background=*/0) > 0;
}

double ProfileSampler::largest_net_share(const ScaledDensities& terms, double background,
                                         double allowed) const {
  return reduce_profiles<0>(options_, mesh_, terms.densities, terms.factors,
                            SampleNetShare{background, allowed})
      .largest;
}

double ProfileSampler::cancelled_share(const ScaledDensities& terms) const {
  const auto [all, cancelled] =
      reduce_profiles<2>(options_, mesh_, terms.densities, terms.factors, SampleOverlap{}).sums;
  return all > 0 ? cancelled / all : 1;
}

}  // namespace quintet::pic
