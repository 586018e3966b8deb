#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/neutron/chunk_tracker.hpp"
#include "physics/mc/tracking/weight_windows.hpp"

// The `mc` section of a deck, as typed options.
namespace quintet::mc {

enum class Mode : std::uint8_t { fixed_source, eigenvalue, transient };

/// The statistical errors at which a steady run may stop (OpenMC's triggers).
struct PrecisionTarget {
  /// The standard deviation of k to reach.
  std::optional<double> k_sigma;
  /// If set, each of its bins that has scored must reach `relative_error`, which is sigma / mean.
  const Tally* tally = nullptr;
  double relative_error = 0;
  std::optional<double> k_relative_error;
  const deck::Value* tallies = nullptr;  ///< the list of further ones, if any
  /// The errors are tested after so many active batches, and then at this interval. An error from
  /// fewer than 10 is too rough to stop on.
  int least_batches = 10;
  int interval = 1;

  [[nodiscard]] bool is_set() const {
    return k_sigma || k_relative_error || tally != nullptr || tallies != nullptr;
  }
};

/// The group structure and Legendre order of the multigroup library that a run writes.
struct MgxsOptions {
  std::vector<double> edges;  ///< eV, rising; empty if no library is written
  int order = 0;
};

struct Options {
  Mode mode = Mode::fixed_source;
  std::int64_t particles = 0;  ///< in a batch, on all ranks together
  int inactive = 0;            ///< batches; zero unless it is an eigenvalue run
  int active = 0;              ///< batches that are scored
  std::uint64_t seed = 0;
  bool has_fixed_batches = false;  ///< whether an unconverged source only gets a warning
  LoopOptions loop;
  bool on_mesh = false;         ///< whether particles are tracked through mesh cells, not shapes
  bool has_cell_means = false;  ///< whether `points` are means over mesh cells, not point values
  /// The most paths between events in one history; a particle that needs more is counted as lost.
  std::int64_t max_segments = 0;
  bool implicit_capture = false;
  bool has_fission_neutrons = true;
  double energy_cutoff = 0;        ///< eV
  double time_cutoff = unbounded;  ///< s
  WeightWindowOptions windows;
  /// Whether the windows are to be scaled to the source particles.
  bool has_relative_windows = false;
  /// Where the deck gives the weight windows, for messages.
  Location windows_location;
  PrecisionTarget target;
  const Tally* cadis_tally = nullptr;  ///< the tally that CADIS optimises; null without CADIS
  MgxsOptions multigroup;
  std::optional<StructuredGrid> entropy_mesh;
  std::optional<double> power;  ///< W
  const deck::Value* initial_flux = nullptr;
  /// A function of time; a transient's fission yield is divided by 1 - reactivity.
  Expression reactivity{0};
  Location reactivity_location;
  bool tracks_time = false;  ///< true in a transient, or if a tally has time bins
};

[[nodiscard]] schema::Schema options_schema();

/// The path of the continuous-energy library's cross_sections.xml, from the deck or from
/// $OPENMC_CROSS_SECTIONS.
[[nodiscard]] std::filesystem::path library_path(const deck::Value& section);

/// `is_fissile` says whether any material is fissile. Throws InputError.
[[nodiscard]] Options read_options(const deck::Value& deck, const Model& model, bool is_fissile,
                                   std::vector<std::string>& warnings);

/// Whether the deck asks for mesh fields, and for the field `group_flux`. These are separate from
/// read_options(), because all tallies must be known before the nuclear data are read.
[[nodiscard]] bool wants_fields(const deck::Value& deck, const Model& model);
[[nodiscard]] bool wants_group_flux(const deck::Value& deck, const Model& model);

}  // namespace quintet::mc
