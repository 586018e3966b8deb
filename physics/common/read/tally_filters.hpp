#pragma once

#include <string>
#include <vector>

#include "io/deck/schema.hpp"
#include "physics/common/model.hpp"
#include "physics/common/tally_filters.hpp"

// The schemas and the readers of the keys that make a tally a product of filters. The readers throw
// InputError.

namespace quintet::read {

/// The keys that Monte Carlo adds to a tally. Their `mesh` replaces that of particle_bin_keys().
[[nodiscard]] std::vector<schema::Key> tally_filter_keys();

/// Whether a tally needs more than one kind of place, energy bins and time bins.
[[nodiscard]] bool needs_filters(const deck::Value& entry);

/// Turns a tally into a product of filters. Its shape, its `by`, its energy and time bins and its
/// scores have been read.
void tally_filters(const deck::Value& entry, const Model& model, Tally& tally);

// The rest are the parts of those, in tally_places.cpp, tally_mesh.cpp and tallies.cpp.

[[nodiscard]] std::vector<schema::Key> place_filter_keys();
void place_filters(const deck::Value& entry, const Model& model, const Tally& tally,
                   TallyFilters& filters);

[[nodiscard]] schema::Key tally_mesh_key();
/// Also sets Tally::mesh, which for a curved mesh is the box around it.
void mesh_filters(const deck::Value& mesh, const Model& model, Tally& tally, TallyFilters& filters);
/// Reads the edges of bins in an angle, which must lie from `least` to `most`.
[[nodiscard]] std::vector<double> angles_within(const deck::Value& value, std::vector<double> edges,
                                                double least, double most);

/// Reads a rectilinear mesh into Tally::mesh, and makes its cells the tally's places.
void tally_mesh(const deck::Value& mesh, const Model& model, Tally& tally);
/// `energy` is null for a single bin, the word `groups` for a bin per group, or the bins' edges.
void energy_bins(const deck::Value* energy, const Model& model, Tally& tally);
[[nodiscard]] schema::Schema energy_bins_schema();
[[nodiscard]] ResponseCurve response_curve(const deck::Value& table);
/// `beyond` says what holds outside the table.
[[nodiscard]] schema::Schema response_curve_schema(const std::string& beyond);

/// A filter with a bin for each item of `list`, in which the item's `number_of` scores.
template <class NumberOf>
[[nodiscard]] TallyFilter listed_filter(FilterKind kind, const deck::Value& list,
                                        const NumberOf& number_of) {
  TallyFilter filter{.kind = kind, .axis = {list.key()}};
  for (const deck::Value& item : list.items()) {
    const int number = number_of(item);
    if (number >= std::ssize(filter.bins_of)) filter.bins_of.resize(number + 1, -1);
    if (filter.bins_of[number] >= 0) item.fail("is listed twice; keep one");
    filter.bins_of[number] = filter.bins();
    filter.axis.labels.push_back(item.is_text() ? item.text()
                                                : list.key() + " " + std::to_string(number));
  }
  return filter;
}

}  // namespace quintet::read
