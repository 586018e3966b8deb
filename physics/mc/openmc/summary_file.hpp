#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/deck/value.hpp"
#include "physics/common/model.hpp"

namespace quintet::mc::openmc {

/// What a material is made of, with continuous energy.
struct MaterialContents {
  std::vector<std::string> nuclides;
  std::vector<double> densities;  ///< atoms per barn-cm
  std::vector<std::string> thermal_tables;
};

/// Writes OpenMC's summary.h5 from one rank, if the deck asks for it. `contents` is by material, or
/// empty with groups. Returns a warning if the format cannot describe the deck.
[[nodiscard]] std::optional<std::string> write_summary_file(
    const std::filesystem::path& folder, const deck::Value& deck, const Model& model,
    const std::vector<MaterialContents>& contents);

}  // namespace quintet::mc::openmc
