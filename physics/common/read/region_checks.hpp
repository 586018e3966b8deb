#pragma once

#include "physics/common/model.hpp"

// Warns of regions that have no effect, or another than their author would expect.

namespace quintet::read {

/// Warns of each of the deck's `regions` that lies outside the domain or the mesh, or that later
/// ones cover wholly.
void warn_of_hidden_regions(const deck::Value& regions, Model& model);

/// Does the same within a lattice cell, for the entry of `parts` that has this index in the
/// geometry.
void warn_of_hidden_regions_in_part(const deck::Value& regions, int part, Model& model);

/// If the first region serves as the domain, warns of each later one that it cuts off. This needs
/// the boundaries, since a shape may be meant to cross a plane of symmetry.
void warn_of_regions_beyond_first(const deck::Value& deck, Model& model);

}  // namespace quintet::read
