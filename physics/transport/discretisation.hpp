#pragma once

#include "core/communicator.hpp"
#include "physics/transport/medium.hpp"
#include "physics/transport/options.hpp"
#include "physics/transport/state_layout.hpp"

namespace quintet::transport {

/// By 2 * axis + side, then (group, face cell). It is empty for a face that has no such values.
using FaceValues = Kokkos::Array<Array2<double>, 6>;

/// The shape of the discrete problem on one rank. It holds nothing by the cell.
struct Shapes {
  Shapes(const Model& model, const Decomposition& decomposition, const Options& options);

  SweepGrid grid;
  Harmonics harmonics;
  std::vector<Direction> directions;
  AngleLayout angle_layout;
  StateLayout layout;
};

/// Space, angle and energy as one rank holds them. Nothing in it changes during a run.
struct Discretisation : Shapes {
  Discretisation(const Model& model, const Decomposition& decomposition, const Communicator& ranks,
                 const Options& options, const CellPieces& pieces);

  Communicator communicator;
  Decomposition partition;
  AngleTables angles;
  Medium medium;
  Array2<double> total;         ///< (group, cell)
  Vector volumes;               ///< zero in the padding
  std::array<Vector, 3> areas;  ///< of the face cells across each axis

  /// Zeros on this rank's part of every open boundary.
  [[nodiscard]] FaceValues open_faces(const std::string& label) const;
  /// By 2 * the deck's axis + side: the sum over all ranks, groups and face cells of area times
  /// `density` times `factor`, if given.
  [[nodiscard]] std::array<double, 6> face_integrals(const FaceValues& density,
                                                     const FaceValues* factor = nullptr) const;
  /// The sum over all ranks, groups and cells of volume times `density` times `factor`, if given.
  [[nodiscard]] double integral(const Array2<double>& density,
                                const Array2<double>& factor = {}) const;
};

}  // namespace quintet::transport
