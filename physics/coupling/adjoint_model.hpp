#pragma once

#include <vector>

#include "physics/common/model.hpp"

namespace quintet::coupling {

/// The problem of Monte Carlo's model as transport needs it: on a mesh, in groups, and with `aim`
/// as its only tally. With continuous energy the groups lie between the rising `edges`, and the
/// materials are empty ones, to be replaced. Throws InputError.
[[nodiscard]] Model adjoint_model(const Model& exact, const Tally& aim,
                                  const std::vector<double>& edges);

/// Whether the importance for a tally comes in through the faces, and not from a volume.
[[nodiscard]] bool is_of_leakage(const Tally& aim);

/// Makes the faces that leak the only source, in the groups that the model's tally scores.
void shine_on_open_faces(Model& model);

/// Keeps in its group what would scatter to a faster one, which spares the solve its iterations.
void drop_upscatter(Material& material);

}  // namespace quintet::coupling
