#include "physics/pic/neutrality.hpp"

#include <algorithm>
#include <cmath>

#include "core/evaluator.hpp"
#include "mesh/blocks/block_reduction.hpp"

namespace quintet::pic {
namespace {

/// Charges cancel if their sum is below this share of their magnitudes, which allows for rounding.
constexpr double neutral_share = 1e-12;
/// Two densities that are typed to three digits may miss each other by this share of their sum.
constexpr double typed_share = 4.9e-3;
/// A beam, a dopant or single particles are the ions of electrons if they cancel this share of
/// them.
constexpr double least_ion_share = 0.5;
/// With this least density, a species that misses every sample gets the plain mean of its drift.
constexpr double least_density = 1e-200;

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
  double allowed = 0;       ///< a share that counts as zero

  KOKKOS_FUNCTION void operator()(const FieldPoint& point, SumsAndMax<double, 0>& found) const {
    double net = -background;
    double gross = math::abs(background);
    for (int i = 0; i < charges.extent_int(0); ++i) {
      const double own = charges(i) * densities[i](point);
      net += own;
      gross += math::abs(own);
      if (own != 0 && is_found(i) == 0) Kokkos::atomic_exchange(&is_found(i), 1.0);
    }
    if (gross == 0) return;
    const double share = math::abs(net) / gross;
    found.largest = math::max(found.largest, math::min(share, math::abs(share - allowed)));
  }
};

/// Sums the density of electrons, which is the first expression, and how much of it the others
/// cancel.
struct SampleOverlap {
  DeviceExpressions densities;
  Array1<double> charges;

  KOKKOS_FUNCTION void operator()(const FieldPoint& point, SumsAndMax<double, 2>& found) const {
    const double electrons = densities[0](point);
    double ions = 0;
    for (int i = 1; i < charges.extent_int(0); ++i) ions += charges(i) * densities[i](point);
    if (!math::isfinite(electrons + ions)) return;
    found.sums[0] += electrons;
    found.sums[1] += math::min(electrons, ions);
  }
};

/// Sums the density n, n v and n v^2 of a profile's drift.
struct SampleDrift {
  DeviceExpressions profile;

  KOKKOS_FUNCTION void operator()(const FieldPoint& point, SumsAndMax<double, 5>& found) const {
    const double density = math::max(profile[Profile::density](point), least_density);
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

const Expression& density_of(const Species& species) {
  return species.profile.expressions.values[Profile::density];
}

/// Samples the sum of the profiles of these species, each times its entry of `charges`. In a
/// periodic box, the sum in the first cell is taken as a uniform background.
SampleNetCharge net_charge_sampler(const Plasma& plasma, const std::vector<int>& members,
                                   const std::vector<double>& charges) {
  std::vector<Expression> densities;
  double net = 0;
  double gross = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    densities.push_back(density_of(plasma.options().species[members[i]]));
    const double own =
        charges[i] * densities.back()(plasma.frame.point({}, {0.5, 0.5, 0.5}, /*time=*/0));
    net += own;
    gross += std::abs(own);
  }
  const bool has_background =
      is_periodic_box(plasma.options()) && std::abs(net) > neutral_share * gross;
  return {{"pic::densities", densities},
          to_device("pic::charges", charges),
          Array1<double>("pic::is_found", members.size()),
          has_background ? net : 0};
}

/// Whether the user had to work out the densities that make these species neutral, and so may have
/// rounded them. Those of a pair with opposite charges would simply be equal.
bool may_be_rounded(const Options& options, const std::vector<int>& members) {
  const std::vector<Species>& all = options.species;
  if (std::ranges::any_of(members, [&](int i) { return all[i].is_neutralised.has_value(); }))
    return false;
  return members.size() > 2 || all[members.front()].charge != -all[members.back()].charge;
}

/// If the profiles of these species, which nothing neutralises yet, cancel each other in every cell
/// or sum to a constant in a periodic box, records that in `found`.
void try_to_cancel(const Plasma& plasma, const std::vector<int>& members,
                   std::vector<Neutraliser>& found) {
  const Options& options = plasma.options();
  if (members.size() < (is_periodic_box(options) ? 1U : 2U)) return;
  std::vector<double> charges;
  for (const int i : members) {
    if (found[i] != Neutraliser::nothing || !options.species[i].listed.empty()) return;
    charges.push_back(options.species[i].charge);
  }
  SampleNetCharge sample = net_charge_sampler(plasma, members, charges);
  double share = reduce_profiles<0>(plasma, sample).largest;
  // Rounded densities miss by the same share everywhere, which a perturbation does not.
  if (share > neutral_share && share < typed_share && sample.background == 0 &&
      may_be_rounded(options, members)) {
    sample.allowed = share;
    share = reduce_profiles<0>(plasma, sample).largest;
  }
  if (share > neutral_share) return;
  // Of a species that lies between the samples, only its particles can tell.
  std::vector<double> is_found = to_host(sample.is_found);
  plasma.ranks().sum(is_found);
  if (std::ranges::count(is_found, 0.0) > 0) return;
  for (const int i : members) {
    found[i] =
        sample.background != 0 ? Neutraliser::uniform_background : Neutraliser::other_species;
  }
}

std::vector<int> species_with(Neutraliser kind, const std::vector<Neutraliser>& found) {
  std::vector<int> members;
  for (int i = 0; i < std::ssize(found); ++i) {
    if (found[i] == kind) members.push_back(i);
  }
  return members;
}

/// Whether the deck holds the ions of these electrons. A profile of positive charges at rest always
/// counts as that, and drifting positrons never. A beam of ions or a dopant must cancel most of the
/// electrons, and single particles count only beside single electrons.
bool has_ions(const Plasma& plasma, const Species& electrons) {
  const bool is_plasma = electrons.profile.per_cell > 0;
  std::vector<Expression> densities{is_plasma ? density_of(electrons) : Expression()};
  std::vector<double> charges{electrons.charge};
  for (const Species& species : plasma.options().species) {
    if (!starts_charged(plasma.options(), species) || species.charge < 0) continue;
    const bool is_beam = mean_drift(plasma, species) != Vector3{};
    if (is_beam && species.has_electron_mass()) continue;
    if (!is_plasma) return true;
    if (species.profile.per_cell == 0) continue;
    if (!is_beam && !species.atom) return true;
    densities.push_back(density_of(species));
    charges.push_back(species.charge);
  }
  if (charges.size() == 1) return false;
  const SampleOverlap sample{{"pic::densities", densities}, to_device("pic::charges", charges)};
  const auto [all, cancelled] = reduce_profiles<2>(plasma, sample).sums;
  return cancelled >= least_ion_share * all;
}

/// Applies the key `neutralised`, and the rule for electrons at rest in a deck with no ions. Their
/// fixed ions make room for a dopant, which therefore starts with no fields either.
std::vector<Neutraliser> fixed_backgrounds(const Plasma& plasma) {
  const Options& options = plasma.options();
  const auto follows_rules = [&](const Species& species) {
    return starts_charged(options, species) && !species.is_neutralised &&
           mean_drift(plasma, species) == Vector3{};
  };
  bool has_fixed_ions = true;
  bool has_electrons = false;
  for (const Species& species : options.species) {
    if (!species.is_electron() || !follows_rules(species)) continue;
    has_electrons = true;
    has_fixed_ions = has_fixed_ions && !has_ions(plasma, species);
  }
  std::vector<Neutraliser> found;
  for (const Species& species : options.species) {
    const bool is_fixed = species.is_neutralised.value_or(has_electrons && has_fixed_ions &&
                                                          (species.is_electron() || species.atom) &&
                                                          follows_rules(species));
    found.push_back(is_fixed ? Neutraliser::fixed_background : Neutraliser::nothing);
    if (!starts_charged(options, species)) found.back() = Neutraliser::not_needed;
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
  try_to_cancel(plasma, species_with(Neutraliser::nothing, found), found);
  const std::vector<int> rest = species_with(Neutraliser::nothing, found);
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
  return group_by_drift(plasma, species_with(Neutraliser::nothing, plasma.neutralisers));
}

std::vector<ChargeGroup> neutral_currents(const Plasma& plasma) {
  std::vector<ChargeGroup> groups =
      group_by_drift(plasma, species_with(Neutraliser::other_species, plasma.neutralisers));
  if (groups.size() < 2) return {};
  std::erase_if(groups, [](const ChargeGroup& group) { return group.velocity == Vector3{}; });
  // A current along the only axis has no magnetic field.
  for (int axis = plasma.frame.dimensions == 1 ? 1 : 0; axis < 3; ++axis) {
    std::vector<int> members;
    std::vector<double> currents;
    for (const ChargeGroup& group : groups) {
      for (const int i : group.species) {
        members.push_back(i);
        currents.push_back(plasma.options().species[i].charge * group.velocity[axis]);
      }
    }
    if (reduce_profiles<0>(plasma, net_charge_sampler(plasma, members, currents)).largest >
        typed_share)
      return groups;
  }
  return {};
}

}  // namespace quintet::pic
