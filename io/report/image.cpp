#include "io/report/image.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace quintet::report {
namespace {

using Bytes = std::vector<std::uint8_t>;
constexpr int colours = 255;  // the last entry of the palette is the transparent one

/// An RGBA palette that interpolates linearly between nine colours: those of viridis for the
/// sequential map, and blue through white to red for the diverging one. Its first `negatives`
/// entries fade from red to pink instead.
Bytes colour_map_palette(ColourMap colour_map, int negatives) {
  using Stops = std::array<std::uint32_t, 9>;
  constexpr Stops sequential{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                             0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
  constexpr Stops diverging{0x14407a, 0x2f6fb0, 0x6ba3d0, 0xb7d3e8, 0xf7f7f7,
                            0xf3c3ae, 0xe08868, 0xbd4635, 0x7d1420};
  constexpr Stops negative{0xc4001a, 0xcf1a2b, 0xd9333d, 0xe24b50, 0xea6264,
                           0xf07979, 0xf58f8e, 0xf9a5a3, 0xfcbbb9};
  const Stops& main_stops = colour_map == ColourMap::sequential ? sequential : diverging;
  Bytes entries;
  for (int i = 0; i < colours; ++i) {
    const Stops& stops = i < negatives ? negative : main_stops;
    const double share =
        i < negatives ? (i + 0.5) / negatives : (i - negatives + 0.5) / (colours - negatives);
    const double place = share * (stops.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    for (const unsigned shift : {16U, 8U, 0U}) {
      entries.push_back(static_cast<std::uint8_t>(std::lerp(
          stops[below] >> shift & 0xffU, stops[below + 1] >> shift & 0xffU, std::fmod(place, 1))));
    }
    entries.push_back(0xff);
  }
  entries.resize(entries.size() + 4, 0);
  return entries;
}

Bytes category_palette() {
  Bytes entries;
  for (int i = 0; i < colours; ++i) {
    for (const unsigned shift : {16U, 8U, 0U}) {
      entries.push_back(static_cast<std::uint8_t>(category_colour(i) >> shift));
    }
    entries.push_back(0xff);
  }
  entries.resize(entries.size() + 4, 0);
  return entries;
}

Bytes encode_png(int columns, const Bytes& pixels, const Bytes& palette) {
  assert(columns > 0);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = columns;
  image.height = pixels.size() / columns;
  image.format = PNG_FORMAT_RGBA_COLORMAP;
  image.colormap_entries = colours + 1;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(size);
  // A negative stride says that the bottom row comes first.
  if (png_image_write_to_memory(&image, file.data(), &size, /*convert_to_8_bit=*/0, pixels.data(),
                                -columns, palette.data()) == 0) {
    throw Error(std::string("cannot make a picture for the report: ") + image.message);
  }
  file.resize(size);
  return file;
}

std::string base64(const Bytes& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t{bytes[first + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? digits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

}  // namespace

std::string image_url(int columns, std::span<const double> fractions, ColourMap colour_map,
                      double zero) {
  Bytes pixels(fractions.size());
  std::ranges::transform(fractions, pixels.begin(), [](double fraction) {
    return static_cast<std::uint8_t>(
        std::isfinite(fraction) ? std::clamp(fraction * colours, 0.0, colours - 1.0) : colours);
  });
  return "data:image/png;base64," +
         base64(encode_png(columns, pixels,
                           colour_map_palette(colour_map, static_cast<int>(zero * colours))));
}

std::uint32_t category_colour(int index) {
  // The colours of Okabe and Ito, which colour-blind readers can tell apart.
  constexpr std::array<std::uint32_t, 8> first{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                               0x56b4e9, 0xd55e00, 0xf0e442, 0x999999};
  const auto number = static_cast<std::uint32_t>(index % colours);
  // Fibonacci hashing scatters the rest over the colour cube.
  return number < first.size() ? first[number] : number * 0x9e3779U & 0xffffffU;
}

std::string category_image_url(int columns, std::span<const double> indices) {
  Bytes pixels(indices.size());
  std::ranges::transform(indices, pixels.begin(), [](double index) {
    return static_cast<std::uint8_t>(std::isfinite(index) && index >= 0 ? std::fmod(index, colours)
                                                                        : colours);
  });
  return "data:image/png;base64," + base64(encode_png(columns, pixels, category_palette()));
}

}  // namespace quintet::report
