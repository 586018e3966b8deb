#pragma once

// The numbers of an .int file as they stand, and the meaning of its header.

#include <filesystem>

#include "core/error.hpp"
#include "physics/eigen/forces/interaction.hpp"

namespace quintet::eigen {

/// An .int file as read, before it is known whether it is in the isospin formalism.
struct IntContents {
  struct Line {
    Interaction::Tbme element;
    int isospin;
    int number;  ///< of the line in the file
  };

  Location header_place;  ///< the file and the line where the header begins
  /// A count, the single-particle energies and a mass scaling. Only the energies must be there.
  std::vector<double> header;
  bool begins_with_integer = false;  ///< whether the header's first number has no decimal point
  int last_header_line_start = 0;    ///< the index in `header` of the first number of its last line
  std::vector<Line> lines;
  std::vector<Interaction::OneBodyElement> one_body_elements;
  int orbits_named = 0;               ///< the highest orbit number in the file
  std::vector<std::string> comments;  ///< those above the header, with their marks
  std::vector<std::string> warnings;
};

[[nodiscard]] IntContents read_int_contents(const std::filesystem::path& path, int orbit_count);

/// The header of an .int file, divided into its parts for a given number of energies.
struct IntHeader {
  IntHeader(const IntContents& contents, int energy_count);

  /// Whether the count is one of those that stand for "read to the end".
  [[nodiscard]] bool has_no_real_count() const;

  double count = 0;              ///< negative if the file asks for its mass scaling
  std::vector<double> energies;  ///< too few if the header is too short
  /// The mass of the core, the reference mass, and minus the power.
  std::optional<std::array<double, 3>> scaling;
  /// Whether a negative count asks for the scaling, and it follows the energies at once.
  bool demands_scaling = false;
  int used = 0;  ///< how many of the header's numbers these parts reach over
};

}  // namespace quintet::eigen
