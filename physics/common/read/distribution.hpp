#pragma once

#include <array>

#include "io/deck/schema.hpp"
#include "io/deck/value.hpp"
#include "mesh/geometry/shape.hpp"
#include "physics/common/distribution.hpp"

// The schema and the reader of the distribution of one variable of a source.
namespace quintet::read {

/// The form of a distribution that is written as a map. `value` is that of the variable. An energy
/// has `lines` in place of `values`, and also Watt's and Maxwell's spectra.
[[nodiscard]] schema::Schema distribution_map(const schema::Schema& value, bool is_energy);
/// A single value, an interval [low, high], or such a map.
[[nodiscard]] schema::Schema distribution_schema(const schema::Schema& value);

/// A normal distribution is cut to the values that are `possible`.
[[nodiscard]] Distribution distribution(const deck::Value& value,
                                        std::array<double, 2> possible = {-unbounded, unbounded});

}  // namespace quintet::read
