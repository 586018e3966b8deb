#pragma once

#include "physics/imc/run/solver.hpp"

// Chooses the subcells into which optically thick cells are cut (docs/imc-methods.md, "Subcells").
namespace quintet::imc {

/// The most cells that a mesh of `cells` may be cut into.
[[nodiscard]] double max_subcells(double cells, const Options& options);

/// Returns the deck's grid with the edges of the subcells added. `solver` holds the initial state
/// on the deck's grid, and `hottest` is its highest temperature in keV. It warns if max_subcells()
/// is too few.
[[nodiscard]] StructuredGrid cut_thick_cells(const RunContext& run_context, const Options& options,
                                             const Solver& solver, double hottest);

}  // namespace quintet::imc
