#pragma once

#include <cstdint>
#include <vector>

#include "core/communicator.hpp"
#include "physics/common/model.hpp"

namespace quintet {

/// Where a source lies among one rank's cells.
struct SourceCells {
  std::vector<std::int64_t> cells;  ///< numbers within the IndexBox, rising
  /// The volume of the source in each. For a point, each cell's share of 1: a point on a face is
  /// split evenly between the cells that meet there.
  std::vector<double> volumes;
  std::vector<Box> bounds;                 ///< of the source within each cell
  std::vector<std::int64_t> global_cells;  ///< numbers within the whole grid
  double total_volume = 0;                 ///< over all ranks
  Communicator ranks;                      ///< those that share the source
  bool is_cylindrical = false;
};

/// Collective. Throws InputError if the source lies in no cell of the mesh.
[[nodiscard]] SourceCells source_cells(const Model& model, const Source& source,
                                       const IndexBox& box, const Communicator& communicator);

/// Completes `cells` that hold this rank's volume alone, and throws as source_cells() does.
void share_among(const Communicator& ranks, const Source& source, SourceCells& cells);

/// Collective. The particles per second that the source emits in each of its cells, as
/// [group * cells.size() + i], averaged over [start, end]; at that instant if the two are equal.
/// Divide by a cell's volume for its mean rate density. Throws InputError on every rank if an
/// expression gives a value that is negative or not finite.
[[nodiscard]] std::vector<double> source_rates(const Source& source, const SourceCells& cells,
                                               double start = 0, double end = 0);

}  // namespace quintet
