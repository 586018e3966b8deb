// The schema and the reader of the deck's `sources`. The keys for thermal photons are in
// physics/imc/model_support.cpp.

#include <algorithm>
#include <utility>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/source_laws.hpp"
#include "physics/common/read/spectrum.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Reads where the source lies: at a point, or in a shape, material, region and named volume.
void read_source_place(const Value& entry, const Model& model, Source& source) {
  if (const Value* point = entry.find("point")) {
    for (const Value* volume :
         {find_shape(entry), entry.find("material"), entry.find("region"), entry.find("volume")}) {
      if (volume != nullptr) volume->fail("cannot go with 'point'; keep one");
    }
    source.point = point_in_domain(*point, model);
    return;
  }
  source.shape = shape(entry, model);
  source.volume = volume_of(entry, model);
  // A thermal-photon source on a `face` lies on the boundary, so it need not overlap the domain.
  if (!entry.has("face") && !may_reach_domain(source.shape, model))
    entry.fail("lies outside the domain; move it inside");
  if (const Value* name = entry.find("material")) {
    source.material = index_of(*name, material_names(model), "material");
  }
  if (const Value* name = entry.find("region")) {
    source.region = index_of(*name, model.region_names, "region");
  }
}

/// Gives a source from a file its strength in each group, or with continuous energy a line at
/// its highest energy, which the nuclear data must reach.
void share_among_sites(const Model& model, Source& source) {
  const std::vector<SourceSite>& sites = source.laws->sites;
  if (model.has_continuous_energy()) {
    source.energy = Spectrum::fixed(std::ranges::max(sites, {}, &SourceSite::energy).energy);
    return;
  }
  GroupVector counts(model.groups);
  for (const SourceSite& site : sites) {
    if (!(site.energy >= 0 && site.energy < model.groups)) {
      throw InputError(source.where,
                       "the energies of the file's sites are not groups of the materials; use "
                       "materials that list `nuclides`, or a file from a multigroup run");
    }
    ++counts[static_cast<int>(site.energy)];
  }
  const Expression rate = std::exchange(source.strength, {}).front();
  for (const double share : normalised(counts)) source.strength.push_back(rate.times(share));
}

/// Reads the emission rate and the spectrum of a neutron source.
void read_strength(const Value& entry, const Model& model, Source& source) {
  const Value* rates = at_most_one(entry, {"rate", "rate_density"});
  if (rates == nullptr) entry.fail("has no strength; give `rate` or `rate_density`");
  source.is_total_rate = rates->key() == "rate";
  if (source.point && !source.is_total_rate) rates->fail("a point has no volume; give `rate`");
  source.strength = fields(*rates, model);
  if (source.laws && source.laws->places_sites() && !source.is_total_rate)
    rates->fail("the sites of a `position` or a `file` have no volume; give `rate`");
  if (source.is_total_rate && std::ranges::any_of(source.strength, varies_in_space)) {
    rates->fail("is a total, so it can depend only on t; use `rate_density` for a profile");
  }

  const Value* spectrum = at_most_one(entry, {"file", "spectrum", "energy"});
  if (spectrum == nullptr) {
    if (model.has_continuous_energy()) entry.fail("has no `energy`; add one, such as 14.1 MeV");
    if (rates->size() == 1 && model.groups > 1) {
      rates->fail("has one value; give one for each group, or add a `spectrum`");
    }
    check_group_count(*rates, model.groups);
    return;
  }
  if (rates->size() != 1) spectrum->fail("shares out a single rate; remove it, or give one rate");
  if (spectrum->key() == "file") return share_among_sites(model, source);
  const bool is_by_group = spectrum->key() == "spectrum";
  if (model.has_continuous_energy()) {
    if (is_by_group) spectrum->fail("is by group, but the materials list nuclides; give `energy`");
    source.energy = read::spectrum(*spectrum);
    return;
  }
  const GroupVector shares = is_by_group ? normalised(by_group(*spectrum, model.groups))
                                         : group_fractions(*spectrum, model.group_edges);
  if (total_of(shares) == 0) spectrum->fail("is zero in every group; give at least one a weight");
  source.strength.clear();
  for (const double share : shares) source.strength.push_back(rates->at(0).field().times(share));
}

}  // namespace

std::vector<schema::Key> neutron_emission_keys() {
  using schema::field, schema::number, schema::one_or_list, schema::optional;
  const Dimension density = dimensions::per_time / dimensions::volume;
  return {
      optional("rate_density", one_or_list(field(density).at_least(0)),
               "The neutrons emitted per unit volume and time: one value for each group, or a "
               "single value with `spectrum` or `energy`. It may depend on position and t."),
      optional("rate", one_or_list(field(dimensions::per_time).at_least(0)),
               "The neutrons emitted per unit time by the whole source: one value for each group, "
               "or a single value with `spectrum` or `energy`. It may depend on t."),
      optional("spectrum", one_or_list(number().at_least(0)),
               "Relative weights by group, which divide a single `rate` or `rate_density` among "
               "the groups."),
      optional("energy", spectrum_schema(),
               "The energy of a monoenergetic source, such as 14.1 MeV, or a spectrum. With "
               "multigroup materials, one of them must give `group_edges`.")};
}

schema::Key sources_key(const std::vector<schema::Key>& own) {
  using schema::list, schema::map, schema::number, schema::one_or_list, schema::optional,
      schema::text;
  const std::vector<schema::Key> common{
      optional("name", text(),
               "A name by which messages and command-line overrides refer to the source."),
      optional("time", list(number(dimensions::time)).size(2),
               "The interval [start, end] during which the source is on; by default always."),
      optional("point", point_schema(), "The position of a point source."),
      optional("material", text(), "Confines the source to where this material is."),
      optional("region", text(),
               "Confines the source to the region of this name, where no later region covers it.")};
  return schema::changeable(
      optional("sources", one_or_list(map(with_shape_keys(schema::joined({own, common})))),
               "The external sources, which add up. A source that is given no position fills the "
               "whole domain, and one without a direction is isotropic."),
      schema::Changeable::if_time_dependent);
}

void sources(const Value& deck, const ModelSupport& support, Model& model) {
  const Value* section = deck.find("sources");
  if (section == nullptr) return;
  std::vector<std::string> names;
  for (const Value& entry : section->items()) {
    names.push_back(unique_name(entry, names));
    Source source{.name = names.back(), .where = entry.where()};
    read_source_place(entry, model, source);
    source.laws = source_laws(entry, model);
    if (support.read_emission) {
      support.read_emission(entry, model, source);
    } else {
      read_strength(entry, model, source);
    }
    if (const Value* window = entry.find("time")) {
      const std::vector<double> ends = rising(*window);
      source.start = ends[0];
      source.end = ends[1];
    }
    model.sources.push_back(std::move(source));
  }
}

}  // namespace quintet::read
