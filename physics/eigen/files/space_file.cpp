// Reads the orbits that go with an .int file, from BIGSTICK's .sps or NuShellX's .sp format.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/suggest.hpp"
#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

void add_orbit(const NumberFile& file, const Orbit& orbit, std::vector<Orbit>& orbits) {
  orbits.push_back(orbit);
  if (const std::string fault = why_last_orbit_is_invalid(orbits); !fault.empty()) file.fail(fault);
}

/// BIGSTICK keeps an orbit of this weight empty.
constexpr double sterile_weight = 99;

Orbit read_sps_orbit(NumberFile& file, int species, int least_n) {
  const int n = file.integer("n", least_n, max_shell);
  const int l = file.integer("l", 0, max_shell);
  const double j = file.number("j");
  if (std::abs(j - l) != 0.5) file.fail(fmt::format("no orbit has l = {} and j = {}", l, j));
  return {species, n, l, static_cast<int>(2 * j)};
}

bool read_is_sterile(NumberFile& file) {
  return parse_number(file.peek()) && std::trunc(file.number("the weight")) == sterile_weight;
}

/// Reads the orbits of an .sps file. Those of the kinds `wpn` and `pns` list the protons' and then
/// the neutrons'. The others list them once: `iso` with one weight, and `pnw` with one for each.
SpaceFile read_sps(NumberFile& file, const std::string& kind, std::optional<int> first_n) {
  const bool lists_both = kind == "wpn" || kind == "pns";
  file.require_line("the number of orbits");
  const int protons = file.integer("the number of orbits", 1, max_orbits);
  int neutrons = lists_both ? protons : 0;
  if (lists_both && file.is_integer())
    neutrons = file.integer("the number of neutron orbits", 0, max_orbits);
  SpaceFile space;
  for (int i = 1; i <= protons + neutrons; ++i) {
    file.require_line(fmt::format("orbit {} of {}", i, protons + neutrons));
    const Orbit orbit = read_sps_orbit(file, i <= protons ? proton : neutron, first_n.value_or(0));
    add_orbit(file, orbit, space.orbits);
    const bool is_sterile = read_is_sterile(file);
    if (is_sterile) space.sterile_orbits.push_back(orbit);
    if (!lists_both && (kind == "pnw" ? read_is_sterile(file) : is_sterile))
      space.sterile_orbits.push_back(orbit.with_species(neutron));
  }
  if (!lists_both) space.orbits = for_both_species(space.orbits);
  const int origin = first_n.value_or(std::ranges::min(space.orbits, {}, &Orbit::n).n > 0 ? 1 : 0);
  for (Orbit& orbit : space.orbits) orbit.n -= origin;
  for (Orbit& orbit : space.sterile_orbits) orbit.n -= origin;
  return space;
}

SpaceFile read_sp(NumberFile& file, bool has_isospin) {
  file.require_line("the core");
  const int mass = file.integer("the core's mass", 0, max_nucleons);
  const int protons = file.integer("the core's protons", 0, mass);
  file.require_line("the number of orbits");
  const int count = file.integer("the number of orbits", 1, max_orbits);
  file.require_line("the groups of orbits");
  int proton_orbits = count;
  if (!has_isospin) {
    file.integer("the number of groups, one for each species,", 2, 2);
    proton_orbits = file.integer("the number of proton orbits", 0, count);
  }
  std::vector<Orbit> orbits;
  for (int i = 1; i <= count; ++i) {
    file.require_line(fmt::format("orbit {} of {}", i, count));
    file.integer("the orbit's number", i, i);
    add_orbit(file, file.orbit(i <= proton_orbits ? proton : neutron, 1), orbits);
  }
  return {has_isospin ? for_both_species(orbits) : orbits, BySpecies<int>{protons, mass - protons},
          has_isospin};
}

}  // namespace

SpaceFile read_space_file(const std::filesystem::path& path, std::optional<int> first_n) {
  NumberFile file(path);
  file.require_line("the kind of space");
  const std::string kind = lower_case(file.word("the kind of space"));
  // BIGSTICK looks at the first three letters only.
  for (const char* sps_kind : {"iso", "pnw", "wpn", "pns"}) {
    if (kind.starts_with(sps_kind)) return read_sps(file, sps_kind, first_n);
  }
  if (kind == "t" || kind == "pn") {
    if (first_n == 0) file.fail("an .sp file counts n from 1; remove `first_n`");
    return read_sp(file, kind == "t");
  }
  file.fail(
      "a space begins with iso, pnw, wpn or pns (BIGSTICK's .sps), or with t or pn (NuShellX's "
      ".sp)");
}

}  // namespace quintet::eigen
