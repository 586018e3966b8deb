#pragma once

#include "physics/imc/run/surroundings.hpp"

namespace quintet::imc {

/// Returns the net energy, in erg, that the last step has put into cells at a surface which are far
/// thicker than the layer that radiation heats (docs/imc-methods.md, "Subcells"). Such cells take
/// too much. `time` is the middle of the step, in s.
[[nodiscard]] double unresolved_heat(const Surroundings& surroundings, double time);

}  // namespace quintet::imc
