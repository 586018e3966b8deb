#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "physics/mc/data/material_tables.hpp"
#include "physics/mc/data/tallied_reactions.hpp"
#include "physics/mc/data/temperatures.hpp"
#include "physics/mc/data/unresolved.hpp"
#include "physics/mc/neutron/nuclide.hpp"

namespace quintet::mc {

/// What the host remembers of a nuclide, since it cannot read the device's tables. Energies are in
/// eV.
struct NuclideRecord {
  /// `absent` means that the file counts delayed neutrons in its yield, but does not describe them.
  enum class Delayed : std::uint8_t { given, none, absent };

  int number = 0;  ///< Nuclide::number
  double lowest_energy = 0;
  double highest_energy = 0;
  double last_total = 0;  ///< the total cross section at the highest energy, in barns
  bool is_fissile = false;
  double fission_energy = 0;
  bool has_fission_release = false;  ///< see Nuclide::fission_release
  Delayed delayed = Delayed::none;
  std::map<int, TalliedReaction> tallied;  ///< by MT
  /// Whether its probability tables could not be brought to a temperature that was asked for.
  bool has_cold_tables = false;
};

/// Reads a nuclide from OpenMC's HDF5 format, and makes its tables at any number of temperatures.
/// They share the distributions of the emitted neutrons. All members throw Error.
class NuclideReader {
 public:
  /// Nuclide::tallied will have the cross section of each MT number in `tallied`. `first` is any of
  /// the stored temperatures, best one that will be needed.
  NuclideReader(hdf5::Group data, const Temperature& first, std::vector<int> tallied,
                TableArena& arena);

  void leave_out_probability_tables() { has_probability_tables_ = false; }

  /// `number` is Nuclide::number. The result has a curve only if it is `for_table`.
  [[nodiscard]] HostNuclide at(const TemperatureChoice& temperature, int number,
                               const Numbers& sampled_energies, bool for_table);

  [[nodiscard]] const NuclideRecord& record() const { return record_; }

 private:
  /// What a collision does with a reaction.
  enum class Role : std::uint8_t { none, elastic, absorption, fission, inelastic };
  struct Channel {
    std::string name;  ///< in the file
    Role role = Role::none;
    Reaction reaction;
  };

  void add(const hdf5::Group& reaction, Channel& channel, int mt);
  void add_elastic(const hdf5::Group& reaction, const std::vector<hdf5::Group>& neutrons);
  Reaction read_fission(const hdf5::Group& reaction, const std::vector<hdf5::Group>& neutrons);
  const PointwiseData& stored(const Temperature& temperature);
  [[nodiscard]] std::vector<int> broadened_reactions(const PointwiseData& cold) const;
  [[nodiscard]] std::vector<MicroscopicCrossSections> sums_of(const PointwiseData& data) const;
  /// The total, fission and capture cross sections.
  [[nodiscard]] PointwiseData principal_reactions(const PointwiseData& data) const;
  [[nodiscard]] ReactionSet reaction_set(Role role, const PointwiseData& data) const;
  std::optional<HostProbabilityTables> tables_at(const TemperatureChoice& temperature);

  hdf5::Group data_;
  std::vector<int> tallied_;
  TableArena* arena_;
  ReactionList list_;
  std::vector<Channel> channels_;                ///< in the order of `list_`
  std::map<std::string, PointwiseData> stored_;  ///< by Temperature::key
  /// The neutrons from a fission, prompt and delayed; unset if the file gives none.
  std::optional<HostFunction1D> nu_;
  Nuclide shared_;  ///< the members that do not depend on the temperature
  NuclideRecord record_;
  bool has_probability_tables_ = true;
};

/// A nuclide's mass in neutron masses. Throws Error.
[[nodiscard]] double read_mass(const hdf5::Group& data);

}  // namespace quintet::mc
