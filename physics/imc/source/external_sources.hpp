#pragma once

#include <array>
#include <vector>

#include "physics/common/source_cells.hpp"
#include "physics/common/source_watch.hpp"

namespace quintet::imc {

/// The part of one source that lies in one cell during one step.
struct SourceSite {
  Box bounds;              ///< the box in which its photons start
  double energy = 0;       ///< erg
  double temperature = 0;  ///< keV, of its Planck spectrum
  double start = 0;        ///< when it starts to emit, in s from the start of the step
  double end = 0;          ///< when it stops, on the same clock
  int cell = 0;
  int source = -1;  ///< its index in Model::sources; -1 for the initial radiation
};

/// The energy that all external sources supply in one step, as photons or directly as heat.
struct StepSources {
  std::vector<SourceSite> radiation;
  std::vector<SourceSite> heating;
  std::array<double, 6> black_bodies{};  ///< keV: the hottest on each face of the mesh
  bool has_volume_sources = false;       ///< whether a source of given power emits photons too

  /// The energy of all sites, in erg.
  [[nodiscard]] double energy() const;
};

/// The deck's volume, point and surface sources, mapped onto the cells. Every rank has all of them.
class ExternalSources {
 public:
  /// Throws InputError if a source covers no part of the mesh.
  explicit ExternalSources(const Model& model);

  /// Throws InputError if an expression goes out of range.
  [[nodiscard]] StepSources during(double time, double dt);
  /// Whether during() finds the energy of every source whose formula depends on time, to 1% or to
  /// within `negligible` erg. It misses a pulse that is much shorter than the step.
  [[nodiscard]] bool resolves(double time, double dt, double negligible) const;
  /// Estimates the highest temperature up to the time `end` of each black body that shines, in keV.
  [[nodiscard]] std::vector<double> peak_temperatures(double end) const;
  /// By cell, bit 2 * axis + side is set if a black body lies on that face.
  [[nodiscard]] std::vector<std::uint8_t> lit_faces() const;
  [[nodiscard]] const std::vector<SourceCells>& places() const { return places_; }
  [[nodiscard]] const SourceWatch& watch() const { return watch_; }

 private:
  const Model& model_;
  std::vector<SourceCells> places_;  ///< by source; for a surface source, `volumes` are areas
  SourceWatch watch_;
};

}  // namespace quintet::imc
