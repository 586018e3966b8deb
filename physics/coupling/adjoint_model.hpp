#pragma once

#include <vector>

#include "physics/common/model.hpp"

// Builds the discrete-ordinates problem that CADIS and FW-CADIS solve for the importance. The
// `target` is the tally whose variance the weight windows are to reduce.
namespace quintet::coupling {

/// Converts Monte Carlo's model to one that physics/transport can solve: on a mesh, multigroup,
/// steady, and with `target` as its only tally. With continuous energy, the groups lie between the
/// ascending `edges` in eV, and the materials are empty placeholders for the caller to replace.
/// Throws InputError.
[[nodiscard]] Model adjoint_model(const Model& mc_model, const Tally& target,
                                  const std::vector<double>& edges);

/// Whether the tally's first score is leakage, in which case its adjoint source is on the boundary
/// and not in a volume.
[[nodiscard]] bool is_leakage_tally(const Tally& target);

/// Replaces the model's sources by the adjoint source of a leakage tally: a unit incoming flux on
/// every open face, in the groups that the tally scores.
void set_leakage_adjoint_source(Model& model);

/// Moves upscatter to the diagonal of the scattering matrices, so that the solve needs no upscatter
/// iterations.
void drop_upscatter(Material& material);

/// Gives a continuous-energy tally its response and energy bin for each group between the rising
/// `edges`, in eV. Without edges it is in groups already.
[[nodiscard]] Tally tally_in_groups(Tally tally, const std::vector<double>& edges);

}  // namespace quintet::coupling
