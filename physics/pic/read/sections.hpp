#pragma once

#include "physics/common/continuation.hpp"
#include "physics/common/log.hpp"
#include "physics/pic/options.hpp"

/// The schemas and the readers of the parts of the `pic` section, in the order in which they are
/// read.
namespace quintet::pic::sections {

/// Reads the mesh, the boundary conditions and the time step.
void read_grid(const deck::Value& deck, Options& options);

[[nodiscard]] schema::Schema species_schema();
void read_species(const deck::Value& section, Options& options);
/// Returns the index of the species that `name` refers to, or throws InputError.
[[nodiscard]] int find_species(const deck::Value& name, const Options& options);
/// Throws InputError unless the key of `entry` can name a dataset and a column of the history.
void check_name(const deck::Value& entry);
/// Reads a point that is given along the mesh's axes, or along all three, and returns it along the
/// solver's.
[[nodiscard]] Vector3 read_point(const deck::Value& list, const Options& options);

/// Adds the levels and transitions of a user's file.
void read_levels(const deck::Value& file, Atom& atom);

[[nodiscard]] schema::Schema laser_schema();
[[nodiscard]] Laser read_laser(const deck::Value& entry, Options& options);
/// Delays a window until the lasers have entered, or warns if its `start` is too early for that.
void fit_window_to_lasers(const deck::Value& section, Options& options);
/// Warns of each laser that a restart adds or changes too late for its pulse.
void warn_of_missed_lasers(const deck::Value& deck, const Options& options,
                           const Continuation& continuation, Log& log);

[[nodiscard]] schema::Schema histogram_schema();
[[nodiscard]] std::vector<Histogram> read_histograms(const deck::Value& section, Options& options);

}  // namespace quintet::pic::sections
