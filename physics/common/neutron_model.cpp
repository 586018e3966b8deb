#include "physics/common/neutron_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/read/sections.hpp"

namespace quintet {
namespace {

/// The boundary conditions on the faces of the domain and on the named surfaces of a mesh.
std::vector<Boundary> all_boundaries(const Model& model) {
  std::vector<Boundary> all;
  for (const auto& sides : model.boundaries) all.insert(all.end(), sides.begin(), sides.end());
  for (const auto& [surface, boundary] : model.surface_boundaries) all.push_back(boundary);
  return all;
}

}  // namespace

ModelSupport neutron_model_support(const NeutronKeys& own, bool has_unstructured_meshes) {
  using schema::field, schema::joined, schema::one_or_list, schema::optional;
  constexpr auto cartesian = read::Coordinates::cartesian;
  const std::vector<schema::Key> face{
      read::boundary_type_key(
          {"incoming", "inflow"},
          "The boundary condition. vacuum (also called outflow or absorb) lets neutrons leave, and "
          "incoming (also called inflow) lets in a `flux` too."),
      schema::changeable(
          optional(
              "flux", one_or_list(field(dimensions::flux).at_least(0)),
              "At an incoming face, the scalar flux of the isotropic field outside, by group. A "
              "quarter of it enters as current."),
          schema::Changeable::if_time_dependent)};
  std::vector<schema::Key> bin_keys = read::particle_bin_keys(cartesian);
  std::erase_if(bin_keys, [&](const schema::Key& key) {
    return std::ranges::count(own.tally, key.name, &schema::Key::name) > 0;
  });
  return {
      .sections =
          {read::domain_key(),
           read::mesh_key(cartesian, joined({own.mesh, {read::ignored_block_key()}})),
           read::boundaries_key(cartesian, face, has_unstructured_meshes),
           optional("materials",
                    schema::named(schema::map(joined({read::multigroup_keys(), own.material}))),
                    "The materials, by name. They must all have the same kind of cross sections."),
           read::parts_key(), read::regions_key(), read::surfaces_key(), read::cells_key(),
           read::lattices_key(),
           read::sources_key(joined({read::neutron_emission_keys(), own.source})),
           read::tallies_key(joined({read::neutron_score_keys(), bin_keys, own.tally})),
           read::time_key()},
      .has_unstructured_meshes = has_unstructured_meshes};
}

void require_incoming_flux(const Model& model) {
  for (const Boundary& boundary : all_boundaries(model)) {
    if (boundary.kind != BoundaryKind::incoming || !boundary.flux.empty()) continue;
    boundary.entry->fail("an incoming boundary has a flux: {type: incoming, flux: [by group]}");
  }
}

void require_steady_sources(const Model& model, const std::string& package) {
  const std::string problem = " depends on time; use " + package + ".mode: transient";
  for (const Source& source : model.sources) {
    if (source.depends_on_time()) throw InputError(source.where, "this source" + problem);
  }
  for (const Boundary& boundary : all_boundaries(model)) {
    if (any_depends_on(boundary.flux, Variable::t))
      throw InputError(boundary.where, "this flux" + problem);
  }
}

void require_kinetic_data(const Model& model) {
  for (const Material& material : model.materials) {
    if (material.inverse_speed.empty() || std::ranges::min(material.inverse_speed) <= 0) {
      throw InputError(material.where,
                       fmt::format("following time needs the neutron speed in every "
                                   "group; add `speed` to material '{}'",
                                   material.name));
    }
    if (std::ranges::any_of(material.delayed,
                            [](const auto& family) { return family.decay <= 0; })) {
      throw InputError(material.where,
                       fmt::format("material '{}' has delayed neutrons without a decay constant, "
                                   "which following time needs",
                                   material.name));
    }
  }
}

void require_fission_energy(const deck::Value& power, const Model& model) {
  for (const Material& material : model.materials) {
    if (material.is_fissile() && material.kappa_fission.empty()) {
      power.fail(
          fmt::format("material '{}' releases no energy; give it fission and "
                      "energy_per_fission",
                      material.name));
    }
  }
}

}  // namespace quintet
