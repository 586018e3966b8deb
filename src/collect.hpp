#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace quintet {

/// The runs of a parameter scan as a CSV table, with a row for each output folder: its status, the
/// keys that any run overrides, and its results. With `wanted`, only the results that it names, or
/// that lie within one that it names. Throws InputError.
[[nodiscard]] std::string collect_csv(const std::vector<std::filesystem::path>& folders,
                                      const std::vector<std::string>& wanted);

}  // namespace quintet
