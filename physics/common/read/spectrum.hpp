#pragma once

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "physics/common/distribution.hpp"
#include "physics/common/material.hpp"

// The schema and the reader of a source's `energy`.

namespace quintet::read {

[[nodiscard]] schema::Schema spectrum_schema();
[[nodiscard]] Spectrum spectrum(const deck::Value& value);

/// Reads a spectrum and returns its fraction in each group. `edges` are the group edges in eV, in
/// descending order. Up to 1% of the spectrum may lie outside the groups, as the tail of a Watt
/// spectrum can; the fractions are then scaled up to sum to 1. Throws InputError if more does, or
/// if `edges` is empty.
[[nodiscard]] GroupVector group_fractions(const deck::Value& value, const GroupVector& edges);

}  // namespace quintet::read
