#pragma once

#include "physics/mhd/options.hpp"

namespace quintet::mhd {

/// Sets `options.faces` and `options.boundary_rules` from the model's boundary conditions.
/// At a reflecting wall the signs of the magnetic field follow the deck or, by default, the initial
/// field.
void choose_boundary_rules(const Model& model, Options& options);

}  // namespace quintet::mhd
