#pragma once

#include "physics/mhd/step/stage.hpp"

// The two sets of loops around the one arithmetic. Each takes the listed blocks through a stage.

namespace quintet::mhd {

/// For CPUs: SIMD pencils within tiles that fit the cache. No flux reaches main memory.
void advance_in_pencils(const Stage& stage, const Array1<int>& blocks);

/// For GPUs: a team for each bundle of pencils, one axis at a time.
void advance_in_teams(const Stage& stage, const Array1<int>& blocks);

}  // namespace quintet::mhd
