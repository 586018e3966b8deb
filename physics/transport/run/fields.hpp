#pragma once

#include <string>
#include <vector>

#include "io/field.hpp"
#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// The names of the fields that a transport run can write.
[[nodiscard]] std::vector<FieldDeclaration> declare_fields(const Model& model);

/// Computes the fields of declare_fields() from a scalar flux by (group, cell).
[[nodiscard]] std::vector<Field> make_fields(const Model& model, const Discretisation& space,
                                             const Array2<double>& flux);

/// The net current, by axis and then group, times `scale`. It is found from the P1 moments of the
/// sum of `parts`, such as the collided and the uncollided flux.
[[nodiscard]] Field make_current(const Model& model, const Discretisation& space,
                                 const std::vector<Array3<double>>& parts, double scale);

}  // namespace quintet::transport
