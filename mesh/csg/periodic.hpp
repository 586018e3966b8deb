#pragma once

namespace quintet::csg {

class Geometry;

/// Pairs the periodic surfaces, and finds the translation or rotation from each to its partner.
/// Throws InputError if there is none, or if a boundary condition is where it cannot act.
void prepare_boundary_conditions(Geometry& geometry);

}  // namespace quintet::csg
