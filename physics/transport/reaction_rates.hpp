#pragma once

#include <functional>

#include "physics/transport/medium.hpp"

namespace quintet::transport {

/// Folds a scalar flux with cross sections, to give a few reaction rates per cm3 in every cell.
class ReactionRates {
 public:
  /// The cross section for (material, reaction, group).
  using Section = std::function<double(const Material&, int, int)>;

  ReactionRates(const Medium& medium, int reactions, const Section& section);

  /// Replaces the cross sections.
  void set(const Medium& medium, const Section& section);

  /// (reaction, cell), from a flux by (group, cell). The next call overwrites it.
  const Array2<double>& operator()(const Array2<double>& flux) const;

 private:
  Medium::Packs packs_;
  Array3<double> sections_;  ///< (material, reaction, group)
  Array2<double> rates_;
};

}  // namespace quintet::transport
