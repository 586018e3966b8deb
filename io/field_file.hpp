#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "core/communicator.hpp"
#include "core/units.hpp"
#include "io/coarsener.hpp"
#include "io/field.hpp"
#include "io/particle_set.hpp"
#include "mesh/blocks/block_mesh.hpp"

namespace quintet {

class NodalMesh;

/// The metadata of one field file: its step and time, and its units.
struct Snapshot {
  std::int64_t step = 0;
  double time = 0;
  double dt = 0;  ///< the length of the latest step
  bool time_dependent = false;
  /// The pattern of the file names in its time series, with %T for the step; empty for a single
  /// file.
  std::string series_pattern;
  UnitSystem units;         ///< of the times, the mesh and the fields
  std::string length_unit;  ///< its name, such as "cm"
  std::string software_version;
  bool has_athdf_index = false;  ///< whether to write an .athdf file beside it, for yt
  const EdPicAttributes* ed_pic_attributes = nullptr;  ///< null unless the run is particle-in-cell
};

/// Whether the openPMD standard can describe `grid`: it must be uniform and Cartesian, with an
/// axis.
[[nodiscard]] bool is_openpmd_grid(const StructuredGrid& grid);

/// Collective. Writes `fields`, coarsened by `cells`, and `particles` to the HDF5 file `path`, with
/// an XDMF file beside it. The layout is openPMD's, and the file declares that standard if it can
/// describe the grid.
void write_field_file(const std::filesystem::path& path, const Snapshot& snapshot,
                      std::span<const Field> fields, const Coarsener& cells,
                      const Communicator& ranks, std::span<const ParticleSet> particles = {});

/// Collective. Writes fields on a refined mesh, coarsened by `factor` along each axis. `factor`
/// must divide the block size.
void write_block_file(const std::filesystem::path& path, const Snapshot& snapshot,
                      std::span<const Field> fields, const BlockMesh& mesh, int factor);

/// Collective. Writes fields at the nodes of an unstructured mesh.
void write_element_file(const std::filesystem::path& path, const Snapshot& snapshot,
                        std::span<const Field> fields, const NodalMesh& mesh);

}  // namespace quintet
