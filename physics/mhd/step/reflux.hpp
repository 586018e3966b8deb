#pragma once

#include <optional>

#include "physics/mhd/step/lifted_flux.hpp"
#include "physics/mhd/step/stage.hpp"

namespace quintet::mhd {

/// Collective. Refluxing (docs/mhd-methods.md, eq. 23): corrects each coarse cell beside finer
/// ones, so that it has used the mean of their fluxes in place of its own. That mean then replaces
/// its recorded flux, so this can be called again whenever some of the fine fluxes have changed.
void reflux(const Stage& stage, FluxRegisters& registers, std::optional<LiftedFlux>& lifted);

}  // namespace quintet::mhd
