#pragma once

// Encodes the report's pictures as PNG images in data URLs, so that the page needs no other file.

#include <cstdint>
#include <span>
#include <string>

namespace quintet::report {

enum class ColourMap : std::uint8_t { sequential, diverging };

/// A PNG image as a data URL. `fractions` are positions on the colour map from 0 to 1, in rows of
/// `columns` from the bottom up. A pixel whose value is not finite is transparent. If `zero` is
/// above 0, the map starts at that fraction, and those below it are red, for negative values.
[[nodiscard]] std::string image_url(int columns, std::span<const double> fractions,
                                    ColourMap colour_map, double zero = 0);

/// The difference between the fractions of neighbouring colours.
inline constexpr double colour_step = 1.0 / 255;

/// The colour of a category as 0xRRGGBB. They repeat after 255.
[[nodiscard]] std::uint32_t category_colour(int index);
/// As image_url(), for pixels that hold the indices of categories.
[[nodiscard]] std::string category_image_url(int columns, std::span<const double> indices);

}  // namespace quintet::report
