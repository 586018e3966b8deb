#pragma once

#include <string>

#include "physics/common/source_laws.hpp"
#include "physics/mc/source/source_terms.hpp"

// Where the sites of a source may lie, and the kinds of run that cannot take its laws.
namespace quintet::mc {

/// Sets the materials and the paths of each of the deck's sources, from its `material` and `only`.
/// `fissile` is by material.
void confine_sources(const Model& model, const std::vector<char>& fissile,
                     std::vector<SourceTerm>& source_terms);

/// Whether plain rejection finds sites of the source in its one subvolume, at one attempt in
/// `attempts` or better. The answer comes from a fixed seed, so that every run gives the same.
[[nodiscard]] bool is_found_by_rejection(const Model& model, const SourceTerm& source_term,
                                         int attempts);

/// A box around all the positions of a law.
[[nodiscard]] Box position_bounds(const PositionLaw& law);

/// Throws InputError if a source has one of `keys`, with `problem` as the message.
void refuse_source_keys(const Model& model, const std::vector<std::string>& keys,
                        const std::string& problem);

}  // namespace quintet::mc
