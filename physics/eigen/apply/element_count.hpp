#pragma once

#include "physics/eigen/basis/sector_table.hpp"

namespace quintet::eigen {

/// Estimates the elements in one triangle of the stored Hamiltonian: the pairs of basis states that
/// differ in at most `particle_rank` nucleons. It samples the basis without listing it, and gives
/// the same result on every rank.
[[nodiscard]] double estimate_elements(const SectorTable& sector_table, const Basis& basis,
                                       int particle_rank);

/// Returns the number of ways to choose `chosen` of `count` things.
[[nodiscard]] double binomial(int count, int chosen);

}  // namespace quintet::eigen
