// Reads the .int format of NuShellX and BIGSTICK: a header with a count, single-particle energies
// and perhaps a mass scaling; lines of a, b, c, d, J, T and a TBME; and optionally a list of
// one-body elements. This file finds the convention, and the species on which the force acts.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/suggest.hpp"
#include "physics/eigen/files/header_comments.hpp"
#include "physics/eigen/files/int_elements.hpp"

namespace quintet::eigen {
namespace {

constexpr std::array convention_names{"isospin", "xpn", "upn"};

/// What BIGSTICK makes of a file in the isospin formalism that is named NAME.ENDING.int.
struct NameEnding {
  std::string_view ending;
  BySpecies<double> energy_factors;
  std::array<double, 3> tbme_factors;  ///< by the neutrons in the pair
};

constexpr std::array<NameEnding, 5> name_endings{{{".pp", {1, 0}, {1, 0, 0}},
                                                  {".nn", {0, 1}, {0, 0, 1}},
                                                  {".pn", {0, 0}, {0, 1, 0}},
                                                  {".isov", {1, -1}, {0.5, 0, -0.5}},
                                                  {".isot", {0, 0}, {1. / 6, -1. / 3, 1. / 6}}}};

/// Returns the ".pp" of a name such as "coulomb.pp.int.gz".
std::string ending_of(const std::filesystem::path& path) {
  const std::filesystem::path name = uncompressed_name(path);
  return name.extension() == ".int" ? name.stem().extension().string() : std::string();
}

const NameEnding* find_ending(const std::filesystem::path& path) {
  const auto* found = std::ranges::find(name_endings, ending_of(path), &NameEnding::ending);
  return found == name_endings.end() ? nullptr : found;
}

/// Returns the convention that a comment such as "!xpn" declares to BIGSTICK.
std::optional<Convention> tagged_convention(const IntContents& contents) {
  for (const std::string& comment : contents.comments) {
    const std::string text = lower_case(comment.substr(1));
    const std::string tag = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    if (tag == "def") return Convention::isospin;
    if (tag == "xpn") return Convention::xpn;
    if (tag == "upn") return Convention::upn;
    if (tag == "mfd") {
      throw InputError({contents.header_place.file},
                       "the file is tagged as BIGSTICK's MFD format, which is not read; convert it "
                       "to h2 or .snt");
    }
  }
  return std::nullopt;
}

/// Returns the convention that the deck or the file states, if either does.
std::optional<Convention> stated_convention(const IntContents& contents,
                                            std::optional<Convention> given) {
  const std::optional<Convention> tagged = tagged_convention(contents);
  if (given && tagged && given != tagged) {
    throw InputError({contents.header_place.file},
                     fmt::format("a comment at its head tags the file as {}; remove `convention`",
                                 convention_names.at(static_cast<std::size_t>(*tagged))));
  }
  if (given) return given;
  if (tagged) return tagged;
  if (is_from_imsrg(contents.comments)) return Convention::upn;
  return std::nullopt;
}

bool may_have_isospin(const IntContents& contents, const SpaceFile& space) {
  const auto half = std::ssize(space.orbits) / 2;
  return contents.orbits_named <= half &&
         space.orbits == for_both_species({space.orbits.begin(), space.orbits.begin() + half});
}

/// Whether a file that names only the first half of the orbits is one for protons alone, and not
/// one with isospin. It then has only T = 1, and an energy for each orbit of both species.
bool is_for_protons(const IntContents& contents, const SpaceFile& space) {
  const auto count = static_cast<int>(space.orbits.size());
  const IntHeader apart(contents, count);
  if (space.has_isospin == true || std::ssize(apart.energies) < count ||
      (apart.count < 0 && !apart.scaling) ||
      std::ranges::count(contents.lines, 0, &IntContents::Line::isospin) > 0) {
    return false;
  }
  // In a space of up to three orbits, the neutrons' energies may in truth be a mass scaling.
  const IntHeader together(contents, count / 2);
  if (together.scaling && (*together.scaling)[1] > 0 && !apart.scaling) return false;
  if (space.has_isospin == false) return true;
  const auto size = std::ssize(contents.header);
  const bool is_only_padded = !apart.scaling && together.used == size && size != count + 1;
  if (is_only_padded || find_ending(contents.header_place.file) != nullptr) return false;
  throw InputError(
      contents.header_place,
      "the header has enough energies for protons and neutrons apart, but the elements "
      "name only the protons' orbits; add `convention: xpn` if the file acts on protons "
      "alone, or `convention: isospin` if its header is padded");
}

/// Whether the file has an element between a proton and a neutron, without which xpn and upn agree.
bool has_unlike_pairs(const IntContents& contents, const SpaceFile& space) {
  return std::ranges::any_of(contents.lines, [&](const IntContents::Line& line) {
    return line.element.value != 0 &&
           space.orbits[line.element.a].species != space.orbits[line.element.b].species;
  });
}

/// Whether a file for fewer orbits than the space has would give its mass scaling, such as
/// "16 18 0.3", as the energies of the others.
bool takes_scaling_for_energies(const IntContents& contents, const IntHeader& header) {
  const auto first = std::ssize(contents.header) - 3;
  const auto count = std::ssize(header.energies);
  if (header.scaling || first <= contents.orbits_named || first > count) return false;
  const double core = contents.header[first];
  const double power = contents.header.back();
  return core >= 4 && core == std::round(core) && contents.header[first + 1] > core && power > 0 &&
         power < 1;
}

/// Refuses a header that lacks numbers, and warns of one that has too many.
void check_int_header(const IntContents& contents, const IntHeader& header, int energies,
                      Interaction& result) {
  if (std::ssize(header.energies) < energies) {
    throw InputError(
        contents.header_place,
        fmt::format(
            "the header has {} single-particle energies{}, where this space needs {}{}; "
            "check `space`, and give every energy, with a decimal point",
            header.energies.size(),
            header.energies.size() < contents.header.size() ? " after its count" : "", energies,
            energies == std::ssize(result.orbits) ? " for protons and neutrons apart" : ""));
  }
  if (takes_scaling_for_energies(contents, header)) {
    throw InputError(contents.header_place,
                     fmt::format("the header ends with a mass scaling, and has too few energies "
                                 "before it for this space, which needs {}; check `space`",
                                 energies));
  }
  if (header.count < 0 && !header.scaling) {
    throw InputError(contents.header_place,
                     fmt::format("a negative count asks for mass scaling, but its three numbers do "
                                 "not follow the {} energies of this space; check `space`",
                                 energies));
  }
  const auto unused = std::ssize(contents.header) - header.used;
  if (unused == 0) return;
  const std::string facts = fmt::format(
      "the header has {} numbers more than this space's {} energies need", unused, energies);
  if (header.used <= contents.last_header_line_start) {
    throw InputError(contents.header_place,
                     facts + "; check `space`, and that each element begins with four integers");
  }
  result.warnings.push_back(
      fmt::format("{}: {}; they are ignored, so check `space`", contents.header_place.file, facts));
}

void read_int_scaling(const IntHeader& header, Interaction& result) {
  if (!header.scaling || (*header.scaling)[1] == 0) return;
  const auto [core, reference, power] = *header.scaling;
  const auto core_mass = static_cast<int>(core);
  result.scaling = {reference, -power};
  if (header.demands_scaling && power != 0) result.scaling.core_mass = core_mass;
  result.scaling_is_optional = !header.demands_scaling && power != 0;
  if (result.core || core_mass % 2 != 0) return;
  // The core is taken to have N = Z. Above 40Ca that holds only if it then fills whole orbits.
  const ModelSpace space{.orbits = result.orbits, .core = {core_mass / 2, core_mass / 2}};
  if (core_mass <= 40 || space.core_orbits()) result.core = space.core;
}

/// Adds the single-particle energies and the one-body elements. With isospin they are given once,
/// and hold for the neutrons too.
void add_int_one_body(const IntContents& contents, const IntHeader& header, Interaction& result) {
  const auto count = static_cast<int>(header.energies.size());
  std::map<std::pair<int, int>, double> sums;
  for (const auto& [a, b, value] : contents.one_body_elements) {
    if (sums.emplace(std::minmax(a, b), value).second) continue;
    throw InputError({contents.header_place.file},
                     fmt::format("the one-body element of orbits {} and {} is given twice, which "
                                 "BIGSTICK would add; give it once, in either order",
                                 a + 1, b + 1));
  }
  for (int a = 0; a < count; ++a) sums[{a, a}] += header.energies[a];
  for (const auto& [orbits, value] : sums) {
    if (value == 0) continue;
    const auto [a, b] = orbits;
    if (const std::string fault = result.why_forbidden({a, b, value}); !fault.empty())
      throw InputError({contents.header_place.file}, fault);
    for (int shift = 0; shift < std::ssize(result.orbits); shift += count)
      result.one_body.push_back({a + shift, b + shift, value});
  }
}

/// Adds the TBMEs of a file whose name's ending chooses its species, and scales its energies.
void add_by_ending(IntContents contents, const NameEnding& ending, Interaction& result) {
  if (!contents.one_body_elements.empty()) {
    throw InputError(
        {contents.header_place.file},
        "BIGSTICK gives the one-body elements at the end to both species, whatever the "
        "file's name says; move them to a file of their own");
  }
  if (ending.ending == ".pn") {
    // In such a file a and c are protons and b and d neutrons, and no other order is implied.
    const auto shift = static_cast<int>(result.orbits.size()) / 2;
    for (IntContents::Line& line : contents.lines) {
      line.element.b += shift;
      line.element.d += shift;
    }
    add_int_tbmes(contents, Convention::upn, result);
  } else {
    std::erase_if(contents.lines, [](const IntContents::Line& line) { return line.isospin == 0; });
    add_int_tbmes(contents, Convention::isospin, result);
  }
  const auto species = [&](int orbit) { return result.orbits[orbit].species; };
  for (auto& [a, b, value] : result.one_body) value *= ending.energy_factors[species(a)];
  std::erase_if(result.one_body, [](const auto& element) { return element.value == 0; });
  for (auto& [a, b, c, d, j, value] : result.tbmes)
    value *= ending.tbme_factors[species(a) + species(b)];
}

Interaction interpret(const IntContents& contents, const SpaceFile& space, Convention convention) {
  const std::filesystem::path path = contents.header_place.file;
  const bool has_isospin = convention == Convention::isospin;
  if (has_isospin && ending_of(path) == ".coul") {
    throw InputError({path.string()},
                     "BIGSTICK asks for the factors of a .coul.int file; name it .pp.int, and give "
                     "its strength times sqrt(hw / hw0) as `scale`");
  }
  Interaction result{.orbits = space.orbits, .core = space.core, .warnings = contents.warnings};
  result.sterile_orbits = space.sterile_orbits;
  const int energies = static_cast<int>(space.orbits.size()) / (has_isospin ? 2 : 1);
  const IntHeader header(contents, energies);
  check_int_header(contents, header, energies, result);
  // imsrg writes the same count in every file.
  if (!is_from_imsrg(contents.comments)) check_int_count(contents, header, convention, result);
  read_int_scaling(header, result);
  read_header_comments(path.string(), contents.comments, result);
  add_int_one_body(contents, header, result);
  if (const NameEnding* ending = has_isospin ? find_ending(path) : nullptr) {
    add_by_ending(contents, *ending, result);
  } else {
    add_int_tbmes(contents, convention, result);
  }
  return result;
}

}  // namespace

std::optional<Interaction> read_int(const std::filesystem::path& path, const SpaceFile& space,
                                    std::optional<Convention> convention) {
  if (ending_of(path) == ".mixed") {
    throw InputError({path.string()},
                     "a .mixed.int file joins T = 0 to T = 1, which is not read; write the force "
                     "for protons and neutrons apart, as xpn");
  }
  const IntContents contents = read_int_contents(path, static_cast<int>(space.orbits.size()));
  convention = stated_convention(contents, convention);
  if (convention == Convention::isospin && !may_have_isospin(contents, space)) {
    throw InputError({path.string()},
                     "the file numbers proton and neutron orbits apart, so its `convention` is xpn "
                     "or upn; or `space` has too few orbits");
  }
  if (convention) return interpret(contents, space, *convention);
  if (may_have_isospin(contents, space) && !is_for_protons(contents, space))
    return interpret(contents, space, Convention::isospin);
  // A wrong space is reported before the convention is asked for.
  Interaction result{.orbits = space.orbits};
  const auto count = static_cast<int>(space.orbits.size());
  check_int_header(contents, IntHeader(contents, count), count, result);
  if (has_unlike_pairs(contents, space)) return std::nullopt;
  return interpret(contents, space, Convention::upn);
}

}  // namespace quintet::eigen
