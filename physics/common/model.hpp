#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/expression.hpp"
#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "mesh/geometry/geometry.hpp"
#include "mesh/structured_grid.hpp"
#include "physics/common/block_options.hpp"
#include "physics/common/material.hpp"
#include "physics/common/source.hpp"
#include "physics/common/tally.hpp"

namespace quintet {

class ElementSource;

/// A gas knows a vacuum face as outflow, and an incoming one as inflow.
enum class BoundaryKind : std::uint8_t { vacuum, reflect, periodic, incoming };

struct Boundary {
  BoundaryKind kind = BoundaryKind::vacuum;
  /// If incoming: by group, the scalar flux of the isotropic field outside, in 1/(cm2 s).
  std::vector<Expression> flux;
  /// The face as the deck has it, for the keys that only a gas knows; null if it is left out.
  const deck::Value* entry = nullptr;
  Location where;
};

/// By [axis][side], the low side first. The faces of an omitted axis are periodic.
using Boundaries = std::array<std::array<Boundary, 2>, 3>;

/// Step n, counted from 0, lasts min(first * growth^n, max). A fixed step has growth 1.
struct StepSchedule {
  double first = 0;
  double growth = 1;
  double max = unbounded;

  [[nodiscard]] double length(std::int64_t step) const;
};

/// A run starts at t = 0 and stops at `end` or after `steps`; at least one of them is given.
struct TimeOptions {
  std::optional<double> end;
  std::optional<std::int64_t> steps;
  std::optional<StepSchedule> step;
  std::optional<double> cfl;
  Location where;
};

/// The sections of a deck that mean the same to every package, checked against each other.
struct Model {
  std::string title;
  bool has_thermal_photons = false;  ///< whether the materials and sources are for those
  bool has_mesh = false;
  StructuredGrid grid;  ///< has no active axis for an infinite medium, or if there is no mesh
  /// Null unless the mesh is unstructured. `grid` is then its bounding box, as one cell.
  std::shared_ptr<ElementSource> elements;
  BlockOptions blocks;
  Boundaries boundaries;
  /// By their indices, the named surfaces of the elements that the deck gives a boundary. They win
  /// over the sides of the bounding box.
  std::map<int, Boundary> surface_boundaries;

  int groups = 0;                   ///< zero if there are no materials, or with continuous energy
  GroupVector group_edges;          ///< eV, falling; empty if no material gives them
  std::vector<Material> materials;  ///< in the deck's order, then the built-in void
  Geometry geometry;
  std::vector<std::string> region_names;  ///< "regions.N" for a region without a name

  std::vector<int> region_volumes;  ///< the named volume that each is confined to, or -1
  std::vector<Source> sources;
  std::vector<Tally> tallies;
  std::optional<TimeOptions> time;

  /// What is allowed but probably not meant, each with its place, for the user to be told once.
  std::vector<std::string> warnings;

  /// Whether the materials are lists of nuclides.
  [[nodiscard]] bool has_continuous_energy() const {
    return materials.front().composition != nullptr;
  }
  /// Whether it has a source or an incoming flux.
  [[nodiscard]] bool is_driven() const;
};

/// The model's keys for the top map of the deck's schema: `title`, `include`, `define`, `domain`,
/// `mesh`, `boundaries`, `materials`, `parts`, `regions`, `sources`, `tallies` and `time`.
[[nodiscard]] std::vector<schema::Key> model_keys();

/// Builds the model from a checked deck, reading the libraries that it names. But for a mesh
/// file, which the root of `ranks` reads for them all, it allocates nothing by the cell. The deck
/// must outlive the model. Throws InputError.
[[nodiscard]] Model read_model(const deck::Value& deck,
                               const Communicator& ranks = Communicator(MPI_COMM_SELF));

}  // namespace quintet
