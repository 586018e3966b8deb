// Reads a material that names an OpenMC multigroup library, choosing its data sets and
// temperature.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/suggest.hpp"
#include "physics/common/mgxs.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

std::string choose_name(const Value& entry, const std::vector<std::string>& names) {
  if (const Value* name = entry.find("name")) return names[index_of(*name, names, "data set")];
  if (names.size() == 1) return names[0];
  if (std::ranges::count(names, entry.key()) > 0) return entry.key();
  entry.fail(fmt::format("add `name` to choose a data set of the library{}",
                         suggestion(entry.key(), names)));
}

/// Reads a data set at the material's temperature. Between two stored ones it is their mixture,
/// which interpolates every cross section linearly.
MgxsData read_at_temperature(const Value& entry, const MgxsLibrary& library,
                             const std::string& name, std::vector<std::string>& remarks) {
  constexpr double room = 294;      // K
  constexpr double tolerance = 10;  // K
  const std::vector<int> stored = library.temperatures(name);
  const Value* given = entry.find("temperature");
  if (given == nullptr && stored.size() == 1) return library.read(name, stored[0], remarks);
  const double wanted = given != nullptr ? given->number() : room;
  const auto distance = [&](int kelvin) { return std::abs(kelvin - wanted); };
  const int nearest = std::ranges::min(stored, {}, distance);
  const bool is_between = wanted > stored.front() && wanted < stored.back();
  if (distance(nearest) <= (is_between ? 1 : tolerance))
    return library.read(name, nearest, remarks);
  if (!is_between) {
    (given != nullptr ? *given : entry)
        .fail(fmt::format("the library has no data within {} K of {:.0f} K, nor on both sides of "
                          "it; set `temperature` to or between {} K",
                          tolerance, wanted, fmt::join(stored, " K, ")));
  }
  const auto above = std::upper_bound(stored.begin(), stored.end(), wanted);
  const double share = (wanted - above[-1]) / (above[0] - above[-1]);
  const std::vector<MgxsNuclide> ends{{library.read(name, above[-1], remarks), 1 - share},
                                      {library.read(name, above[0], remarks), share}};
  MgxsData data = mixture_of(ends);
  data.material.temperature = wanted;
  const GroupVector& hot = ends[1].data.material.inverse_speed;
  for (std::size_t group = 0; group < hot.size(); ++group) {
    double& inverse_speed = data.material.inverse_speed[group];
    inverse_speed = std::lerp(inverse_speed, hot[group], share);
  }
  return data;
}

MgxsData read_macroscopic(const Value& entry, const MgxsLibrary& library,
                          std::vector<std::string>& remarks) {
  const std::string name = choose_name(entry, library.names());
  if (library.is_microscopic(name)) {
    throw Error(fmt::format(
        "'{0}' has an atomic_weight_ratio, so it is a nuclide, with cross sections in barns; give "
        "its atoms per barn-cm{1}, as in atom_densities: {{{0}: 0.048}}",
        name, entry.has("name") ? " in place of `name`" : ""));
  }
  return read_at_temperature(entry, library, name, remarks);
}

/// A group that no nuclide covers is left to require_group_data(), which knows if it is reached.
void remark_on_gaps(const std::string& name, const Material& nuclide, const Material& mixture,
                    std::vector<std::string>& remarks) {
  std::vector<int> gaps;
  for (int g = 0; g < nuclide.groups(); ++g) {
    if (nuclide.total[g] == 0 && mixture.total[g] > 0) gaps.push_back(g);
  }
  if (gaps.empty()) return;
  remarks.push_back(
      fmt::format("'{}' has no data in group{} {}, where the mixture is taken to be without it; if "
                  "neutrons get "
                  "there, use a library that covers them",
                  name, gaps.size() > 1 ? "s" : "", fmt::join(gaps, ", ")));
}

MgxsData read_mixture(const Value& entry, const MgxsLibrary& library,
                      std::vector<std::string>& remarks) {
  if (entry.has("name")) entry["name"].fail("`atom_densities` names the data sets; remove this");
  require_atoms_per_barn_cm(entry["atom_densities"]);
  const std::vector<std::string> names = library.names();
  std::vector<MgxsNuclide> nuclides;
  for (const Value& density : entry["atom_densities"].items()) {
    const std::string& name = density.key();
    if (std::ranges::count(names, name) == 0) {
      density.fail(
          fmt::format("the library has no data set '{}'{}", name, suggestion(name, names)));
    }
    nuclides.push_back({read_at_temperature(entry, library, name, remarks), density.number()});
  }
  MgxsData mixture = mixture_of(nuclides);
  auto nuclide = nuclides.begin();
  for (const Value& density : entry["atom_densities"].items()) {
    const Material& own = nuclide++->data.material;
    if (density.number() > 0) remark_on_gaps(density.key(), own, mixture.material, remarks);
  }
  return mixture;
}

}  // namespace

Material library_material(const Value& entry, Model& model) {
  for (const char* key : {"total", "scatter", "anisotropy", "absorption", "fission", "nu",
                          "nu_fission", "chi", "group_edges"}) {
    if (entry.has(key)) entry[key].fail("cannot go with `library`, which gives it; keep one");
  }
  try {
    const MgxsLibrary library(entry["library"].file());
    std::vector<std::string> remarks;
    MgxsData data = entry.has("atom_densities") ? read_mixture(entry, library, remarks)
                                                : read_macroscopic(entry, library, remarks);
    // Several nuclides or temperatures may have earned the same remark.
    std::ranges::sort(remarks);
    remarks.erase(std::unique(remarks.begin(), remarks.end()), remarks.end());
    if (!entry.has("balance")) {
      balance_where_needed(data, remarks);
    } else if (entry["balance"].text() == "openmc") {
      balance_as_openmc(data);
    }
    if (const Value* order = entry.find("order");
        order != nullptr && order->integer() < data.material.scatter_order())
      data.material.scatter.resize(order->integer() + 1);
    data.material.name = entry.key();
    for (const std::string& remark : remarks) warn(model, entry["library"], remark);
    return std::move(data.material);
  } catch (const InputError&) {
    throw;
  } catch (const Error& fault) {
    entry["library"].fail(fault.what());
  }
}

}  // namespace quintet::read
