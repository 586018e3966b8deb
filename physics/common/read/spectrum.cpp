// The schema and the reader of a source's `energy`. Energies are in eV, and group edges descend.

#include "physics/common/read/spectrum.hpp"

#include <fmt/format.h>

#include "physics/common/read/distribution.hpp"

namespace quintet::read {

using deck::Value;

schema::Schema spectrum_schema() {
  const schema::Schema energy = schema::number().in("eV");
  return schema::either(
      {energy.above(0), distribution_map(energy.at_least(0), /*is_energy=*/true)});
}

Spectrum spectrum(const Value& value) {
  return distribution(value, {0, unbounded});
}

GroupVector group_fractions(const Value& value, const GroupVector& edges) {
  if (edges.empty()) {
    value.fail("no material gives `group_edges`; add them, or give a `spectrum` by group");
  }
  const Spectrum emitted = spectrum(value);
  GroupVector shares;
  for (std::size_t group = 0; group + 1 < edges.size(); ++group) {
    shares.push_back(emitted.cumulative_fraction(edges[group]) -
                     emitted.cumulative_fraction(edges[group + 1]));
  }
  if (total_of(shares) < 0.99) {
    value.fail(fmt::format("{:.3g}% of it lies outside the groups, which span {:g} to {:g} eV",
                           100 * (1 - total_of(shares)), edges.back(), edges.front()));
  }
  return normalised(shares);
}

}  // namespace quintet::read
