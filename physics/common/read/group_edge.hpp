#pragma once

#include <span>

#include "io/deck/value.hpp"

namespace quintet::read {

/// The index of the group edge that `energy` stands for. The edges rise or fall, and energies
/// beyond them stand for the outermost. Throws InputError at `where` for one that lies inside a
/// group.
[[nodiscard]] int matching_edge(double energy, std::span<const double> edges, const char* unit,
                                const deck::Value& where);

}  // namespace quintet::read
