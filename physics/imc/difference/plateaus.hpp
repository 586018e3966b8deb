#pragma once

#include <vector>

#include "physics/imc/difference/reference_field.hpp"

namespace quintet::imc {

/// Proposes reference fields for cells whose radiation has the comoving energy densities `levels`.
/// A plateau is a median of the levels, so it matches a uniform region exactly, whatever lies
/// beside it. The result does not depend on the number of threads.
[[nodiscard]] std::vector<Plateaus> propose_plateaus(const Array1<const double>& levels,
                                                     const Array1<const double>& volumes);

}  // namespace quintet::imc
