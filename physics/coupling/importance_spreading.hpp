#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/source/importance_map.hpp"

namespace quintet::coupling {

enum class Solution : std::uint8_t { forward, adjoint };

/// Extends an importance that is known along ducts into the material around them, by the neutrons
/// that scatter their way there. It solves the multigroup diffusion equation, which is far cheaper
/// than a second adjoint solve (docs/coupling-methods.md, Streaming). A forward flux spreads alike.
class ImportanceSpreading {
 public:
  /// Both must outlive this object. Of the map it uses the mesh and the energy bins.
  ImportanceSpreading(const Model& model, Solution solution, const mc::ImportanceMap& map);

  /// Returns the scattered part of the importance. `collisions` is the streaming part times the
  /// total cross section. Both are laid out as the values of the map.
  [[nodiscard]] std::vector<double> scattered(const std::vector<double>& collisions) const;

 private:
  /// The cross sections of the materials in a cell, mixed by volume.
  struct Medium {
    GroupVector total;
    GroupVector forward;  ///< the first Legendre moment of the scattering within a group
    GroupMatrix scatter;
  };
  struct Equations;

  void find_gap_widths();
  [[nodiscard]] Equations equations_of(int group) const;

  const Model* model_;
  Solution solution_;
  const mc::ImportanceMap* map_;
  std::array<int, 3> strides_;  ///< between neighbouring cells of the map, by axis
  std::vector<Medium> media_;
  std::vector<int> medium_of_cell_;
  /// By cell, the least width in cm of the thin material around it; infinite in a wall.
  std::vector<double> gap_widths_;
};

}  // namespace quintet::coupling
