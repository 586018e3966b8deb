#include "physics/mc/data/nuclear_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/suggest.hpp"
#include "physics/mc/data/arrays.hpp"
#include "physics/mc/data/composition.hpp"
#include "physics/mc/data/read_thermal.hpp"

namespace quintet::mc {
namespace {

using deck::Value;

double kelvin_of(const Value& material) {
  constexpr double room_temperature = 293.6;
  return material.has("temperature") ? material["temperature"].number() : room_temperature;
}

MaterialRecord::DataTemperature described(const TemperatureChoice& choice) {
  MaterialRecord::DataTemperature result{choice.kelvin, {choice.below->kelvin()}};
  if (choice.above != nullptr) result.stored.push_back(choice.above->kelvin());
  return result;
}

/// Calls `read`, and reports a fault in a data file as bad input at the deck's entry that asks for
/// it.
template <class Read>
auto report_errors_at(const Value& entry, const Read& read) {
  try {
    return read();
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    entry.fail(fmt::format("its data cannot be used: {}", error.what()));
  }
}

/// Reads each nuclide and S(alpha, beta) table once for each temperature, however many materials
/// use it. All materials are first added, then the nuclides are read, and then the materials made.
class NuclearDataLoader {
 public:
  NuclearDataLoader(const DataRequest& request, const std::vector<TallyScore>& tally_scores,
                    TableArena& arena)
      : request_(&request), library_(request.index), arena_(&arena) {
    std::vector<ScoreDefinition> score_definitions;
    for (const TallyScore& tally_score : tally_scores) {
      auto& definition = score_definitions.emplace_back();
      definition.score = tally_score.score;
      if (tally_score.score == Score::response) {
        definition.response = response_function(tally_score.tally->response_curve, arena);
      }
      if (tally_score.name == "heating") definition.fission_parts = FissionRelease::charged_parts;
      if (tally_score.name == "heating_local")
        definition.fission_parts = FissionRelease::local_parts;
      if (definition.fission_parts > 0 || tally_score.score == Score::fission_q_prompt ||
          tally_score.score == Score::fission_q_recoverable)
        add_tallied(FissionRelease::mt);
      // MT is ENDF's number of a reaction; 0 means that the score names none.
      definition.mt = tally_score.mt;
      if (definition.mt != 0) definition.reaction = add_tallied(definition.mt);
    }
    data.physics.score_definitions = arena.keep(score_definitions);
    read_nearest();
  }

  void add_material(const Value& material) {
    const MassOf mass_of = [&](const std::string& name, const Value& entry) {
      return find_nuclide(name, entry).mass;
    };
    MaterialRecord& record = data.materials.emplace_back(MaterialRecord{.name = material.key()});
    for (const Constituent& part : constituents(material, library_, mass_of, data.warnings)) {
      Wanted& nuclide = find_nuclide(part.nuclide, *part.entry);
      const TemperatureChoice choice =
          choose(material, part.nuclide, nuclide.stored, TemperatureRule::broaden);
      if (choice.is_stored || request_->method == TemperatureRule::broaden) {
        nuclide.choices.emplace(choice.kelvin, choice);
      } else {
        // tables_for() mixes the two.
        for (const Temperature* end : {choice.below, choice.above})
          nuclide.choices.emplace(end->kelvin(),
                                  TemperatureChoice{end->kelvin(), end, nullptr, true});
      }
      record.entries.push_back({part.nuclide, part.density, described(choice)});
      record.density += mass_density(part.density, nuclide.mass);
    }
    if (std::ssize(record.entries) <
        (material.has("thermal") ? min_tabulated_in_moderator : min_tabulated_nuclides))
      return;
    for (const MaterialRecord::Entry& entry : record.entries)
      nuclides_.at(entry.nuclide).may_be_summed = true;
  }

  void read_nuclides() {
    double least = unbounded;
    double most = 0;
    for (auto& named : nuclides_) {
      if (named.second.choices.empty()) continue;
      report_errors_at(*named.second.entry, [&] { tabulate(named.first, named.second); });
      least = std::min(least, data.nuclides.at(named.first).highest_energy);
      most = std::max(most, data.nuclides.at(named.first).highest_energy);
    }
    // Evaluations, and the fission spectra in them, reach at least 20 MeV. A nuclide whose data
    // end sooner must not cut the spectra of the others.
    data.physics.highest_energy = std::max(least, std::min(most, 2e7));
  }

  HostMaterial make_material(const Value& material, MaterialRecord& record) {
    std::vector<Mixture<ThermalScattering>> thermal(record.entries.size());
    if (const Value* tables = material.find("thermal")) {
      for (const Value& table : tables->items()) bind(material, table, thermal, record);
    }
    record.sampled_total.resize(request_->sampled_energies.size());
    HostMaterial components;
    for (std::size_t i = 0; i < record.entries.size(); ++i) {
      const MaterialRecord::Entry& entry = record.entries[i];
      record.is_fissile = record.is_fissile || data.nuclides.at(entry.nuclide).is_fissile;
      if (thermal[i].empty()) thermal[i] = {{{}, 1}};
      for (const auto& [table, share] : tables_for(entry)) {
        for (const auto& [bound, bound_share] : thermal[i])
          components.push_back({table, entry.density * share * bound_share, bound});
        for (std::size_t j = 0; j < record.sampled_total.size(); ++j)
          record.sampled_total[j] += entry.density * share * table->sampled_total[j];
      }
    }
    return components;
  }

  NuclearData data;

 private:
  /// Data at one or two temperatures, each with its share of the atoms. Dividing the atoms so
  /// interpolates the cross sections and the distributions alike.
  template <class Data>
  using Mixture = std::vector<std::pair<Data, double>>;

  /// A nuclide that the materials name. The maps are by temperature in K.
  struct Wanted {
    const Value* entry = nullptr;  ///< the first that names it, for messages
    int number = 0;                ///< Nuclide::number
    double mass = 0;               ///< in neutron masses
    std::vector<Temperature> stored;
    std::map<double, TemperatureChoice> choices;
    std::map<double, HostNuclide> tables;
    bool may_be_summed = false;  ///< whether a material has it among enough others for a table
  };

  /// Returns the reaction's index in Nuclide::tallied.
  int add_tallied(int mt) {
    if (std::ranges::count(tallied_, mt) == 0) tallied_.push_back(mt);
    return static_cast<int>(std::ranges::find(tallied_, mt) - tallied_.begin());
  }

  void read_nearest() {
    if (request_->nearest == nullptr) return;
    for (const Value& item : request_->nearest->items()) {
      const std::string& name = item.text();
      nearest_.insert(name);
      if (name == "all" || library_.nuclides().contains(name) ||
          library_.thermal_tables().contains(name)) {
        continue;
      }
      item.fail(fmt::format("{} has no nuclide or thermal table {}; name one that it has, or `all`",
                            library_.index().string(), name));
    }
  }

  hdf5::Group open(const Library::Files& files, const std::string& name) {
    const std::filesystem::path& file = files.at(name);
    if (std::ranges::count(data.files, file) == 0) data.files.push_back(file);
    return open_data(file, name);
  }

  Wanted& find_nuclide(const std::string& name, const Value& entry) {
    if (const auto known = nuclides_.find(name); known != nuclides_.end()) return known->second;
    Wanted wanted = report_errors_at(entry, [&] {
      const hdf5::Group group = open(library_.nuclides(), name);
      return Wanted{&entry, static_cast<int>(nuclides_.size()), read_mass(group),
                    stored_temperatures(group)};
    });
    return nuclides_[name] = std::move(wanted);
  }

  [[nodiscard]] TemperatureChoice choose(const Value& material, const std::string& name,
                                         const std::vector<Temperature>& stored,
                                         TemperatureRule rule) const {
    const double kelvin = kelvin_of(material);
    if (nearest_.contains("all") || nearest_.contains(name)) rule = TemperatureRule::nearest;
    const bool is_as_stored =
        request_->method != TemperatureRule::broaden && rule != TemperatureRule::nearest;
    const TemperatureChoice choice =
        is_as_stored ? choose_stored(stored, kelvin, request_->method, request_->tolerance)
                     : choose_temperature(stored, kelvin, rule);
    if (choice.below != nullptr) return choice;
    std::vector<double> kelvins;
    for (const Temperature& one : stored) kelvins.push_back(one.kelvin());
    const Value& culprit = material.has("temperature") ? material["temperature"] : material;
    if (is_as_stored) {
      culprit.fail(
          fmt::format("{} is stored at {:.0f} K, which is not within {:g} K of {:g} K. Use "
                      "a library that has it, raise mc.temperature_tolerance, or set "
                      "mc.temperature_method to broaden",
                      name, fmt::join(kelvins, ", "), request_->tolerance, kelvin));
    }
    culprit.fail(fmt::format(
        "{0} cannot be brought to {1:g} K: it is stored at {2:.0f} K, and {3}. Use a library "
        "that spans this temperature, or accept the nearest data with "
        "mc.nearest_temperature: [{0}]",
        name, kelvin, fmt::join(kelvins, ", "),
        rule == TemperatureRule::broaden ? "Doppler broadening cannot be undone"
                                         : "a thermal table can only be interpolated"));
  }

  void tabulate(const std::string& name, Wanted& wanted) {
    NuclideReader reader(open(library_.nuclides(), name), *wanted.choices.begin()->second.below,
                         tallied_, *arena_);
    if (!request_->has_probability_tables) reader.leave_out_probability_tables();
    std::set<double> kelvins;
    for (const auto& [kelvin, choice] : wanted.choices) kelvins.insert(kelvin);
    for (const double kelvin : tabulated_temperatures(kelvins)) {
      wanted.tables[kelvin] = reader.at(wanted.choices.at(kelvin), wanted.number,
                                        request_->sampled_energies, wanted.may_be_summed);
      data.nuclide_count += 1;
    }
    data.nuclides[name] = reader.record();
    data.nuclides[name].number = wanted.number;
    if (!reader.record().has_cold_tables) return;
    data.warnings.push_back(fmt::format(
        "{} has too few resolved resonances to show how its probability tables broaden, so those "
        "stay at a stored temperature",
        name));
  }

  [[nodiscard]] Mixture<const HostNuclide*> tables_for(const MaterialRecord::Entry& entry) const {
    const double kelvin = entry.temperature.kelvin;
    const auto above = nuclides_.at(entry.nuclide).tables.lower_bound(kelvin);
    if (above->first == kelvin) return {{&above->second, 1}};
    const auto below = std::prev(above);
    const double share = (kelvin - below->first) / (above->first - below->first);
    return {{&below->second, 1 - share}, {&above->second, share}};
  }

  Mixture<ThermalScattering> thermal_tables(const hdf5::Group& group, const std::string& name,
                                            const TemperatureChoice& choice) {
    const auto at = [&](const Temperature& temperature) {
      const auto [table, is_new] = thermals_.try_emplace({name, temperature.key});
      if (is_new) table->second = read_thermal(group, temperature.key, *arena_);
      return table->second;
    };
    if (choice.is_stored) return {{at(*choice.below), 1}};
    const double start = choice.below->kelvin();
    const double share = (choice.kelvin - start) / (choice.above->kelvin() - start);
    return {{at(*choice.below), 1 - share}, {at(*choice.above), share}};
  }

  /// Attaches an S(alpha, beta) table to the nuclides of a material that it applies to.
  void bind(const Value& material, const Value& table,
            std::vector<Mixture<ThermalScattering>>& thermal, MaterialRecord& record) {
    // An entry of a map is a table's name and the fraction of the atoms that it binds.
    const std::string& name = table.is_number() ? table.key() : table.text();
    const double fraction = table.is_number() ? table.number() : 1;
    if (!library_.thermal_tables().contains(name)) {
      std::vector<std::string> names;
      for (const auto& [other, file] : library_.thermal_tables()) names.push_back(other);
      table.fail(fmt::format("{} has no thermal table {}{}. {}", library_.index().string(), name,
                             names.empty() ? "" : suggestion(name, names), where_to_get_data));
    }
    report_errors_at(table, [&] {
      const hdf5::Group group = open(library_.thermal_tables(), name);
      const std::vector<Temperature> stored = stored_temperatures(group);
      const TemperatureChoice choice = choose(material, name, stored, TemperatureRule::interpolate);
      const std::vector<std::string> bound = group.text_attribute_list("nuclides");
      for (std::size_t i = 0; i < record.entries.size(); ++i) {
        MaterialRecord::Entry& entry = record.entries[i];
        if (std::ranges::count(bound, entry.nuclide) == 0) continue;
        if (!entry.thermal.empty())
          table.fail(entry.thermal + " already binds " + entry.nuclide + "; keep one");
        thermal[i] = thermal_tables(group, name, choice);
        for (auto& [bound_table, share] : thermal[i]) share *= fraction;
        if (fraction < 1) thermal[i].push_back({{}, 1 - fraction});
        entry.thermal = name;
        entry.thermal_temperature = described(choice);
      }
      if (std::ranges::count(record.entries, name, &MaterialRecord::Entry::thermal) > 0) return;
      table.fail(fmt::format("this table is for {}, which the material lacks; remove it",
                             fmt::join(bound, ", ")));
    });
  }

  const DataRequest* request_;
  Library library_;
  TableArena* arena_;
  std::vector<int> tallied_;       ///< the MT numbers that tallies name
  std::set<std::string> nearest_;  ///< the data that are taken as they are stored
  std::map<std::string, Wanted> nuclides_;
  /// By name and Temperature::key.
  std::map<std::pair<std::string, std::string>, ThermalScattering> thermals_;
};

}  // namespace

Function1D response_function(const ResponseCurve& curve, TableArena& arena) {
  // In the order of ResponseCurve::Interpolation.
  constexpr std::array laws{Interpolation::log_log, Interpolation::linear,
                            Interpolation::histogram};
  const InterpolationRange range{static_cast<int>(curve.energies.size()),
                                 laws.at(static_cast<std::size_t>(curve.interpolation))};
  return HostFunction1D{curve.energies, curve.values, {range}}.kept_in(arena);
}

NuclearData load_nuclear_data(const Model& model, const DataRequest& request,
                              const std::vector<TallyScore>& tally_scores, TableArena& arena) {
  NuclearDataLoader loader(request, tally_scores, arena);
  // The last material is void, which has no nuclides.
  const std::size_t count = model.materials.size() - 1;
  for (std::size_t i = 0; i < count; ++i) loader.add_material(*model.materials[i].composition);
  loader.read_nuclides();
  std::vector<HostMaterial> materials(count + 1);
  for (std::size_t i = 0; i < count; ++i)
    materials[i] = loader.make_material(*model.materials[i].composition, loader.data.materials[i]);
  // The tables of the materials may take as much memory as the nuclides' own data. The budget must
  // not depend on the machine, since a table changes which random numbers a collision draws.
  constexpr double least_budget = 32e6;
  const KeptMaterials kept =
      keep_materials(materials, std::max(arena.bytes(), least_budget), arena);
  loader.data.physics.materials = kept.materials;
  loader.data.work_bytes = kept.work_bytes;
  return std::move(loader.data);
}

}  // namespace quintet::mc
