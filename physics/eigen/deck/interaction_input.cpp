// Reads one item of the deck's `interaction` list, checks it against the model space, and adds it
// to the Hamiltonian.

#include "physics/eigen/deck/interaction_input.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "physics/eigen/basis/nuclide.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {
namespace {

using deck::Value;

/// Returns what `read` finds in a file's name. Only if that tells nothing is a link followed.
template <class Reader>
auto from_name(const Value& file, Reader read) {
  const auto found = read(file.file());
  return found ? found : read(std::filesystem::canonical(file.file()));
}

Format read_format(const Value& item) {
  if (const Value* format = item.find("format")) {
    return format->choice<Format>({"snt", "int", "h2", "relative", "me3j"});
  }
  if (const auto format = from_name(item["file"], guess_format)) return *format;
  item["file"].fail(
      "its name and first line do not tell what it is; add `format`, which is one of "
      "snt, int, h2, relative and me3j");
}

/// Returns the hbar omega in a name such as "JISP16-tb-6-20.0.bin" or "jisp16_hw20.0_rel.dat".
std::optional<double> hbar_omega_in_name(const std::filesystem::path& path) {
  const std::string stem = path.stem();
  std::size_t start = stem.find("hw");
  if (start != std::string::npos) {
    start += 2;
  } else if (stem.find("-tb-") + 3 < stem.rfind('-') && stem.find("-tb-") != std::string::npos) {
    start = stem.rfind('-') + 1;
  } else {
    return std::nullopt;
  }
  return parse_number(stem.substr(start, stem.find_first_not_of("0123456789.", start) - start));
}

/// Compares two values of hbar omega, with room for rounding.
bool differ(double a, double b) {
  return std::abs(a - b) > 1e-6 * a;
}

}  // namespace

BySpecies<int> read_nuclide(const Value& value) {
  if (value.is_map()) return {value["protons"].integer(), value["neutrons"].integer()};
  const auto nucleons = parse_nuclide(value.text());
  if (!nucleons || (*nucleons)[neutron] > max_nucleons) {
    value.fail(fmt::format(
        "'{}' is not a nucleus; write one like Si28 or 28Si, or {{protons: 14, neutrons: 14}}",
        value.text()));
  }
  return *nucleons;
}

InteractionInput::InteractionInput(const Value& item, int mass) : item_(&item) {
  if (item.has("name") == item.has("file")) item.fail("give one of `name` and `file`");
  if (item.has("file")) format_ = read_format(item);
  refuse_stray_keys();
  if (!format_ && name() == "usdb") table_ = usdb();
  if (format_ == Format::snt) table_ = read_snt(item["file"].file(), mass);
  if (format_ == Format::h2) table_ = read_h2(item["file"].file());
  if (format_ == Format::relative) relative_ = read_relative(item["file"].file());
  if (format_ == Format::nushell) read_nushell();
  apply_table_keys();
}

std::string InteractionInput::name() const {
  return format_ ? item()["file"].file().filename().string() : item()["name"].text();
}

void InteractionInput::refuse_stray_keys() const {
  const auto allow = [&](const char* key, bool is_allowed, const char* owners) {
    if (item().has(key) && !is_allowed)
      item()[key].fail(fmt::format("this is only for {}", owners));
  };
  for (const char* key : {"space", "first_n", "convention"}) {
    allow(key, format_ == Format::nushell, ".int files");
  }
  const bool is_table =
      format_ ? format_ != Format::relative && !is_three_body() : name() == "usdb";
  for (const char* key : {"core", "mass_scaling"})
    allow(key, is_table, "usdb, and .snt, .int and h2 files");
  allow("truncation", is_three_body(), "me3j files");
  allow("format", format_.has_value(), "files");
}

void InteractionInput::read_nushell() {
  if (!item().has("space"))
    item().fail("an .int file does not list its orbits; add `space` with its .sps or .sp file");
  std::optional<int> first_n;
  if (item().has("first_n")) first_n = item()["first_n"].integer();
  std::optional<Convention> convention;
  if (item().has("convention"))
    convention = item()["convention"].choice<Convention>({"isospin", "xpn", "upn"});
  table_ =
      read_int(item()["file"].file(), read_space_file(item()["space"].file(), first_n), convention);
  if (!table_) {
    item().fail(
        "the file has protons and neutrons apart, and does not say how their elements are "
        "normalised; add `convention: upn` if it is for NuShellX, or `convention: xpn` if it is "
        "BIGSTICK's own");
  }
  if (!table_->core && !item().has("core"))
    item().fail("the files do not give the core; add it, as in `core: O16`");
}

void InteractionInput::apply_table_keys() {
  if (!table_) return;
  if (const Value* given = item().find("core")) {
    const BySpecies<int> core = read_nuclide(*given);
    const BySpecies<int> own = std::exchange(table_->core, core).value_or(core);
    const int own_mass = own[proton] + own[neutron];
    if (own_mass != core[proton] + core[neutron]) {
      table_->warnings.push_back(
          fmt::format("{} was made for a core of {} nucleons, and is used with {}", name(),
                      own_mass, nuclide_name(core)));
    }
  }
  MassScaling& scaling = table_->scaling;
  const Value* given = item().find("mass_scaling");
  if (given == nullptr) {
    if (!table_->scaling_is_optional) return;
    item().fail(fmt::format(
        "the file holds the mass scaling (A/{})^{}, but does not say whether to use it; "
        "add `mass_scaling: file` (usually right) or `mass_scaling: none`",
        scaling.reference_mass, scaling.power));
  }
  if (given->is_map()) {
    scaling = {(*given)["reference_mass"].number(), (*given)["power"].number()};
  } else if (given->text() == "none") {
    scaling = {};
  } else if (scaling.power == 0) {
    given->fail("the file has none; write it out, as in {reference_mass: 18, power: -0.3}");
  }
}

std::optional<double> InteractionInput::hbar_omega() const {
  if (item().has("hbar_omega")) return item()["hbar_omega"].number();
  return table_ ? table_->hbar_omega : std::nullopt;
}

void InteractionInput::check_kinetic_energy(int mass, double hbar_omega) const {
  if (!table_ || !table_->kinetic_unit) return;
  const double needed = hbar_omega * (mass - 1) / mass;
  if (!differ(needed, *table_->kinetic_unit)) return;
  item().fail(fmt::format(
      "the file holds the kinetic energy for one mass number A, with hbar omega (A - 1) / A = {:g} "
      "MeV, but this run has {:g} MeV; use the file for this A and hbar omega, or one of method 10",
      *table_->kinetic_unit, needed));
}

void InteractionInput::check_oscillator(double hbar_omega,
                                        std::vector<std::string>& warnings) const {
  const std::optional<double> own = this->hbar_omega();
  if (!own && format_ && format_ != Format::snt && format_ != Format::nushell) {
    item().fail(
        "the file does not record the hbar omega that it was made for; add `hbar_omega` here");
  }
  for (const std::optional<double>& value : {table_ ? table_->hbar_omega : std::nullopt, own}) {
    if (!value || !differ(*value, hbar_omega)) continue;
    item().fail(fmt::format(
        "this force is for hbar omega = {:g} MeV, but the basis has {:g} MeV; each "
        "value needs its own file. If the force only scales, as Coulomb's does, give the "
        "basis's value here and set `scale`",
        *value, hbar_omega));
  }
  if (!format_ || item()["scale"].number() != 1) return;
  if (const auto named = from_name(item()["file"], hbar_omega_in_name);
      named && differ(*named, hbar_omega)) {
    warnings.push_back(
        fmt::format("{} is used with hbar omega = {:g} MeV, though its name suggests {:g}", name(),
                    hbar_omega, *named));
  }
}

void InteractionInput::warn_of_other_oscillator(double hbar_omega,
                                                std::vector<std::string>& warnings) const {
  const std::optional<double> recorded = table_ ? table_->hbar_omega : std::nullopt;
  if (!recorded || !differ(*recorded, hbar_omega)) return;
  warnings.push_back(fmt::format(
      "{} was made for hbar omega = {:g} MeV, but the basis has {:g} MeV, which sets the radii and "
      "the E2 moments and strengths; the elements are not rescaled",
      name(), *recorded, hbar_omega));
}

void InteractionInput::read_three_body(const ModelSpace& space,
                                       std::vector<std::string>& warnings) {
  if (space.core != BySpecies<int>{})
    item().fail("a three-body force needs a space without a core");
  std::optional<Me3jLimits> limits = from_name(item()["file"], limits_in_name);
  if (const Value* given = item().find("truncation")) {
    limits = {given->at(0).integer(), given->at(1).integer(), given->at(2).integer()};
  }
  if (!limits || std::ranges::max(*limits) > max_shell) {
    item().fail(
        "the file's name does not end with its limits; add `truncation: [e1max, e2max, e3max]`");
  }
  if (space.active_count() < 3) return;
  for (int count = 1; count <= 3; ++count) {
    if (space.max_quanta(count) <= (*limits)[count - 1]) continue;
    item()["file"].fail(
        fmt::format("the file is too small: it has e{0}max = {1}, and the basis needs {2}; "
                    "lower `nmax` or use a larger file",
                    count, (*limits)[count - 1], space.max_quanta(count)));
  }
  three_body_ = read_me3j(item()["file"].file(), *limits, space.max_quanta(3), warnings);
}

void InteractionInput::check_against(const TwoBodyBasis& basis, double hbar_omega,
                                     std::vector<std::string>& warnings) {
  const ModelSpace& space = basis.space();
  if (space.core == BySpecies<int>{}) {
    check_oscillator(hbar_omega, warnings);
  } else {
    warn_of_other_oscillator(hbar_omega, warnings);
  }
  check_kinetic_energy(space.mass(), hbar_omega);
  if (is_three_body()) read_three_body(space, warnings);
  if (relative_ && relative_->quanta < space.max_quanta(2)) {
    item()["file"].fail(
        fmt::format("the file is too small: it reaches {} quanta, and pairs in the basis have {}; "
                    "lower `nmax` or use a larger file",
                    relative_->quanta, space.max_quanta(2)));
  }
  if (relative_)
    warnings.insert(warnings.end(), relative_->warnings.begin(), relative_->warnings.end());
  if (!table_) return;
  if (table_->core.value_or(space.core) != space.core)
    item().fail("its core differs from that of the first force");
  if (const std::string lack = table_->missing_for(basis); !lack.empty()) {
    item().fail(fmt::format(
        "{} is too small for the basis: it lacks {}; make the basis smaller or use a larger file",
        name(), lack));
  }
  warnings.insert(warnings.end(), table_->warnings.begin(), table_->warnings.end());
  const int core_mass = space.mass() - space.active_count();
  if (const auto own = table_->scaling.core_mass; own && own != core_mass) {
    warnings.push_back(fmt::format(
        "the mass scaling of {} counts its own core of {} nucleons, as in BIGSTICK, and "
        "not this one of {}; write out `mass_scaling` to change that",
        name(), *own, core_mass));
  }
}

void InteractionInput::warn_of_missing_pairs(const TwoBodyBasis& basis,
                                             std::vector<std::string>& warnings) const {
  if (format_ != Format::nushell || !table_) return;
  Interaction bounded = *table_;
  bounded.infer_pair_limits();
  if (const std::string lack = bounded.missing_for(basis); !lack.empty()) {
    warnings.push_back(fmt::format(
        "{} seems too small for the basis: it has no element for {}, or for any pair of "
        "as many quanta; they are taken as 0",
        name(), lack));
  }
}

double InteractionInput::zero_body() const {
  return table_ ? item()["scale"].number() * table_->zero_body : 0;
}

void InteractionInput::add_to(Hamiltonian& hamiltonian, double hbar_omega) const {
  ScalarOperator& sum = hamiltonian.up_to_two_body;
  const TwoBodyBasis& basis = *sum.basis;
  const int quanta = basis.space().max_quanta(2);
  const double scale = item()["scale"].number();
  if (table_) sum.add(scale, table_->to_operator(basis));
  if (relative_) sum.add(scale, to_lab_frame(relative_->force, basis));
  if (three_body_)
    hamiltonian.three_body.push_back(three_body_->as_force(basis.space().orbits, scale));
  // The only built-in force that is not a table of two-body elements is the Minnesota potential.
  if (!format_ && !table_) sum.add(scale, to_lab_frame(minnesota_force(hbar_omega, quanta), basis));
  if (item()["coulomb"].boolean())
    sum.add(1, to_lab_frame(coulomb_force(hbar_omega, quanta), basis));
}

}  // namespace quintet::eigen
