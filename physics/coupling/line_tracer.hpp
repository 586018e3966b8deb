#pragma once

#include <optional>

#include "physics/common/model.hpp"
#include "physics/common/monte_carlo/ray.hpp"

namespace quintet::coupling {

/// Follows a straight line through a model's shapes and lattices, and through the mirrors and
/// periodic faces of its domain. Monte Carlo's navigator lives in device memory and gives no
/// normals; this serves the search for ducts, on the host.
class LineTracer {
 public:
  /// A piece of the line in one material.
  struct Piece {
    Ray ray;  ///< from its start
    double length = 0;
    int material = 0;
    Vector3 normal{};  ///< of the surface at its end, in either sense
  };

  /// The model must have a mesh, whose bounds end the line too.
  LineTracer(const Model& model, const Vector3& origin, const Vector3& direction);

  /// The next piece, or none once the line has left the model.
  [[nodiscard]] std::optional<Piece> next();

 private:
  /// Shortens `piece` to the nearest surface of a part, in whose coordinates the ray starts at
  /// `origin`, and sets its material.
  void enter_part(const Part& part, const Vector3& origin, Piece& piece) const;
  /// The same for a geometry of cells.
  void enter_cells(Piece& piece) const;
  void cross_boundary();

  const Model* model_;
  Box bounds_;
  double tolerance_ = 0;  ///< cm; a surface that is nearer than this has been passed
  Ray ray_;
  bool has_left_ = false;
};

/// The part of the domain's bounding box that the mesh covers; infinite along an omitted axis.
[[nodiscard]] Box meshed_bounds(const Model& model);

/// The longest line within that box, along the axes that the mesh has.
[[nodiscard]] double meshed_diagonal(const Model& model);

}  // namespace quintet::coupling
