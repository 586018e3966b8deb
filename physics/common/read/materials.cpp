// The schema and the reader of the deck's `materials`, with the checks of multigroup cross
// sections. The other forms of material are in library.cpp and composition.cpp, and for thermal
// photons in physics/imc/model_support.cpp.
//
// Group 0 has the highest energy, and matrices are [from group][to group]. A check of one cross
// section against another has a tolerance of 0.1%.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Reads a list that has either one value for all groups or one for each.
GroupVector by_group_or_constant(const Value& list, int groups) {
  return list.size() == 1 ? GroupVector(groups, list.at(0).number()) : by_group(list, groups);
}

GroupVector product(GroupVector values, const GroupVector& factors) {
  std::ranges::transform(values, factors, values.begin(), std::multiplies<>());
  return values;
}

GroupMatrix read_matrix(const Value& rows, int groups) {
  check_group_count(rows, groups);
  GroupMatrix matrix;
  for (const Value& row : rows.items()) matrix.push_back(by_group(row, groups));
  return matrix;
}

/// Published spectra are rounded, so a sum within 1% of 1 is normalised, and any other is refused.
GroupVector read_fission_spectrum(const Value& list, int groups) {
  const GroupVector values = by_group(list, groups);
  if (std::abs(total_of(values) - 1) > 0.01) {
    list.fail(fmt::format("sums to {:.6g}; a spectrum must sum to 1", total_of(values)));
  }
  return normalised(values);
}

void check_scatter(const Value& rows, const Material& material, Model& model) {
  const GroupMatrix& scatter = material.scatter[0];
  double up = 0;  // the sum of the scattering to higher energies
  double down = 0;
  int multiplying = -1;  // the last group whose scattering exceeds its total cross section
  for (int from = 0; from < material.groups(); ++from) {
    for (int to = 0; to < material.groups(); ++to) {
      if (to == from) continue;  // a transport correction can make this one negative
      if (scatter[from][to] < 0) rows.at(from).at(to).fail("scattering between groups is negative");
      (to < from ? up : down) += scatter[from][to];
    }
    if (total_of(scatter[from]) > 1.001 * material.total[from]) multiplying = from;
  }
  if (up > 0 && down == 0) {
    warn(model, rows, "scatters only to faster groups; it is read as [from][to], group 0 fastest");
  } else if (multiplying >= 0) {
    warn(model, rows.at(multiplying),
         "sums to more than `total`, so scattering multiplies neutrons");
  }
}

void read_scatter(const Value& entry, Material& material, Model& model) {
  const int groups = material.groups();
  if (const Value* rows = entry.find("scatter")) {
    material.scatter[0] = read_matrix(*rows, groups);
    check_scatter(*rows, material, model);
  }
  const Value* moments = entry.find("anisotropy");
  if (moments == nullptr) return;
  if (!entry.has("scatter")) moments->fail("starts at P1; give the P0 matrix as `scatter`");
  for (const Value& rows : moments->items()) {
    material.scatter.push_back(read_matrix(rows, groups));
    const auto is_bounded = [](const GroupVector& moment, const GroupVector& isotropic) {
      return std::abs(total_of(moment)) <= 1.001 * std::abs(total_of(isotropic));
    };
    if (std::ranges::equal(material.scatter.back(), material.scatter[0], is_bounded)) continue;
    warn(model, rows, "is larger than `scatter`; moments are given without the factor 2l+1");
  }
}

void read_absorption(const Value& entry, Material& material, Model& model) {
  const Value* given = entry.find("absorption");
  if (given != nullptr) material.absorption = by_group(*given, material.groups());
  for (int group = 0; group < material.groups(); ++group) {
    const double rest = material.total[group] - total_of(material.scatter[0][group]);
    if (given == nullptr) {
      material.absorption[group] = rest;
    } else if (material.absorption[group] > 1.001 * material.total[group]) {
      warn(model, given->at(group),
           fmt::format("is more than `total`, {:.6g}, which includes it; check both",
                       material.total[group]));
      return;
    } else if (rest - material.absorption[group] > 1e-3 * material.total[group]) {
      // An absorption above total minus scatter is no mistake: it arises when the scattering matrix
      // includes (n,2n) neutrons.
      warn(model, given->at(group),
           fmt::format("is less than total minus scatter, {:.6g}, which is what removes neutrons",
                       rest));
      return;
    }
  }
}

void read_fission(const Value& entry, Material& material) {
  const int groups = material.groups();
  const Value* fission = entry.find("fission");
  const Value* yield = at_most_one(entry, {"nu_fission", "nu"});
  const Value* chi = entry.find("chi");
  if (fission != nullptr) material.fission = by_group(*fission, groups);
  if (yield == nullptr) {
    for (const Value* unused : {fission, chi}) {
      if (unused == nullptr || total_of(unused->numbers()) == 0) continue;
      unused->fail("gives no neutrons by itself; add `nu_fission`, or `nu` with `fission`");
    }
    return;
  }
  // All neutrons count as prompt until read_delayed() takes the delayed ones out.
  if (yield->key() == "nu_fission") {
    material.prompt_nu_fission = by_group(*yield, groups);
  } else {
    if (fission == nullptr) yield->fail("multiplies `fission`, which is missing; add it");
    material.prompt_nu_fission = product(material.fission, by_group_or_constant(*yield, groups));
  }
  if (total_of(material.prompt_nu_fission) == 0) return;
  if (chi == nullptr && groups > 1) entry.fail("is fissile; add `chi`, the spectrum by group");
  material.prompt_chi = chi != nullptr ? read_fission_spectrum(*chi, groups) : GroupVector{1};
}

/// Checks that the lists of a material have as many groups as `total`. Either list of a mismatch
/// may be the wrong one, so the message names both. It points at `total` if no other key and no
/// earlier material has as many groups as `total`.
void check_lengths(const Value& entry, const Model& model) {
  const Value& total = entry["total"];
  bool total_is_confirmed = static_cast<int>(total.size()) == model.groups;
  const Value* other = nullptr;
  for (const char* key : {"scatter", "absorption", "fission", "nu_fission", "chi", "speed"}) {
    const Value* list = entry.find(key);
    if (list == nullptr) continue;
    if (list->size() == total.size()) {
      total_is_confirmed = true;
    } else if (other == nullptr) {
      other = list;
    }
  }
  if (other == nullptr) return;
  const auto length = [](const Value& list) {
    return fmt::format("{} {}(s)", list.size(), list.key() == "scatter" ? "row" : "item");
  };
  const Value& blamed = total_is_confirmed ? *other : total;
  const Value& trusted = total_is_confirmed ? total : *other;
  blamed.fail(fmt::format("has {}, but `{}` has {}; both need one for each group", length(blamed),
                          trusted.key(), length(trusted)));
}

/// Reads a material whose cross sections are written in the deck itself.
Material deck_material(const Value& entry, Model& model) {
  for (const char* key : {"name", "atom_densities", "balance", "order", "temperature"}) {
    if (entry.has(key)) entry[key].fail("chooses data in a `library`; add one or remove this");
  }
  if (!entry.has("total"))
    entry.fail("has no cross sections; give `total`, a `library` or `nuclides`");
  check_lengths(entry, model);
  Material material = empty_material(entry.key(), static_cast<int>(entry["total"].size()));
  material.total = entry["total"].numbers();
  read_scatter(entry, material, model);
  read_absorption(entry, material, model);
  read_fission(entry, material);
  if (const Value* edges = entry.find("group_edges")) {
    material.group_edges = edges->numbers();
    GroupVector& values = material.group_edges;
    if (values.front() < values.back()) std::ranges::reverse(values);
    if (values.size() != material.total.size() + 1 ||
        std::ranges::adjacent_find(values, std::less_equal<>()) != values.end()) {
      edges->fail(fmt::format("give {} energies that rise or fall", material.total.size() + 1));
    }
  }
  return material;
}

void read_delayed(const Value& list, Material& material) {
  const int groups = material.groups();
  if (!material.delayed.empty()) {
    // The deck's families replace a library's, whose neutrons count as prompt again.
    sum_prompt_and_delayed(material);
    material.prompt_nu_fission = material.nu_fission;
    material.prompt_chi = material.chi;
    material.prompt_production_matrix = material.production_matrix;
    material.delayed.clear();
  }
  if (total_of(material.prompt_nu_fission) == 0)
    list.fail("the material is not fissile; remove this");
  std::vector<DelayedFamily> families;
  double delayed_fraction = 0;
  for (const Value& family : list.items()) {
    const double fraction = family["fraction"].number();
    const Value* spectrum = family.find("spectrum");
    delayed_fraction += fraction;
    families.push_back(
        {product(material.prompt_nu_fission, GroupVector(groups, fraction)),
         spectrum != nullptr ? read_fission_spectrum(*spectrum, groups) : material.prompt_chi,
         family["decay_constant"].number()});
  }
  if (delayed_fraction >= 1) list.fail("the fractions sum to 1 or more; they are not percentages");
  move_to_delayed(material, std::move(families));
}

Material read_material(const Value& entry, Model& model) {
  if (entry.key() == "void") entry.fail("`void` is built in; give this material another name");
  // Such a material has no groups here. Its package reads the entry itself.
  if (model.has_thermal_photons || is_composition(entry)) {
    Material material = empty_material(entry.key(), 0);
    material.where = entry.where();
    (model.has_thermal_photons ? material.thermal : material.composition) = &entry;
    return material;
  }
  Material material =
      entry.has("library") ? library_material(entry, model) : deck_material(entry, model);
  material.where = entry.where();
  if (const Value* delayed = entry.find("delayed")) read_delayed(*delayed, material);
  sum_prompt_and_delayed(material);
  if (const Value* speeds = entry.find("speed")) {
    material.inverse_speed = by_group(*speeds, material.groups());
    for (double& value : material.inverse_speed) value = 1 / value;
  }
  if (const Value* energy = entry.find("energy_per_fission")) {
    if (total_of(material.fission) == 0)
      energy->fail("multiplies `fission`, which is missing; add it");
    material.kappa_fission =
        product(material.fission, by_group_or_constant(*energy, material.groups()));
  }
  return material;
}

void check_same_groups(const Value& entry, const Material& material, Model& model) {
  if (model.materials.empty()) model.groups = material.groups();
  if ((material.groups() == 0) != (model.groups == 0)) {
    entry.fail(
        fmt::format("of this and '{}', one is multigroup and one lists nuclides; make them alike",
                    model.materials[0].name));
  }
  if (material.groups() != model.groups) {
    entry.fail(fmt::format("has {} group(s), but '{}' has {}; all materials share their groups",
                           material.groups(), model.materials[0].name, model.groups));
  }
  if (model.group_edges.empty()) model.group_edges = material.group_edges;
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::max(a, b); };
  if (material.group_edges.empty() ||
      std::ranges::equal(material.group_edges, model.group_edges, same)) {
    return;
  }
  entry.fail("its group edges differ from an earlier material's; all materials share their groups");
}

}  // namespace

std::vector<schema::Key> multigroup_keys() {
  using schema::one_or_list, schema::optional, schema::required, schema::temperature, schema::text;
  using schema::Schema, schema::file, schema::list, schema::map, schema::number;
  const Schema per_length = number(dimensions::per_length);
  const Schema cross_section = one_or_list(per_length.at_least(0)).size(1, max_groups);
  const Schema matrix = list(list(per_length));
  const Schema weights = one_or_list(number().at_least(0));
  const Schema energy = number().in("eV").at_least(0);
  const Schema family =
      map({required("fraction", number().at_least(0).below(1),
                    "The delayed fraction beta of this family: its share of all fission neutrons."),
           required("decay_constant", number(dimensions::per_time).above(0),
                    "The decay constant lambda of this family's precursors."),
           optional("spectrum", weights,
                    "The energy spectrum of this family's neutrons, by group; by default `chi`.")});
  return {
      optional("total", cross_section,
               "The macroscopic total cross section, by group. Its length sets the number of "
               "groups, and group 0 has the highest energy."),
      optional("scatter", matrix,
               "The isotropic (P0) scattering cross sections, as a matrix [from group][to group]."),
      optional("anisotropy", list(matrix),
               "The higher Legendre moments of the scattering, as a list of matrices P1, P2, ... "
               "in the form of `scatter`, without the factor 2l+1."),
      optional("absorption", cross_section,
               "The absorption cross section by group, which only tallies use; by default `total` "
               "minus the row sum of `scatter`."),
      optional("fission", cross_section, "The macroscopic fission cross section, by group."),
      optional("nu", weights,
               "The mean number of neutrons per fission, prompt and delayed: one value, or one for "
               "each group. It multiplies `fission`."),
      optional("nu_fission", cross_section,
               "The fission production cross section (nu times `fission`) by group, counting "
               "prompt and delayed neutrons. It replaces `nu`."),
      optional("chi", weights,
               "The energy spectrum of prompt fission neutrons, by group. It must sum to 1."),
      optional("delayed", list(family), "The delayed neutrons, as a list of precursor families."),
      optional("speed", one_or_list(number(dimensions::speed).above(0)),
               "The neutron speed by group, which a transient needs. A material without speeds "
               "takes those of the first material that has them."),
      optional("group_edges", list(energy).not_empty(),
               "The energies that bound the groups, in ascending or descending order. Sources and "
               "tallies that give energies need them in at least one material."),
      optional("energy_per_fission", one_or_list(energy),
               "The energy released by a fission: one value, or one for each group. Normalising to "
               "a power needs it."),
      optional("library", file(),
               "An OpenMC multigroup library (HDF5) from which to read the cross sections."),
      optional("name", text(),
               "The data set to read from `library`; by default the only one, or the one with this "
               "material's name."),
      optional("atom_densities", schema::named(number().in("1/barn/cm").at_least(0)).not_empty(),
               "The atoms per barn-cm of each nuclide, by its name in `library`, for a library "
               "whose cross sections are in barns. It replaces `name`."),
      optional("balance", schema::choice({"openmc", "stored"}),
               "How to read the scattering of `library`: `openmc` scales it to the total less the "
               "absorption, as OpenMC's Monte Carlo does, and `stored` leaves it. By default it is "
               "scaled only where the three do not balance."),
      optional("order", schema::integer().at_least(0),
               "The highest Legendre moment of scattering that is taken from `library`."),
      optional("temperature", temperature(),
               "The temperature of the material; by default room temperature (294 K), or the only "
               "one of a multigroup library. Data are interpolated between stored temperatures, "
               "and continuous-energy cross sections are Doppler-broadened above them.")};
}

void materials(const Value& deck, Model& model) {
  if (const Value* section = deck.find("materials")) {
    for (const Value& entry : section->items()) {
      Material material = read_material(entry, model);
      check_same_groups(entry, material, model);
      model.materials.push_back(std::move(material));
    }
  }
  model.materials.push_back(empty_material("void", model.groups));
  // A material without speeds, such as the void, takes those of the first that has them.
  const auto has_speeds = [](const Material& material) { return !material.inverse_speed.empty(); };
  const auto first = std::ranges::find_if(model.materials, has_speeds);
  if (first == model.materials.end()) return;
  for (Material& material : model.materials) {
    if (!has_speeds(material)) material.inverse_speed = first->inverse_speed;
  }
}

}  // namespace quintet::read
