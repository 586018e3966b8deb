#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "io/deck/schema.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// Declares which of a deck's shared sections (`mesh`, `materials`, `sources` and so on) a package
/// reads into its Model, which keys it accepts in them, and where it reads them in its own way. A
/// package that leaves this at the default reads none of them.
struct ModelSupport {
  /// The schemas of the sections that the package reads, made with the functions of
  /// read/sections.hpp. Within them, a key that only other packages accept is refused.
  std::vector<schema::Key> sections;
  /// Whether `mesh.file` and `mesh.elements` are read, into Model::elements.
  bool has_unstructured_meshes = false;
  /// Whether the materials, sources and tallies are those of thermal photons, not of neutrons.
  bool has_thermal_photons = false;
  /// Whether a tally may be a product of filters, in which several places combine.
  bool has_tally_filters = false;
  /// If set, returns the kind of a boundary from its entry in the deck. Otherwise the entry's key
  /// `type` decides.
  std::function<BoundaryKind(const deck::Value& face)> boundary_kind;
  /// If set, reads the strength and the spectrum of a source. Otherwise they are read as those of
  /// a neutron source.
  std::function<void(const deck::Value& entry, const Model& model, Source& source)> read_emission;

  /// Whether `sections` has one of this name.
  [[nodiscard]] bool takes(const std::string& section) const;
};

/// The keys of every deck, whatever its package: `title`, `include` and `define`.
[[nodiscard]] std::vector<schema::Key> general_keys();

/// Builds the model from a checked deck, reading the libraries that the deck names. It allocates
/// nothing per cell, except for a mesh file, which the root of `ranks` reads on behalf of all. The
/// deck must outlive the model. Throws InputError.
[[nodiscard]] Model read_model(const deck::Value& deck, const ModelSupport& support,
                               const Communicator& ranks = Communicator(MPI_COMM_SELF));

}  // namespace quintet
