#include "physics/pic/neutrality.hpp"

#include <algorithm>
#include <cmath>

namespace quintet::pic {
namespace {

/// Two densities that are typed to three digits may miss each other by this share of their sum.
constexpr double typed_share = 4.9e-3;
/// Beams and dopants are the ions of electrons if they cancel this share of them.
constexpr double least_ion_share = 0.5;

/// In a periodic box, the sum of the terms in the first cell is taken as a uniform background.
double uniform_background(const Options& options, const ScaledDensities& terms) {
  if (!is_periodic_box(options)) return 0;
  const FieldPoint point = options.frame.point({}, {0.5, 0.5, 0.5}, /*time=*/0);
  double net = 0;
  double gross = 0;
  for (std::size_t i = 0; i < terms.factors.size(); ++i) {
    const double term = terms.factors[i] * terms.densities[i](point);
    net += term;
    gross += std::abs(term);
  }
  return std::abs(net) > neutral_share * gross ? net : 0;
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
void try_to_cancel(const ProfileSampler& sampler, const std::vector<int>& members,
                   std::vector<Neutraliser>& found) {
  const Options& options = sampler.options();
  if (members.size() < (is_periodic_box(options) ? 1U : 2U)) return;
  ScaledDensities charges;
  for (const int i : members) {
    if (found[i] != Neutraliser::nothing || !options.species[i].listed.empty()) return;
    charges.add(options.species[i], options.species[i].charge);
  }
  const double background = uniform_background(options, charges);
  double share = sampler.largest_net_share(charges, background);
  // Rounded densities miss by the same share everywhere, which a perturbation does not.
  if (share > neutral_share && share < typed_share && background == 0 &&
      may_be_rounded(options, members))
    share = sampler.largest_net_share(charges, background, /*allowed=*/share);
  if (share > neutral_share) return;
  // Of a species that lies between the samples, only its particles can tell.
  if (!std::ranges::all_of(members, [&](int i) { return sampler.finds(options.species[i]); }))
    return;
  for (const int i : members)
    found[i] = background != 0 ? Neutraliser::uniform_background : Neutraliser::other_species;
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
bool has_ions(const ProfileSampler& sampler, const Species& electrons) {
  const bool is_plasma = electrons.profile.per_cell > 0;
  ScaledDensities charges;
  if (is_plasma) charges.add(electrons, electrons.charge);
  for (const Species& species : sampler.options().species) {
    if (!starts_charged(sampler.options(), species) || species.charge < 0) continue;
    const bool is_beam = sampler.mean_drift(species) != Vector3{};
    if (is_beam && species.has_electron_mass()) continue;
    if (!is_plasma) return true;
    if (species.profile.per_cell == 0) continue;
    if (!is_beam && !species.atom) return true;
    charges.add(species, species.charge);
  }
  return charges.factors.size() > 1 && sampler.cancelled_share(charges) >= least_ion_share;
}

/// Applies the key `neutralised`, and the rule for electrons at rest in a deck with no ions. Their
/// fixed ions make room for a dopant, which therefore starts with no fields either.
std::vector<Neutraliser> fixed_backgrounds(const ProfileSampler& sampler) {
  const Options& options = sampler.options();
  const auto follows_rules = [&](const Species& species) {
    return starts_charged(options, species) && !species.is_neutralised &&
           sampler.mean_drift(species) == Vector3{};
  };
  bool has_fixed_ions = true;
  bool has_electrons = false;
  for (const Species& species : options.species) {
    if (!species.is_electron() || !follows_rules(species)) continue;
    has_electrons = true;
    has_fixed_ions = has_fixed_ions && !has_ions(sampler, species);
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

std::vector<ChargeGroup> group_by_drift(const ProfileSampler& sampler,
                                        const std::vector<int>& members) {
  std::vector<ChargeGroup> groups;
  for (const int i : members) {
    const Vector3 velocity = sampler.mean_drift(sampler.options().species[i]);
    const auto group = std::ranges::find(groups, velocity, &ChargeGroup::velocity);
    (group != groups.end() ? *group : groups.emplace_back(ChargeGroup{velocity, {}}))
        .species.push_back(i);
  }
  return groups;
}

bool has_varying_magnetic_field(const Options& options) {
  const std::vector<Expression>& initial = options.initial.values;
  return !initial.empty() &&
         !std::all_of(initial.begin() + variable::magnetic, initial.end(),
                      [](const Expression& part) { return part.is_constant(); });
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

std::vector<Neutraliser> find_neutralisers(const ProfileSampler& sampler) {
  std::vector<Neutraliser> found = fixed_backgrounds(sampler);
  // A neutral plasma may be all of the species, those of one drift, or a pair beside a beam.
  try_to_cancel(sampler, species_with(Neutraliser::nothing, found), found);
  const std::vector<int> rest = species_with(Neutraliser::nothing, found);
  for (const ChargeGroup& group : group_by_drift(sampler, rest)) {
    if (group.species != rest) try_to_cancel(sampler, group.species, found);
  }
  const std::vector<Species>& all = sampler.options().species;
  for (const int i : rest) {
    for (const int j : rest) {
      if (all[i].charge < 0 && all[j].charge > 0) try_to_cancel(sampler, {i, j}, found);
    }
  }
  return found;
}

std::vector<ChargeGroup> charged_groups(const ProfileSampler& sampler,
                                        const std::vector<Neutraliser>& neutralisers) {
  return group_by_drift(sampler, species_with(Neutraliser::nothing, neutralisers));
}

std::vector<ChargeGroup> neutral_currents(const ProfileSampler& sampler,
                                          const std::vector<Neutraliser>& neutralisers) {
  const Options& options = sampler.options();
  if (has_varying_magnetic_field(options)) return {};
  std::vector<ChargeGroup> groups =
      group_by_drift(sampler, species_with(Neutraliser::other_species, neutralisers));
  if (groups.size() < 2) return {};
  std::erase_if(groups, [](const ChargeGroup& group) { return group.velocity == Vector3{}; });
  // A current along the only axis has no magnetic field.
  for (int axis = options.frame.dimensions == 1 ? 1 : 0; axis < 3; ++axis) {
    ScaledDensities currents;
    for (const ChargeGroup& group : groups) {
      for (const int i : group.species)
        currents.add(options.species[i], options.species[i].charge * group.velocity[axis]);
    }
    if (sampler.largest_net_share(currents, uniform_background(options, currents)) > typed_share)
      return groups;
  }
  return {};
}

}  // namespace quintet::pic
