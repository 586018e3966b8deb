#pragma once

// Between a scalar flux by (group, cell) and the angular flux that a transient Sweeper stores.

#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

void set_isotropic(const Discretisation& space, const Array2<double>& scalar,
                   const Array3<double>& angular);

void integrate_directions(const Discretisation& space, const Array3<double>& angular,
                          const Array2<double>& scalar);

}  // namespace quintet::transport
