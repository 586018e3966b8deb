#pragma once

#include <string>
#include <vector>

#include "io/field.hpp"
#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

[[nodiscard]] std::vector<std::string> field_names(const Model& model);

/// Those fields, for a scalar flux by (group, cell).
[[nodiscard]] std::vector<Field> make_fields(const Model& model, const Discretisation& space,
                                             const Array2<double>& flux);

/// From the sum of some moments of the flux, times `scale`.
[[nodiscard]] Field make_current(const Model& model, const Discretisation& space,
                                 const std::vector<Array3<double>>& parts, double scale);

}  // namespace quintet::transport
