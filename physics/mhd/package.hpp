#pragma once

#include "physics/common/package.hpp"

namespace quintet::mhd {

/// Ideal magnetohydrodynamics and gas dynamics on blocks with adaptive refinement. Its runs are
/// each a Fluid.
[[nodiscard]] PackageType package_type();

/// Of the gas in the section `mhd`, unless that is isothermal.
[[nodiscard]] double adiabatic_index(const deck::Value& section);

}  // namespace quintet::mhd
