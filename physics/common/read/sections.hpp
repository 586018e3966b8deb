#pragma once

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "physics/common/model_support.hpp"

/// The schemas (`*_key`) and the readers of the deck's shared sections. Each section has both in
/// one source file. A package builds its ModelSupport from the schemas; `own` are the keys that it
/// adds to a section. A reader takes the whole checked deck and fills its part of the Model. It may
/// rely on the readers that are declared above it having run, and it throws InputError.
namespace quintet::read {

/// Whether a mesh has the axes x, y and z alone, or may have r and z.
enum class Coordinates : std::uint8_t { cartesian, cartesian_or_cylindrical };

[[nodiscard]] schema::Key mesh_key(Coordinates coordinates, const std::vector<schema::Key>& own);
void mesh(const deck::Value& deck, Model& model);
/// The keys `x`, `y` and `z` of a mesh, and `r` if it may be cylindrical.
[[nodiscard]] std::vector<schema::Key> axis_keys(Coordinates coordinates = Coordinates::cartesian);
/// One axis of a mesh, along a coordinate of this dimension, and the edges of its cells.
[[nodiscard]] schema::Schema axis_schema(const Dimension& dimension);
[[nodiscard]] std::vector<double> axis_edges(const deck::Value& axis);
/// Reads the axes of the model's mesh or of a tally's.
[[nodiscard]] StructuredGrid grid(const deck::Value& mesh);

/// The keys of a mesh that make it unstructured.
[[nodiscard]] std::vector<schema::Key> element_keys();
void elements(const deck::Value& deck, const Communicator& ranks, Model& model);
/// Returns the index of the named volume (a physical group of a Gmsh file) in the key `volume` of
/// `entry`, or -1 without that key.
[[nodiscard]] int volume_of(const deck::Value& entry, const Model& model);

/// The key `block` of a mesh, for a package that works in blocks.
[[nodiscard]] schema::Key block_key();
/// The same key for one that does not, so that both kinds can share a mesh.
[[nodiscard]] schema::Key ignored_block_key();
[[nodiscard]] schema::Key refine_key();
void blocks(const deck::Value& deck, Model& model);

/// The keys of a neutron material with multigroup cross sections.
[[nodiscard]] std::vector<schema::Key> multigroup_keys();
/// The keys of a material that is a list of nuclides.
[[nodiscard]] std::vector<schema::Key> composition_keys();
void materials(const deck::Value& deck, Model& model);
/// Whether a material's entry has any of the composition_keys(). If it has, this throws InputError
/// unless they form a valid combination.
[[nodiscard]] bool is_composition(const deck::Value& entry);
/// Throws InputError if any of these atom densities, by nuclide, can only be a number per cm3.
void require_atoms_per_barn_cm(const deck::Value& densities);
/// Reads a material that names an OpenMC multigroup library.
[[nodiscard]] Material library_material(const deck::Value& entry, Model& model);

[[nodiscard]] schema::Key domain_key();
[[nodiscard]] schema::Key parts_key();
[[nodiscard]] schema::Key regions_key();
[[nodiscard]] schema::Key surfaces_key();
[[nodiscard]] schema::Key cells_key();
[[nodiscard]] schema::Key lattices_key();
void geometry(const deck::Value& deck, Model& model);
/// The part of geometry() for a deck that has `cells`.
void cells(const deck::Value& deck, Model& model);
/// Throws InputError, which says that `user` cannot, if Geometry::general_boundary is set.
void refuse_general_boundary(const Model& model, const std::string& user);

/// The key `type` of a face. It takes vacuum (or outflow, or absorb), reflect, periodic and
/// `own_words`, among which incoming and inflow stand for BoundaryKind::incoming. `advice` is
/// added to the error for any other word.
[[nodiscard]] schema::Key boundary_type_key(const std::vector<std::string>& own_words,
                                            const std::string& description,
                                            const std::string& advice = {});
/// `face_keys` start with a boundary_type_key(). If `has_surfaces`, any other name in the section
/// is that of a surface of an unstructured mesh.
[[nodiscard]] schema::Key boundaries_key(Coordinates coordinates,
                                         std::vector<schema::Key> face_keys,
                                         bool has_surfaces = false);
void boundaries(const deck::Value& deck, const ModelSupport& support, Model& model);

[[nodiscard]] schema::Key time_key();
void time(const deck::Value& deck, Model& model);

/// The keys for the strength and the spectrum of a neutron source.
[[nodiscard]] std::vector<schema::Key> neutron_emission_keys();
[[nodiscard]] schema::Key sources_key(const std::vector<schema::Key>& own);
void sources(const deck::Value& deck, const ModelSupport& support, Model& model);

/// The key `score` of a tally that takes formulas in the package's fields, and the scores `words`.
[[nodiscard]] schema::Key formula_score_key(const std::vector<std::string>& words,
                                            const std::string& description);
/// The keys `by`, `mesh` and `energy`, which give bins to a tally of particles.
[[nodiscard]] std::vector<schema::Key> particle_bin_keys(Coordinates coordinates);
/// The keys `score`, `response` and `response_unit` of a neutron tally. A response is a function
/// of energy that multiplies the flux, such as a flux-to-dose factor.
[[nodiscard]] std::vector<schema::Key> neutron_score_keys();
[[nodiscard]] schema::Key tallies_key(const std::vector<schema::Key>& own);
/// `has_filters` is ModelSupport::has_tally_filters.
void tallies(const deck::Value& deck, bool has_filters, Model& model);

}  // namespace quintet::read
