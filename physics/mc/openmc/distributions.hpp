#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "physics/mc/openmc/xml.hpp"

namespace quintet::mc::openmc {

/// The variables whose distributions a deck spells in a way of their own.
enum class Variate : std::uint8_t { energy, radius, other };

/// The YAML of one of OpenMC's univariate distributions, cut to the two bounds in `between` if
/// there are any.
[[nodiscard]] std::string distribution_yaml(const Element& element, Variate variate,
                                            const std::vector<double>& between = {});

}  // namespace quintet::mc::openmc
