#pragma once

#include "physics/eigen/basis/sector_table.hpp"

namespace quintet::eigen {

/// Estimates the memory and time of the stored and of the factorised Hamiltonian, without listing
/// the basis. Times are those of one core, and serve only to choose between the two.
struct CostEstimate {
  /// `particle_ranks` has the particle rank of each force: 2 for two-body, 3 for three-body.
  CostEstimate(const SectorTable& sector_table, const Basis& basis,
               const std::vector<int>& particle_ranks);

  /// Estimates the most entries of a vector that any of `ranks` MPI ranks imports. `ranks` may be
  /// infinite. A rank imports the entries that its share of the factorised product reads.
  [[nodiscard]] double import_entries(double ranks) const;
  /// Returns the memory for imported vectors that the factorised product needs on that rank.
  [[nodiscard]] double import_bytes(double ranks) const;

  double dimension;
  bool has_limits;                  ///< whether the space is truncated
  double elements = 0;              ///< the nonzero elements in one triangle of the matrix
  double channel_matrix_bytes = 0;  ///< for the forces' dense M-scheme matrices
  double job_bytes = 0;             ///< for the factorised product's work lists, over all ranks
  double fetched = 0;               ///< entries imported by all ranks together, if each imports few
  /// The entries that a rank may import however small its share of the work, with a row and a
  /// column of each proton-by-neutron block of the basis.
  double min_import = 0;
  double scratch_bytes = 0;       ///< for each thread
  double build_seconds = 0;       ///< to build the stored matrix
  double stored_seconds = 0;      ///< for one stored product with one vector
  double factorised_seconds = 0;  ///< for one factorised product with one vector
};

}  // namespace quintet::eigen
