#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "physics/common/material.hpp"

namespace quintet {

/// One data set of a library, or a mixture of several. The material has its prompt and delayed
/// fission data, and sum_prompt_and_delayed() must be called to complete it.
struct MgxsData {
  Material material;
  /// The P0 scattering matrix divided by the multiplicity, so that it counts collisions and not the
  /// neutrons that leave them.
  GroupMatrix scatterings;
};

/// Reads an OpenMC multigroup cross-section (MGXS) library, in HDF5 format version 1. Any fault in
/// the file throws an Error that names the HDF5 object.
class MgxsLibrary {
 public:
  explicit MgxsLibrary(const std::filesystem::path& path);

  [[nodiscard]] std::vector<std::string> names() const { return file_.members(); }
  /// Returns the temperatures at which a data set is stored, in kelvin and in ascending order.
  [[nodiscard]] std::vector<int> temperatures(const std::string& name) const;
  /// Whether a data set is that of a nuclide, in barns, and not that of a material, in 1/cm.
  [[nodiscard]] bool is_microscopic(const std::string& name) const;
  /// Reads one data set at a stored temperature. Anything that had to be approximated or left out
  /// is described in `remarks`.
  [[nodiscard]] MgxsData read(const std::string& name, int temperature,
                              std::vector<std::string>& remarks) const;

 private:
  hdf5::File file_;
  int groups_ = 0;
  int families_ = 0;   ///< the number of delayed-neutron precursor families
  GroupVector edges_;  ///< the group edges in eV, in descending order
};

struct MgxsNuclide {
  MgxsData data;
  double density = 0;  ///< atoms per barn-cm
};

/// Returns the macroscopic data of a mixture of one or more nuclides of a library.
[[nodiscard]] MgxsData mixture_of(std::span<const MgxsNuclide> nuclides);

/// Replaces the scattering of every group by what OpenMC's Monte Carlo samples from the data.
/// Throws Error if a group absorbs more than its total.
void balance_as_openmc(MgxsData& data);
/// As balance_as_openmc(), but only for the groups whose absorption and scattering do not add up to
/// their total. A large difference is described in `remarks`.
void balance_where_needed(MgxsData& data, std::vector<std::string>& remarks);

}  // namespace quintet
