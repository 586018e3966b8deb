// Reads KSHELL's .snt format: the orbits and core, the one-body elements, and the TBMEs in the
// proton-neutron formalism.

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/header_comments.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

/// The value of a file's `method` field for which the kinetic energy is in units of hbar omega.
constexpr int kinetic_method = 10;

/// Reads the orbits, and returns the index in `result` of each. KSHELL lists the protons' first,
/// while NuHamil and imsrg let the species alternate.
std::vector<int> read_orbits(NumberFile& file, Interaction& result) {
  file.require_line("the numbers of orbits");
  const int protons = file.integer("the number of proton orbits", 0, max_orbits);
  const int neutrons =
      file.integer("the number of neutron orbits", protons > 0 ? 0 : 1, max_orbits);
  result.core = {file.integer("the core's protons", 0, max_nucleons),
                 file.integer("the core's neutrons", 0, max_nucleons)};
  BySpecies<int> next{0, protons};
  std::vector<int> places;
  for (int i = 1; i <= protons + neutrons; ++i) {
    file.require_line(fmt::format("orbit {}", i));
    file.integer("the orbit's number", i, i);
    Orbit orbit = file.orbit(proton);
    const int least = next[proton] < protons ? -1 : 1;
    const int most = next[neutron] < protons + neutrons && (i > 1 || protons == 0) ? 1 : -1;
    const int charge = file.integer("tz, with a proton first and as -1,", least, most);
    if (charge == 0) file.fail("tz should be -1 for a proton or 1 for a neutron");
    orbit.species = charge < 0 ? proton : neutron;
    places.push_back(next[orbit.species]++);
    result.orbits.push_back(orbit);
    if (const std::string fault = why_last_orbit_is_invalid(result.orbits); !fault.empty())
      file.fail(fault);
  }
  std::ranges::stable_sort(result.orbits, {}, &Orbit::species);
  return places;
}

/// Reads the field that says how a section's elements are scaled: 0 for not at all, 1 for a power
/// of the mass number in the two-body section, or `kinetic_method`.
int read_method(NumberFile& file) {
  const int method = file.words_left() > 0 ? file.integer("the method", 0, INT_MAX) : 0;
  if (method > 1 && method != kinetic_method) {
    file.fail(fmt::format("method {} is not supported; 0, 1 and 10 are", method));
  }
  return method;
}

double read_hbar_omega(NumberFile& file, Interaction& result) {
  const double value = file.number("hbar omega");
  if (value <= 0) file.fail("hbar omega should be above 0");
  if (value != result.hbar_omega.value_or(value)) file.fail("hbar omega differs from that above");
  result.hbar_omega = value;
  return value;
}

/// Returns the hbar omega that imsrg and NuHamil write after the method 0, where KSHELL ignores it.
/// Two numbers there are a mass scaling that has been switched off.
std::optional<double> unused_hbar_omega(const NumberFile& file) {
  const std::optional<double> value = parse_number(file.peek());
  return value >= 1 && !parse_number(file.peek(1)) ? value : std::nullopt;
}

int read_orbit_number(NumberFile& file, const std::vector<int>& places) {
  return places[file.integer("the orbit", 1, static_cast<int>(places.size())) - 1];
}

/// Returns the hbar omega, if any, that a section of method 0 states.
std::optional<double> read_one_body(NumberFile& file, const std::vector<int>& places, int mass,
                                    Interaction& result) {
  file.require_line("the one-body elements");
  const int count = file.integer("the number of one-body elements", 0, INT_MAX);
  const int method = read_method(file);
  const std::optional<double> stated = method == 0 ? unused_hbar_omega(file) : std::nullopt;
  const double hbar_omega = method == 0 ? 0 : read_hbar_omega(file, result);
  // The intrinsic kinetic energy has (A - 1) / A of the one-body part, and a two-body part that
  // goes as 1 / A.
  const double factor = method == kinetic_method ? hbar_omega * (mass - 1) / mass : 1;
  std::map<std::pair<int, int>, double> seen;
  for (int i = 1; i <= count; ++i) {
    file.require_line(fmt::format("one-body element {} of {}", i, count));
    const int a = read_orbit_number(file, places);
    const int b = read_orbit_number(file, places);
    const double value = file.last_number("the element");
    result.one_body.push_back({a, b, factor * value});
    if (const std::string fault = result.why_forbidden(result.one_body.back()); !fault.empty())
      file.fail(fault);
    if (seen.emplace(std::minmax(a, b), value).first->second != value) {
      file.fail("this one-body element was given before, with another value");
    }
  }
  return stated;
}

/// Reads one line. If `recoil` is not 0, it multiplies a second column, the kinetic element.
Interaction::Tbme read_tbme(NumberFile& file, const std::vector<int>& places, double recoil) {
  Interaction::Tbme element{read_orbit_number(file, places),     read_orbit_number(file, places),
                            read_orbit_number(file, places),     read_orbit_number(file, places),
                            file.integer("J", 0, 4 * max_shell), 0};
  if (recoil == 0) {
    element.value = file.last_number("the element");
    return element;
  }
  element.value = file.number("the element");
  element.value += recoil * file.number("the kinetic element");
  if (parse_number(file.peek())) {
    file.fail(
        "under method 10 a line has two values, the force and the kinetic element; with more it is "
        "not known which is which, so sum the parts of the force into the first");
  }
  return element;
}

/// Returns the hbar omega, if any, that a section of method 0 states.
std::optional<double> read_tbmes(NumberFile& file, const std::vector<int>& places, int mass,
                                 Interaction& result) {
  file.require_line("the two-body elements");
  const int count = file.integer("the number of two-body elements", 0, INT_MAX);
  const int method = read_method(file);
  const std::optional<double> stated = method == 0 ? unused_hbar_omega(file) : std::nullopt;
  if (method == 1) {
    result.scaling = {file.number("the reference mass"), file.number("the power of the mass")};
    if (result.scaling.reference_mass <= 0) file.fail("the reference mass should be above 0");
  }
  const double recoil = method == kinetic_method ? read_hbar_omega(file, result) / mass : 0;
  bool has_more_columns = false;
  for (int i = 0; i < count; ++i) {
    if (!file.next_line()) {
      file.fail(fmt::format("the file ends after {} of its {} two-body elements", i, count));
    }
    result.tbmes.push_back(read_tbme(file, places, recoil));
    has_more_columns = has_more_columns || (parse_number(file.peek()) && !file.is_integer());
    const std::string fault = result.why_forbidden(result.tbmes.back(), /*isospin=*/1);
    if (!fault.empty()) file.fail(fault);
  }
  if (file.next_line() && file.is_integer()) {
    file.fail(fmt::format("there are more two-body elements than the {} announced", count));
  }
  if (has_more_columns) {
    result.warnings.push_back(
        fmt::format("{} has further values after its two-body elements; they are ignored, as by "
                    "KSHELL under method {}",
                    file.where().file, method));
  }
  return stated;
}

/// Finds the unit of a one-body part that is the kinetic energy, whose diagonal element is
/// (2n + l + 3/2) / 2 of it.
void find_kinetic_unit(Interaction& result) {
  for (const auto& [a, b, value] : result.one_body) {
    if (a == b) result.kinetic_unit = 2 * value / (result.orbits[a].quanta() + 1.5);
  }
}

}  // namespace

Interaction read_snt(const std::filesystem::path& path, int mass) {
  NumberFile file(path);
  Interaction result;
  const std::vector<int> places = read_orbits(file, result);
  const std::optional<double> of_one_body = read_one_body(file, places, mass, result);
  const std::optional<double> of_two_body = read_tbmes(file, places, mass, result);
  const bool has_fixed_mass = !result.hbar_omega && !of_one_body &&
                              (is_from_nuhamil(file.comments()) ||
                               uncompressed_name(path).stem().extension() == ".akshell");
  if (has_fixed_mass) find_kinetic_unit(result);
  if (!result.hbar_omega) result.hbar_omega = of_one_body ? of_one_body : of_two_body;
  read_header_comments(path.string(), file.comments(), result);
  if (result.core == BySpecies<int>{}) result.infer_pair_limits();
  result.warnings.insert(result.warnings.end(), file.warnings().begin(), file.warnings().end());
  return result;
}

}  // namespace quintet::eigen
