#pragma once

#include <string>

#include "io/deck/value.hpp"
#include "physics/common/model_support.hpp"

// The shared sections of a deck as the two neutron packages (S_N transport and Monte Carlo) read
// them, and the checks that both make of the model. Each check throws InputError.
namespace quintet {

/// The keys that one of the packages adds to the shared sections.
struct NeutronKeys {
  std::vector<schema::Key> mesh;
  std::vector<schema::Key> material;
  std::vector<schema::Key> source;
  std::vector<schema::Key> tally;  ///< one of these replaces a shared key of the same name
};

[[nodiscard]] ModelSupport neutron_model_support(const NeutronKeys& own,
                                                 bool has_unstructured_meshes);

/// Requires a `flux` of every incoming boundary.
void require_incoming_flux(const Model& model);

/// Refuses a source or an incoming flux that depends on time, for a steady run.
void require_steady_sources(const Model& model, const std::string& package);

/// Requires the neutron speeds and precursor decay constants that a multigroup transient needs.
void require_kinetic_data(const Model& model);

/// Requires the energy per fission in every fissile multigroup material, which is needed to
/// normalise a result to the deck's `power`.
void require_fission_energy(const deck::Value& power, const Model& model);

}  // namespace quintet
