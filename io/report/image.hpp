#pragma once

#include <span>
#include <string>

namespace quintet::report {

/// A PNG image as a data URL. `fractions` are places on the colour map from 0 to 1, in rows of
/// `columns` from the bottom up; one that is not finite is transparent.
[[nodiscard]] std::string image_url(int columns, std::span<const double> fractions);

}  // namespace quintet::report
