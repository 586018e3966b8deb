#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mesh/blocks/padded.hpp"
#include "physics/common/particles/migration.hpp"
#include "physics/pic/options.hpp"
#include "physics/pic/pointwise/gather_deposit.hpp"

namespace quintet::pic {

/// The ghost cells below and above a block: as far as a cubic shape reaches once its particle has
/// crossed into the next cell.
inline constexpr GhostDepth ghost_depth{2, 3};

/// A non-owning view of one species on one rank, for kernels. It is valid until the species' store
/// gains or loses particles.
struct SpeciesView {
  particles::ParticleArrays arrays;
  const particles::Tile* tiles = nullptr;
  int tile_count = 0;
  double mass = 1;                  ///< in m_e
  double charge = 0;                ///< in e
  const double* charges = nullptr;  ///< indexed by level; null if the charge cannot change

  /// A slot is a particle's index in `arrays`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double charge_of(std::int64_t slot) const {
    return charges != nullptr ? charges[arrays.state(slot)] : charge;
  }
  /// The particle's cell in the whole mesh.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index3 cell(int tile, std::int64_t slot) const {
    return arrays.cell(slot, tiles[tile].in_mesh);
  }
};

constexpr Index3 operator+(const Index3& a, const Index3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

/// What is taken to cancel the charge of a species. Checkpoints hold these numbers.
enum class Neutraliser : std::uint8_t {
  nothing,             ///< it starts with its own fields
  fixed_background,    ///< an immobile opposite charge where it starts
  uniform_background,  ///< an immobile opposite charge that fills a periodic box evenly
  other_species,
  not_needed  ///< it starts with no charge, or makes no fields
};

/// The state of a run on one rank: its blocks, their fields and their particles.
class Plasma {
 public:
  /// Starts with zero fields and no particles. `loads` has the expected work of each block of the
  /// whole mesh. The options must outlive the plasma.
  Plasma(const Options& options, const Communicator& ranks, std::span<const double> loads);

  [[nodiscard]] const Options& options() const { return *options_; }
  [[nodiscard]] const BlockMesh& mesh() const { return blocks_->mesh; }
  [[nodiscard]] const particles::ParticleTiling& tiling() const { return blocks_->tiling; }
  [[nodiscard]] const Communicator& ranks() const { return mesh().ranks(); }
  [[nodiscard]] int species_count() const { return static_cast<int>(stores.size()); }
  [[nodiscard]] SpeciesView species_view(int species) const;
  /// Returns an array of zeros on this rank's blocks, with ghost cells.
  [[nodiscard]] PaddedArray make_array(const std::string& label, int variables) const {
    return {label, mesh(), ghost_depth, variables};
  }
  /// Formats a position for messages, such as "x = 1e-06, y = 0".
  [[nodiscard]] std::string describe_position(const Index3& cell, const Vector3& offset) const;

  /// Collective. Redistributes the blocks, with their fields and particles, to balance these loads.
  void redistribute(std::span<const double> loads);

  SolverFrame frame;
  /// E and B at the current time. If there is a perfectly matched layer (PML), six more variables
  /// follow, with the first of Berenger's two split parts of each component. Between steps, the
  /// ghost cells of E and B are valid.
  PaddedArray fields;
  PaddedArray external;  ///< the external E and B; empty if there are none
  PaddedArray current;   ///< the current density J of the last step
  PaddedArray residual;  ///< the initial div E - rho; see diagnostics/gauss.hpp
  /// The particles of each species. Positions are at the current time, and momenta half a step
  /// earlier, except at the start.
  std::vector<particles::Store> stores;
  /// The particles that have left the domain and still carry a current; see departures.hpp. A
  /// weight includes the size of the charge, and the state is 1 if that is negative. Unset if none
  /// can leave.
  std::optional<particles::Store> departing;
  particles::Migration migration;
  std::vector<Neutraliser> neutralisers;  ///< by species, as found at the start
  /// The uniform E along a moving window's axis that lies ahead of it; see fields/window_front.hpp.
  double field_ahead = 0;

 private:
  struct Blocks {
    Blocks(const Options& options, const Communicator& ranks, std::span<const double> loads);

    BlockMesh mesh;
    particles::ParticleTiling tiling;
    std::optional<particles::ParticleTiling> with_pml;  ///< the tiling of `departing`
  };

  const Options* options_;
  std::unique_ptr<Blocks> blocks_;
  /// By species and level; empty unless the species is an atom.
  std::vector<Array1<double>> charges_;
};

/// The sum of the solved and the external fields, which is what the gather reads.
struct TotalFields {
  PaddedLayout layout;
  const double* solved;
  const double* external;  ///< null if there are no external fields

  explicit TotalFields(const Plasma& plasma)
      : layout(plasma.fields.layout),
        solved(plasma.fields.values.data()),
        external(plasma.external.values.data()) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double operator()(int block, int which,
                                                              const Index3& point) const {
    // The two arrays have the same cells, but with a PML the solved one has more variables per
    // block.
    const std::int64_t within = layout.indexer(0).at(which, point);
    const std::int64_t before = block * layout.variable_stride;
    const double value = solved[before * layout.variables + within];
    return external != nullptr ? value + external[before * variable::count + within] : value;
  }
};

}  // namespace quintet::pic
