#include "physics/mc/data/read_nuclide.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/mc/data/reaction_numbers.hpp"
#include "physics/mc/data/read_law.hpp"

namespace quintet::mc {
namespace {

/// The products of a reaction that are neutrons, with the prompt ones first.
std::vector<hdf5::Group> neutrons_of(const hdf5::Group& reaction) {
  std::vector<hdf5::Group> neutrons;
  for (const bool delayed : {false, true}) {
    for (int i = 0; reaction.has("product_" + std::to_string(i)); ++i) {
      hdf5::Group product = reaction.group("product_" + std::to_string(i));
      if (product.text_attribute("particle") != "neutron") continue;
      if ((product.text_attribute("emission_mode") == "delayed") != delayed) continue;
      neutrons.push_back(std::move(product));
    }
  }
  return neutrons;
}

Reaction read_reaction(const hdf5::Group& reaction, const std::vector<hdf5::Group>& neutrons,
                       TableArena& arena) {
  std::vector<ReactionProduct> products;
  for (const hdf5::Group& neutron : neutrons) products.push_back(read_product(neutron, arena));
  return {reaction.attribute<int>("center_of_mass") != 0, arena.keep(products)};
}

/// In the order of FissionRelease.
TableView<Function1D> read_fission_release(const hdf5::Group& release, TableArena& arena) {
  std::vector<Function1D> parts;
  for (const char* name :
       {"fragments", "betas", "prompt_photons", "delayed_photons", "q_prompt", "q_recoverable"})
    parts.push_back(read_function(release.dataset(name)).kept_in(arena));
  return arena.keep(parts);
}

int attribute_or_zero(const hdf5::Group& group, const char* key) {
  return group.has_attribute(key) ? group.attribute<int>(key) : 0;
}

}  // namespace

double read_mass(const hdf5::Group& data) {
  const double mass = read_number(data, "atomic_weight_ratio");
  if (mass <= 0) refuse(data, "its atomic_weight_ratio should be above zero");
  return mass;
}

NuclideReader::NuclideReader(hdf5::Group data, const Temperature& first, std::vector<int> tallied,
                             TableArena& arena)
    : data_(std::move(data)),
      tallied_(std::move(tallied)),
      arena_(&arena),
      list_{.charge = attribute_or_zero(data_, "Z"), .nucleons = attribute_or_zero(data_, "A")} {
  shared_.mass = read_mass(data_);
  const hdf5::Group reactions = data_.group("reactions");
  for (const std::string& name : reactions.members()) {
    const hdf5::Group reaction = reactions.group(name);
    const int mt = reaction.attribute<int>("mt");
    const bool is_redundant = is_derived(mt) || attribute_or_zero(reaction, "redundant") != 0;
    const bool is_tallied = std::ranges::count(tallied_, mt) > 0;
    if (in_range(mt, 203, 207)) list_.has_gas_production = true;
    if (is_redundant && !is_tallied) continue;
    list_.labels.push_back({mt, is_redundant});
    channels_.push_back({name});
  }
  const PointwiseData& pointwise = stored(first);
  if (data_.has("total_nu")) nu_ = read_function(data_.group("total_nu").dataset("yield"));
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (list_.labels[i].is_redundant) continue;
    add(reactions.group(channels_[i].name), channels_[i], list_.labels[i].mt);
  }
  if (std::ranges::count(channels_, Role::elastic, &Channel::role) == 0)
    refuse(reactions, "there is no elastic scattering");
  if (nu_) shared_.nu = nu_->kept_in(arena);
  record_.has_fission_release = data_.has("fission_energy_release");
  if (record_.has_fission_release && std::ranges::count(tallied_, FissionRelease::mt) > 0)
    shared_.fission_release = read_fission_release(data_.group("fission_energy_release"), arena);
  record_.lowest_energy = pointwise.energies.front();
  record_.highest_energy = pointwise.energies.back();
  record_.last_total = sums_of(pointwise).back().total;
  for (const int mt : tallied_) record_.tallied[mt] = tallied_reaction(mt, list_, pointwise);
}

void NuclideReader::add(const hdf5::Group& reaction, Channel& channel, int mt) {
  const std::vector<hdf5::Group> neutrons = neutrons_of(reaction);
  if (mt == 2) {
    channel.role = Role::elastic;
    add_elastic(reaction, neutrons);
  } else if (neutrons.empty()) {
    if (emits_neutrons(mt)) refuse(reaction, "it emits neutrons, but has no data for them");
    channel.role = Role::absorption;
  } else if (is_part_of(mt, 18)) {
    channel.role = Role::fission;
    channel.reaction = read_fission(reaction, neutrons);
  } else {
    channel.role = Role::inelastic;
    channel.reaction = read_reaction(reaction, neutrons, *arena_);
  }
}

void NuclideReader::add_elastic(const hdf5::Group& reaction,
                                const std::vector<hdf5::Group>& neutrons) {
  if (neutrons.empty() || !neutrons.front().has("distribution_0")) return;
  const hdf5::Group law = neutrons.front().group("distribution_0");
  if (law.text_attribute("type") != "uncorrelated") refuse(law, "it should be uncorrelated");
  shared_.elastic = read_angle_distribution(law, *arena_);
  if (!shared_.elastic.tables.empty() && reaction.attribute<int>("center_of_mass") == 0) {
    refuse(reaction, "elastic cosines in the laboratory frame are not supported");
  }
}

Reaction NuclideReader::read_fission(const hdf5::Group& reaction,
                                     const std::vector<hdf5::Group>& neutrons) {
  const Numbers& energies = stored_.begin()->second.energies;
  std::vector<HostFunction1D> yields;
  for (const hdf5::Group& neutron : neutrons)
    yields.push_back(read_function(neutron.dataset("yield")));
  // Product 0 is the prompt neutrons, so the sum from 1 is the delayed yield.
  const auto sum_from = [&](std::size_t first, double energy) {
    double sum = 0;
    for (std::size_t i = first; i < yields.size(); ++i) sum += yields[i](energy);
    return sum;
  };
  if (!nu_) {
    nu_ = HostFunction1D{.x = energies};
    for (const double energy : energies) nu_->y.push_back(sum_from(0, energy));
  }
  if (!std::exchange(record_.is_fissile, true)) {
    record_.fission_energy = shared_.fission_energy =
        read_number(reaction, reaction.has_attribute("Q_value") ? "Q_value" : "q_reaction");
    if (neutrons.back().text_attribute("emission_mode") == "delayed") {
      record_.delayed = NuclideRecord::Delayed::given;
    } else if (neutrons.front().text_attribute("emission_mode") == "total" ||
               (*nu_)(energies.front()) > (1 + 1e-5) * sum_from(0, energies.front())) {
      record_.delayed = NuclideRecord::Delayed::absent;
    }
  }
  // The yields are smooth, so twice the largest delayed fraction at their own points bounds it at
  // all energies.
  Numbers trials{energies.front(), energies.back()};
  for (const HostFunction1D& yield : yields)
    trials.insert(trials.end(), yield.x.begin(), yield.x.end());
  Reaction result = read_reaction(reaction, neutrons, *arena_);
  for (const double energy : trials) {
    result.delayed_fraction_bound =
        std::max(result.delayed_fraction_bound, 2 * sum_from(1, energy) / (*nu_)(energy));
  }
  return result;
}

const PointwiseData& NuclideReader::stored(const Temperature& temperature) {
  if (const auto known = stored_.find(temperature.key); known != stored_.end())
    return known->second;
  PointwiseData data{temperature.thermal_energy,
                     read_numbers(data_.group("energy").dataset(temperature.key))};
  require_rising(data_.group("energy"), data.energies, /*least=*/2);
  const hdf5::Group reactions = data_.group("reactions");
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    const hdf5::Group reaction = reactions.group(channels_[i].name);
    const hdf5::Dataset dataset = reaction.group(temperature.key).dataset("xs");
    CrossSection& xs = data.reactions.emplace_back(
        CrossSection{dataset.attribute<int>("threshold_idx"), read_numbers(dataset)});
    if (xs.first < 0 || xs.first > std::ssize(data.energies) - std::ssize(xs.micro_xs))
      refuse(dataset, "it does not fit the nuclide's energies");
    if (list_.labels[i].is_redundant) continue;
    // Resonance formulas leave small negative values in some evaluations.
    if (std::ranges::min(xs.micro_xs) < -10) refuse(reaction, "its cross section is negative");
    for (double& value : xs.micro_xs) value = std::max(value, 0.0);
  }
  return stored_[temperature.key] = std::move(data);
}

}  // namespace quintet::mc
