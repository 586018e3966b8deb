#pragma once

#include <memory>
#include <vector>

#include "io/deck/schema.hpp"
#include "physics/common/model.hpp"
#include "physics/common/source_laws.hpp"

// The schema and the readers of the keys of a source that only Monte Carlo takes.
namespace quintet::read {

[[nodiscard]] std::vector<schema::Key> source_law_keys();
/// Returns null if the source's `entry` has none of those keys.
[[nodiscard]] std::shared_ptr<const SourceLaws> source_laws(const deck::Value& entry,
                                                            const Model& model);

/// Reads the neutrons of one of OpenMC's source files or statepoints, with their energies in eV.
/// A statepoint of a multigroup run has the numbers of groups in their place, which `has_groups`
/// tells.
[[nodiscard]] std::vector<SourceSite> site_file(const deck::Value& file, bool& has_groups);

}  // namespace quintet::read
