#pragma once

#include "physics/mhd/step/stage.hpp"

// The two sets of loops around the one arithmetic. Each takes the listed blocks through a stage,
// and keeps its work space in `scratch` from one call to the next.

namespace quintet::mhd {

/// For CPUs: SIMD pencils within tiles that fit the cache. No flux reaches main memory.
void advance_in_pencils(const Stage& stage, const Array1<int>& blocks, Array1<double>& scratch);

/// For GPUs: a thread for each face, and then one for each cell.
void advance_whole_blocks(const Stage& stage, const Array1<int>& blocks, Array1<double>& scratch);

}  // namespace quintet::mhd
