#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/mc/data/read_nuclide.hpp"
#include "physics/mc/neutron/continuous.hpp"
#include "physics/mc/tallies/layout.hpp"

// Loads the continuous-energy data of all materials onto the device.
namespace quintet::mc {

/// A material's expanded composition and the temperatures of its data, for the summary.
struct MaterialRecord {
  /// The temperature of a nuclide's data or of an S(alpha, beta) table, in K.
  struct DataTemperature {
    double kelvin = 0;
    /// The stored ones that it is made from: itself, one below it, or one on either side.
    std::vector<double> stored;
  };
  struct Entry {
    std::string nuclide;
    double density = 0;  ///< atoms per barn-cm
    DataTemperature temperature;
    std::string thermal;  ///< the name of its S(alpha, beta) table, if any
    DataTemperature thermal_temperature;
  };

  std::string name;
  double density = 0;  ///< g/cm3
  bool is_fissile = false;
  std::vector<Entry> entries;
  /// The total cross section in 1/cm at each of DataRequest::sampled_energies.
  std::vector<double> sampled_total;
};

/// A model's materials, with the data of a continuous-energy library.
struct NuclearData {
  ContinuousEnergy physics;
  std::vector<MaterialRecord> materials;  ///< all but void
  std::map<std::string, NuclideRecord> nuclides;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
  double work_bytes = 0;  ///< the host memory that loading needs beside the tables
  int nuclide_count = 0;  ///< each counts once for each temperature at which it is tabulated
};

struct DataRequest {
  std::filesystem::path index;  ///< the library's cross_sections.xml
  /// `mc.nearest_temperature`: the names of the data that are taken as they are stored.
  const deck::Value* nearest = nullptr;
  TemperatureRule method = TemperatureRule::broaden;
  double tolerance = 0;  ///< K; for the other methods
  bool has_probability_tables = true;
  std::vector<double> sampled_energies;  ///< eV
};

[[nodiscard]] Function1D response_function(const ResponseCurve& curve, TableArena& arena);

/// Not collective: each rank reads for itself. Throws InputError.
[[nodiscard]] NuclearData load_nuclear_data(const Model& model, const DataRequest& request,
                                            const std::vector<TallyScore>& tally_scores,
                                            TableArena& arena);

}  // namespace quintet::mc
