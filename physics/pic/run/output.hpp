#pragma once

#include "physics/common/package.hpp"
#include "physics/pic/plasma.hpp"

// Converts fields and particles for the output files: to SI, along the deck's axes. The conversions
// are collective.

namespace quintet::pic {

[[nodiscard]] std::vector<FieldDeclaration> declare_fields(const Options& options);
/// Describes the numerical methods for the attributes of openPMD's ED-PIC extension.
[[nodiscard]] EdPicAttributes ed_pic_attributes(const Options& options);

/// Whether values lie at their places on the Yee grid, or are averaged to the centres of the cells.
enum class Placement : std::uint8_t { staggered, centred };

/// Returns the fields listed in `names`, on the deck's cells in `box`. The current density is `lag`
/// seconds older than E and B.
[[nodiscard]] std::vector<Field> output_fields(const Plasma& plasma,
                                               const std::vector<std::string>& names,
                                               const IndexBox& box, double lag,
                                               Placement placement);

/// Returns the particles that `wanted` selects. Their momenta are `lag` seconds older than `time`.
[[nodiscard]] std::vector<ParticleSet> output_particles(const Plasma& plasma,
                                                        const ParticleSelection& wanted,
                                                        double time, double lag);

}  // namespace quintet::pic
