#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace quintet {

/// The methods of a particle-in-cell run, in the words of openPMD's ED-PIC extension.
struct PicMethods {
  std::string field_solver;
  std::array<std::array<std::string, 2>, 3> field_boundaries;  ///< by axis and side
  std::array<std::array<std::string, 2>, 3> particle_boundaries;
  int smoothing_passes = 0;
  int shape = 0;
  std::string interpolation;
};

/// Some of one rank's particles of a species, as a package publishes them: positions in the unit of
/// its mesh, and the rest in SI. A column is fetched only when it is written, so that the host
/// never holds them all.
struct ParticleSet {
  /// The momentum and the charge are those of one real particle, and the weight counts them.
  enum class Column : std::uint8_t { x, y, z, momentum_x, momentum_y, momentum_z, weight, charge };

  std::string name;
  std::int64_t count = 0;
  double mass = 0;
  std::optional<double> charge;  ///< if all have the same
  double momentum_time_offset = 0;
  std::string pusher;  ///< in the words of ED-PIC
  std::string deposition;
  std::function<std::vector<double>(Column)> column;
  std::function<std::vector<std::uint64_t>()> ids;
};

}  // namespace quintet
