#pragma once

#include "physics/transport/discretisation.hpp"
#include "physics/transport/grid/lagged_layout.hpp"

namespace quintet::transport {

/// The grid, the directions and the lagged faces (whose inflow is taken from the previous sweep) of
/// one rank. It holds no array over the cells, so
/// it is cheap enough to build for an estimate of memory.
struct GridSetup {
  GridSetup(SubCells grids, const Options& options);

  [[nodiscard]] DiscretisationInfo info(const Options& options) const;
  [[nodiscard]] bool nodal() const { return sub_cells.scheme.nodal; }

  SubCells sub_cells;
  SweepGrid grid;
  std::vector<Direction> directions;  ///< of the first octant
  AngleLayout angle_layout;
  LaggedLayout lagged;
};

/// The discretisation on one rank's box of a structured grid, whose "cells" are the sub-cells of
/// sub_cells.hpp. Its FaceValues are indexed by 2 * axis + side, then (group, face cell), and its
/// leakage is a current per cm2.
class GridSpace final : public GridSetup, public Discretisation {
 public:
  GridSpace(SubCells grids, const Communicator& ranks, const Options& options,
            const CellPieces& pieces);

  /// The cells or sub-cells of the solve. These two have the axes in the order x, y, z, while
  /// `grid` has the sweep's.
  const StructuredGrid& xyz_grid;
  const GridPartition& partition;
  AngleTables angles;
  std::array<Vector, 3> areas;  ///< by axis, the area of each face cell normal to it

  /// Arrays of zeros for this rank's part of every open (vacuum or incoming) boundary.
  [[nodiscard]] FaceValues open_faces(const std::string& label) const;
  [[nodiscard]] Array3<double> lagged_flux(const Vector& state, const LaggedFace& face) const {
    return lagged.flux(layout.lagged(state), face);
  }

  [[nodiscard]] double product_integral(const Array2<double>& first,
                                        const Array2<double>& second) const override;
  [[nodiscard]] double inflow(const FaceValues& incoming) const override;
  [[nodiscard]] std::vector<double> outflow(const FaceValues& leakage,
                                            const FaceValues* factor) const override;
  [[nodiscard]] double lagged_rate(const Vector& state) const override;
  [[nodiscard]] Array2<double> on_deck_mesh(const Array2<double>& rows) const override;
  [[nodiscard]] Mixtures deck_mixtures() const override;
  [[nodiscard]] FieldPoint point_of(std::int64_t cell) const override;
  [[nodiscard]] std::string describe(std::int64_t cell) const override;
  [[nodiscard]] std::unique_ptr<Sweeper> make_sweeper(bool transient) const override;
  [[nodiscard]] std::unique_ptr<DiffusionSolver> make_diffusion(
      const DiffusionCoefficients& typical) const override;
  void checkpoint_rows(CheckpointIo& io, const std::string& name,
                       const Array2<double>& rows) const override;
  void checkpoint_lagged(CheckpointIo& io, const Vector& state) const override;
};

}  // namespace quintet::transport
