#pragma once

#include <vector>

#include "core/linear/multigrid.hpp"
#include "physics/transport/acceleration/vertex_numbering.hpp"

namespace quintet::transport {

/// The one-group diffusion equation -div D grad f + sigma f = q, with f at the vertices of the
/// cells, where the diffusion limit of diamond difference has it (Alcouffe 1977). A cell's value is
/// the mean of its corners; this filter keeps the acceleration effective in thick cells.
class VertexDiffusion {
 public:
  /// By cell.
  struct Coefficients {
    std::vector<double> diffusion;
    std::vector<double> removal;
  };

  VertexDiffusion(const Discretisation& space, const Coefficients& typical);

  [[nodiscard]] Multigrid::Matrix prepare(const Coefficients& coefficients);

  /// Sets q, per cm3 by cell.
  void set_source(const Vector& density);
  /// Adds a current that enters through one side, by face cell.
  void add_current(int axis, int side, const Vector& current);
  void solve(const Multigrid::Matrix& matrix);
  /// The solution by cell.
  void cell_means(const Vector& means) const;
  /// The solution by face cell, on one side.
  void face_means(int axis, int side, const Vector& means) const;

  /// The vertices of this rank's cells, as kernels see them.
  struct Lattice {
    Kokkos::Array<int, 3> cells;
    Kokkos::Array<int, 3> vertices;
    Array1<int> row;  ///< in the matrix
  };

 private:
  [[nodiscard]] std::vector<double> assemble(const Coefficients& coefficients) const;

  const Discretisation* space_;
  VertexNumbering numbering_;
  Lattice lattice_;
  Multigrid multigrid_;
  Vector solution_;
};

}  // namespace quintet::transport
