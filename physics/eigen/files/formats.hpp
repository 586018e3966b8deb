#pragma once

// The readers of interaction files, whose formats docs/eigen.md describes. Each throws InputError
// for a bad file.

#include <filesystem>
#include <optional>

#include "physics/eigen/forces/interaction.hpp"
#include "physics/eigen/forces/relative.hpp"
#include "physics/eigen/forces/three_body_force.hpp"

namespace quintet::eigen {

/// `nushell` is the .int format. The order of this enum and of Convention is that of the deck's
/// choices.
enum class Format : std::uint8_t { snt, nushell, h2, relative, me3j };

/// Returns the file's name in lower case, without any ".gz".
[[nodiscard]] std::filesystem::path uncompressed_name(const std::filesystem::path& path);

/// Guesses the format from the file's extension or, if that does not tell, from its first number.
[[nodiscard]] std::optional<Format> guess_format(const std::filesystem::path& path);

/// Reads KSHELL's .snt format. A no-core file may hold the kinetic energy in a form that depends on
/// the `mass` number.
[[nodiscard]] Interaction read_snt(const std::filesystem::path& path, int mass);

/// The orbits that go with an .int file.
struct SpaceFile {
  std::vector<Orbit> orbits;  ///< protons first
  std::optional<BySpecies<int>> core;
  std::optional<bool> has_isospin;    ///< whether its .int files do, which only an .sp file says
  std::vector<Orbit> sterile_orbits;  ///< those of weight 99, which BIGSTICK keeps empty
};

/// Reads BIGSTICK's .sps or NuShellX's .sp format. An .sps file counts n from `first_n`; by default
/// from 1, unless an orbit has 0.
[[nodiscard]] SpaceFile read_space_file(const std::filesystem::path& path,
                                        std::optional<int> first_n);

/// How an .int file gives its TBMEs: with isospin, or with proton-neutron elements that are
/// normalised (xpn) or not (upn).
enum class Convention : std::uint8_t { isospin, xpn, upn };

/// Reads the .int format of NuShellX and BIGSTICK. Returns nothing if the file has proton-neutron
/// elements whose normalisation neither `convention` nor a comment at its head gives.
[[nodiscard]] std::optional<Interaction> read_int(const std::filesystem::path& path,
                                                  const SpaceFile& space,
                                                  std::optional<Convention> convention);

/// Reads MFDn's h2 format, of version 0, 15099 or 15200, as text or binary.
[[nodiscard]] Interaction read_h2(const std::filesystem::path& path);

struct RelativeFile {
  RelativeForce force;
  int quanta = 0;  ///< the most relative oscillator quanta that the file covers
  std::vector<std::string> warnings;
};

/// Reads the relative LSJT format of the `shell` programs that go with MFDn.
[[nodiscard]] RelativeFile read_relative(const std::filesystem::path& path);

/// The e1max, e2max and e3max of an me3j file: the most oscillator quanta of one, two and three
/// nucleons that it covers.
using Me3jLimits = std::array<int, 3>;

/// Returns the limits at the end of a name such as "force_ms14_28_16.me3j.gz", if it has them.
[[nodiscard]] std::optional<Me3jLimits> limits_in_name(const std::filesystem::path& path);

/// Reads a three-body force in the me3j format, and keeps the elements among three nucleons with up
/// to `quanta` in all.
[[nodiscard]] ThreeBodyForce read_me3j(const std::filesystem::path& path, Me3jLimits limits,
                                       int quanta, std::vector<std::string>& warnings);

}  // namespace quintet::eigen
