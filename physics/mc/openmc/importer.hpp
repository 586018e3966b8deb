#pragma once

#include "physics/common/importer.hpp"

namespace quintet::mc::openmc {

/// Reads a model of OpenMC's as a deck for `mc` (docs/openmc.md).
[[nodiscard]] Importer importer();

}  // namespace quintet::mc::openmc
