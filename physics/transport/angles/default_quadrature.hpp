#pragma once

#include "physics/common/model.hpp"
#include "physics/transport/angles/quadrature.hpp"

namespace quintet::transport {

/// The quadrature for a deck that names none, chosen from the model's geometry and optical sizes
/// (docs/transport.md, "Directions"). It resolves scattering of the Legendre order given.
[[nodiscard]] QuadratureOptions default_quadrature(const Model& model, int scattering_order);

/// Whether the geometry holds a void, or a material of which it is less than a mean free path
/// across.
[[nodiscard]] bool has_streaming(const Model& model);

/// Whether a region is a duct: long, along an axis, and nearly transparent beside some other one.
[[nodiscard]] bool is_duct(const Model& model, const Region& region);

/// Whether an axis of the mesh is periodic, or has two mirrors.
[[nodiscard]] bool has_endless_axis(const Model& model);

}  // namespace quintet::transport
