#pragma once

#include <string>

#include "physics/mc/openmc/xml.hpp"

namespace quintet::mc::openmc {

/// The YAML of a tally's `energy_function`, from OpenMC's filter.
[[nodiscard]] std::string energy_function_of(const Element& filter);

}  // namespace quintet::mc::openmc
