#pragma once

#include "physics/common/coupling.hpp"

namespace quintet::coupling {

/// [transport, mc]: an adjoint solve gives Monte Carlo its weight windows and a biased source.
[[nodiscard]] Coupling variance_reduction();
/// [mhd, imc]: a gas that trades energy and momentum with thermal photons.
[[nodiscard]] Coupling radiating_gas();
/// [mhd, pic]: charged test particles in the fields of a gas.
[[nodiscard]] Coupling test_particles();

}  // namespace quintet::coupling
