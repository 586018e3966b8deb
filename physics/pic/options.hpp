#pragma once

#include <cassert>
#include <optional>
#include <string>
#include <vector>

#include "mesh/blocks/tree.hpp"
#include "physics/common/formula.hpp"
#include "physics/common/model_support.hpp"
#include "physics/common/particles/particle.hpp"
#include "physics/pic/atomic/atom.hpp"
#include "physics/pic/pointwise/gaussian_beam.hpp"
#include "physics/pic/pointwise/pushers.hpp"
#include "physics/pic/pointwise/shapes.hpp"
#include "physics/pic/solver_frame.hpp"

// The `pic` section of the deck, checked and typed. Unless a comment says otherwise, axes are the
// solver's: the deck's, permuted cyclically so that those of a 1D or 2D mesh come first. In the
// solver's units, the time step, c, m_e, e and the permittivity of vacuum are 1 (see SolverFrame).

namespace quintet::pic {

/// The boundary conditions for fields and for particles on one face of the domain.
struct FaceBoundary {
  enum class Fields : std::uint8_t { periodic, absorb, conductor };
  enum class Particles : std::uint8_t { periodic, absorb, reflect };

  Fields fields = Fields::periodic;
  Particles particles = Particles::periodic;
};

/// Expressions in SI. `origins` has the deck value of each, for messages, or null for a default.
struct Expressions {
  std::vector<Expression> values;
  std::vector<const deck::Value*> origins;

  [[nodiscard]] bool is_empty() const { return values.empty(); }
};

/// The density, drift and temperature with which a species fills the mesh, and how it is sampled.
struct Profile {
  /// The indices of the expressions. The number density is in 1/m3 and the temperature in K. The
  /// drift momentum is u = p / (m c), and its three components are along the deck's axes.
  static constexpr int density = 0;
  static constexpr int momentum = 1;
  static constexpr int temperature = 4;
  static constexpr int count = 5;

  Expressions expressions;
  int per_cell = 0;  ///< macroparticles per cell; zero if the species has no density
  /// Particles along each axis of a cell; unset for random positions.
  std::optional<Index3> lattice;
  bool is_quiet = true;     ///< a quiet start: thermal momenta are stratified, in opposite pairs
  double inflow_speed = 0;  ///< the drift along the moving window's axis, in m/s
};

struct Species {
  std::string name;
  double mass = 1;    ///< in m_e
  double charge = 0;  ///< in e; for an atom, the initial charge state
  Pusher pusher = Pusher::boris;
  bool is_test = false;  ///< test particles feel the fields, but deposit no current
  bool is_mobile = true;
  /// Whether a fixed opposite charge stands where it starts; unset if the rules decide.
  std::optional<bool> is_neutralised;
  Profile profile;
  std::vector<particles::Particle> listed;  ///< the deck's single particles, without ids

  /// Set if the species is ionized or excited. The integer Particle::state, which each
  /// macroparticle carries, is then the index of its atomic level.
  std::optional<Atom> atom;
  int electrons = -1;  ///< the index of the species that receives freed electrons
  bool field_ionization = false;
  /// Set if collisional-radiative kinetics is on, in which free electrons ionize, excite and
  /// recombine with the species. Its value says which kinds of recombination are included.
  std::optional<Recombination> kinetics;

  /// The Particle::state with which the particles are loaded.
  [[nodiscard]] int first_state() const { return atom ? static_cast<int>(charge) : 0; }
  [[nodiscard]] bool has_electron_mass() const { return std::abs(mass - 1) < 1e-9; }
  [[nodiscard]] bool is_electron() const { return charge == -1 && has_electron_mass(); }
};

/// A laser pulse that is injected in one direction from a plane of nodes normal to `axis`.
struct Laser {
  GaussianBeam beam;  ///< its fields are in the solver's units
  int axis = 0;
  /// The plane's index, counted from the domain's low corner at t = 0. The plane stays fixed in the
  /// laboratory when a moving window carries the domain on.
  int node = 0;
};

/// Binary Coulomb collisions between two species, or within one.
struct Collision {
  std::array<int, 2> species{};  ///< indices into Options::species
  double coulomb_log = 0;        ///< zero if it is computed for each pair
  int interval = 1;              ///< the steps between collisions
};

struct MovingWindow {
  double start = 0;               ///< s
  double speed = 0;               ///< m/s
  bool waits_for_lasers = false;  ///< whether the deck leaves `start` to them
};

struct Histogram {
  struct Axis {
    int value = 0;  ///< the index of a quantity in diagnostics/quantities.hpp
    int bins = 0;
    bool is_logarithmic = false;
    std::optional<std::array<double, 2>> range;  ///< in SI; if not set, it spans the particles
  };

  std::string name;
  int species = 0;
  std::vector<Axis> axes;
  std::optional<Condition> where;  ///< if set, only particles for which it is not zero are counted
  std::optional<double> every;     ///< the time between snapshots, in s
  double snapshots = 1;            ///< the most that the run keeps
  const deck::Value* entry = nullptr;  ///< in the deck, for messages; null for a default histogram
};

struct Options {
  const Model* model = nullptr;
  SolverFrame frame;
  /// Indexed by axis and then by side, with 0 for the low one.
  std::array<std::array<FaceBoundary, 2>, 3> faces;
  int pml_thickness = 0;  ///< of a perfectly matched layer (PML), in cells
  Index3 block{};         ///< the cells of a block along each axis
  RootBlocks roots;       ///< the grid of blocks, which is never refined
  /// The solver's mesh: the domain, its PML cells, and then padding up to a whole number of blocks.
  StructuredGrid grid;

  particles::Precision precision = particles::Precision::full;
  int shape = 2;  ///< the order of the particle shape, from 1 to 3
  GatherScheme gather;
  int smoothing = 0;            ///< passes of the binomial filter
  bool has_self_fields = true;  ///< false if no species deposits current
  int gauss_interval = 0;       ///< the steps between checks of Gauss's law
  int balance_interval = 0;     ///< the steps between attempts at load balancing

  /// Each holds the components of E and then of B, or is empty if the deck gives none.
  Expressions initial;
  Expressions external;
  /// False if the run began with a version whose PML damped all of the initial fields.
  bool has_guide_fields = true;
  std::vector<Species> species;
  std::vector<Laser> lasers;
  std::vector<Collision> collisions;
  std::optional<MovingWindow> window;
  std::vector<Histogram> histograms;
  std::vector<std::string> warnings;

  /// Whether a species deposits current, and so acts on the fields.
  [[nodiscard]] bool is_source(const Species& which) const {
    return has_self_fields && !which.is_test;
  }
  /// The thickness in cells of the PML beyond a face; zero unless the face absorbs fields.
  [[nodiscard]] int pml_cells(int axis, int side) const {
    assert(axis >= 0 && axis < 3 && (side == 0 || side == 1));
    return faces[axis][side].fields == FaceBoundary::Fields::absorb ? pml_thickness : 0;
  }
  [[nodiscard]] bool has_pml() const;
  /// The number of steps in the whole run, and the time in s at which they end.
  [[nodiscard]] double step_count() const;
  [[nodiscard]] double duration() const { return step_count() * frame.time_step; }
  /// The number of cells by which the moving window advances in the run, capped to fit an int.
  [[nodiscard]] double window_travel() const;
  /// Whether ionization gives electrons to the species with this index.
  [[nodiscard]] bool receives_electrons(int index) const;
  /// Whether the deck gives that species a density from which particles are to be expected.
  [[nodiscard]] bool expects_particles(int index) const;
  /// Returns the warning that no particle has been loaded from that density. `when` is empty, or
  /// starts with a space.
  [[nodiscard]] std::string empty_species_warning(int index, const std::string& when = {}) const;
  /// Records a warning about a value that is allowed but probably not meant.
  void warn(const deck::Value& value, const std::string& text) {
    warnings.push_back(value.where().text() + ": " + value.path() + ": " + text);
  }
  /// Warns, and returns true, if `what` happens at a `time` in s that the run does not reach.
  bool warn_if_late(const deck::Value& value, const std::string& what, double time,
                    const std::string& outcome);
  /// Warns of each histogram whose `every` is longer than `end`, in s.
  void warn_of_late_histograms(double end);
  /// Sets `block`, and `roots` and `grid` to match.
  void set_block_size(const Index3& block_cells);
};

[[nodiscard]] schema::Schema options_schema();
/// The schemas of the deck's `mesh`, `boundaries` and `time` sections for this package.
[[nodiscard]] ModelSupport model_support();

/// Throws InputError. The deck and the model must outlive the options. The time step is the
/// deck's, or `longest_step` in s if that is shorter.
[[nodiscard]] Options read_options(const deck::Value& deck, const Model& model,
                                   double longest_step = unbounded);

}  // namespace quintet::pic
