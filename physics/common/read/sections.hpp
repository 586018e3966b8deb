#pragma once

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "physics/common/model.hpp"

/// Each model section has its schema and its reader in one file. A reader takes the whole deck and
/// may rely on what the readers listed before it have put in the model.
namespace quintet::read {

[[nodiscard]] schema::Key mesh_key();
[[nodiscard]] StructuredGrid model_grid(const deck::Value& mesh, const Model& model);
/// The keys `x`, `y` and `z` of a mesh, and `r` if it may be cylindrical.
[[nodiscard]] std::vector<schema::Key> axis_keys(bool with_radius = false);
[[nodiscard]] StructuredGrid grid(const deck::Value& mesh);

/// The keys of a mesh that make it unstructured.
[[nodiscard]] std::vector<schema::Key> element_keys();
void elements(const deck::Value& deck, const Communicator& ranks, Model& model);
/// The index of the named volume that the key `volume` of `entry` gives; -1 if it has none.
[[nodiscard]] int volume_of(const deck::Value& entry, const Model& model);

/// The keys `block` and `refine` of a mesh.
[[nodiscard]] std::vector<schema::Key> block_keys();
void blocks(const deck::Value& deck, Model& model);

[[nodiscard]] schema::Key materials_key();
void materials(const deck::Value& deck, Model& model);
/// The keys of a material that is a list of nuclides.
[[nodiscard]] std::vector<schema::Key> composition_keys();
/// Whether a material has such keys. Fails unless they then suit each other.
[[nodiscard]] bool is_composition(const deck::Value& entry);
/// A material that names an OpenMC multigroup library.
[[nodiscard]] Material library_material(const deck::Value& entry, Model& model);

[[nodiscard]] schema::Key domain_key();
[[nodiscard]] schema::Key parts_key();
[[nodiscard]] schema::Key regions_key();
void geometry(const deck::Value& deck, Model& model);

[[nodiscard]] schema::Key boundaries_key();
void boundaries(const deck::Value& deck, Model& model);

[[nodiscard]] schema::Key time_key();
void time(const deck::Value& deck, Model& model);

[[nodiscard]] schema::Key sources_key();
void sources(const deck::Value& deck, Model& model);

[[nodiscard]] schema::Key tallies_key();
void tallies(const deck::Value& deck, Model& model);

}  // namespace quintet::read
