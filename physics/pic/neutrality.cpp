#include "physics/pic/neutrality.hpp"

#include <algorithm>
#include <cmath>

#include "core/evaluator.hpp"
#include "mesh/blocks/block_reduction.hpp"

namespace quintet::pic {
namespace {

/// Charges cancel if their sum is below this share of their magnitudes, which allows for rounding.
constexpr double neutral_share = 1e-12;

/// The frames in which profiles are sampled: the first, and up to 16 along a moving window's path.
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

/// Reduces `visit(point, sums)` over the centres of the domain's cells, along the window's path.
template <int count, class Visit>
SumsAndMax<double, count> reduce_profiles(const Plasma& plasma, const Visit& visit) {
  const BlockMesh& mesh = plasma.mesh();
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  BlockReduction<count> reduction;
  for (const SolverFrame& frame : frames_along_path(plasma.options())) {
    reduction.template add<double>(
        "pic::sample_profiles", mesh.cells(), all_blocks(mesh),
        KOKKOS_LAMBDA(int block, const Index3& cell, SumsAndMax<double, count>& sums) {
          const Index3 at = blocks(block).first + cell;
          if (frame.domain.contains(at)) visit(frame.point(at, {0.5, 0.5, 0.5}, /*time=*/0), sums);
        });
  }
  return reduction.total(mesh.ranks());
}

/// Finds the largest net charge density, as a share of the sum of the magnitudes.
struct SampleNetCharge {
  DeviceExpressions densities;
  Array1<double> charges;
  Array1<double> is_found;  ///< by species, set to 1 if a point has any of it
  double background;        ///< a uniform charge density that is subtracted

  KOKKOS_FUNCTION void operator()(const FieldPoint& point, SumsAndMax<double, 0>& found) const {
    double net = -background;
    double gross = math::abs(background);
    for (int i = 0; i < charges.extent_int(0); ++i) {
      const double own = charges(i) * densities[i](point);
      net += own;
      gross += math::abs(own);
      if (own != 0 && is_found(i) == 0) Kokkos::atomic_exchange(&is_found(i), 1.0);
    }
    if (gross > 0) found.largest = math::max(found.largest, math::abs(net) / gross);
  }
};

/// Sums the density n, n v and n v^2 of a profile's drift.
struct SampleDrift {
  DeviceExpressions profile;

  KOKKOS_FUNCTION void operator()(const FieldPoint& point, SumsAndMax<double, 5>& found) const {
    // With this floor, a species that misses every sample gets the plain mean of its drift.
    const double density = math::max(profile[Profile::density](point), 1e-200);
    const Vector3 u{profile[Profile::momentum](point), profile[Profile::momentum + 1](point),
                    profile[Profile::momentum + 2](point)};
    if (math::isfinite(density * dot(u, u))) add(density, u, found.sums);
  }
  KOKKOS_FUNCTION static void add(double density, const Vector3& u, std::array<double, 5>& sums) {
    const Vector3 velocity = (1 / lorentz_factor(u)) * u;
    for (int axis = 0; axis < 3; ++axis) sums[axis] += density * velocity[axis];
    sums[3] += density * dot(velocity, velocity);
    sums[4] += density;
  }
};

/// The mean velocity of a species over c. It is zero if it is less than the rms spread of the drift
/// about it, as in a wave or a shear flow.
Vector3 mean_drift(const Plasma& plasma, const Species& species) {
  if (!species.is_mobile) return {};
  const SolverFrame& frame = plasma.frame;
  const std::vector<Expression>& profile = species.profile.expressions.values;
  std::array<double, 5> sums{};
  if (!profile.empty()) {
    const Expression* u = &profile[Profile::momentum];
    if (species.listed.empty() && u[0].is_constant() && u[1].is_constant() && u[2].is_constant()) {
      SampleDrift::add(1, {u[0](), u[1](), u[2]()}, sums);
    } else {
      sums = reduce_profiles<5>(plasma, SampleDrift{{"pic::profile", profile}}).sums;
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

/// If the profiles of these species, which nothing neutralises yet, cancel each other in every cell
/// or sum to a constant in a periodic box, records that in `found`.
void try_to_cancel(const Plasma& plasma, const std::vector<int>& members,
                   std::vector<Neutraliser>& found) {
  const Options& options = plasma.options();
  const bool is_periodic = is_periodic_box(options);
  if (members.size() < (is_periodic ? 1U : 2U)) return;
  std::vector<Expression> densities;
  std::vector<double> charges;
  double net = 0;
  double gross = 0;
  for (const int i : members) {
    const Species& species = options.species[i];
    if (found[i] != Neutraliser::nothing || !species.listed.empty()) return;
    densities.push_back(species.profile.expressions.values[Profile::density]);
    charges.push_back(species.charge);
    const double own =
        species.charge * densities.back()(plasma.frame.point({}, {0.5, 0.5, 0.5}, /*time=*/0));
    net += own;
    gross += std::abs(own);
  }
  const double background = is_periodic && std::abs(net) > neutral_share * gross ? net : 0;
  const SampleNetCharge sample{{"pic::densities", densities},
                               to_device("pic::charges", charges),
                               Array1<double>("pic::is_found", members.size()),
                               background};
  if (reduce_profiles<0>(plasma, sample).largest > neutral_share) return;
  // Of a species that lies between the samples, only its particles can tell.
  std::vector<double> is_found = to_host(sample.is_found);
  plasma.ranks().sum(is_found);
  if (std::ranges::count(is_found, 0.0) > 0) return;
  for (const int i : members)
    found[i] = background != 0 ? Neutraliser::uniform_background : Neutraliser::other_species;
}

std::vector<int> not_neutralised(const std::vector<Neutraliser>& found) {
  std::vector<int> members;
  for (int i = 0; i < std::ssize(found); ++i) {
    if (found[i] == Neutraliser::nothing) members.push_back(i);
  }
  return members;
}

/// Whether a species stands in place of the fixed ions. Positrons do unless they are a beam.
bool counts_as_ions(const Plasma& plasma, const Species& species) {
  if (!starts_charged(plasma.options(), species) || species.charge < 0) return false;
  return std::abs(species.mass - 1) > 1e-9 || mean_drift(plasma, species) == Vector3{};
}

/// Applies the key `neutralised`, and the rule for electrons at rest in a deck with no ions.
std::vector<Neutraliser> fixed_backgrounds(const Plasma& plasma) {
  const Options& options = plasma.options();
  const bool has_ions = std::ranges::any_of(
      options.species, [&](const Species& species) { return counts_as_ions(plasma, species); });
  std::vector<Neutraliser> found;
  for (const Species& species : options.species) {
    if (!starts_charged(options, species)) {
      found.push_back(Neutraliser::not_needed);
      continue;
    }
    const bool is_fixed = species.is_neutralised ? *species.is_neutralised
                                                 : species.is_electron() && !has_ions &&
                                                       mean_drift(plasma, species) == Vector3{};
    found.push_back(is_fixed ? Neutraliser::fixed_background : Neutraliser::nothing);
  }
  return found;
}

std::vector<ChargeGroup> group_by_drift(const Plasma& plasma, const std::vector<int>& members) {
  std::vector<ChargeGroup> groups;
  for (const int i : members) {
    const Vector3 velocity = mean_drift(plasma, plasma.options().species[i]);
    const auto group = std::ranges::find(groups, velocity, &ChargeGroup::velocity);
    (group != groups.end() ? *group : groups.emplace_back(ChargeGroup{velocity, {}}))
        .species.push_back(i);
  }
  return groups;
}

}  // namespace

std::string_view name_of(Neutraliser neutraliser) {
  constexpr std::array names{"nothing", "fixed_background", "uniform_background", "other_species",
                             "not_needed"};
  return names.at(static_cast<std::size_t>(neutraliser));
}

bool starts_charged(const Options& options, const Species& species) {
  const std::vector<Expression>& profile = species.profile.expressions.values;
  const bool has_density = !profile.empty() && profile[Profile::density] != Expression();
  return options.is_source(species) && species.charge != 0 &&
         (has_density || !species.listed.empty());
}

bool is_periodic_box(const Options& options) {
  return std::all_of(options.faces.begin(), options.faces.begin() + options.frame.dimensions,
                     [](const std::array<FaceBoundary, 2>& pair) {
                       return pair[0].fields == FaceBoundary::Fields::periodic;
                     });
}

std::vector<Neutraliser> find_neutralisers(const Plasma& plasma) {
  std::vector<Neutraliser> found = fixed_backgrounds(plasma);
  // A neutral plasma may be all of the species, those of one drift, or a pair beside a beam.
  try_to_cancel(plasma, not_neutralised(found), found);
  const std::vector<int> rest = not_neutralised(found);
  for (const ChargeGroup& group : group_by_drift(plasma, rest)) {
    if (group.species != rest) try_to_cancel(plasma, group.species, found);
  }
  const std::vector<Species>& all = plasma.options().species;
  for (const int i : rest) {
    for (const int j : rest) {
      if (all[i].charge < 0 && all[j].charge > 0) try_to_cancel(plasma, {i, j}, found);
    }
  }
  return found;
}

std::vector<ChargeGroup> charged_groups(const Plasma& plasma) {
  return group_by_drift(plasma, not_neutralised(plasma.neutralisers));
}

}  // namespace quintet::pic
