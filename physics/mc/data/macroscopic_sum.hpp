#pragma once

#include <span>
#include <vector>

#include "physics/mc/data/arrays.hpp"
#include "physics/mc/neutron/macroscopic_table.hpp"

// Sums the cross sections of many nuclides on the host, for a MacroscopicTable.
namespace quintet::mc {

/// Cross sections that are linear between rising energies, and constant beyond the ends. An energy
/// that repeats is a jump, at which the last value holds.
struct CrossSectionCurve {
  Numbers energies;  ///< eV
  std::vector<FlightCrossSections> values;
};

/// A nuclide's cross sections per atom, less those that its probability tables replace.
/// `micro_xs` is given at `energies`, as is `other_absorption` of ProbabilityTables.
[[nodiscard]] CrossSectionCurve curve_without_bands(
    const Nuclide& nuclide, const Numbers& energies,
    const std::vector<MicroscopicCrossSections>& micro_xs,
    const PartialCrossSection& other_absorption);

struct CurveTerm {
  const CrossSectionCurve* curve = nullptr;
  double density = 0;  ///< atoms per barn-cm
};

/// The sum of two or more terms, which is exact since it has the points of them all.
[[nodiscard]] CrossSectionCurve sum_of_curves(std::span<const CurveTerm> terms);

}  // namespace quintet::mc
