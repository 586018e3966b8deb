#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "physics/common/coupling.hpp"

namespace quintet {

/// Reads a deck, or imports another code's model as one, and applies the overrides. Any other files
/// that it reads are listed in `files`. Throws InputError.
[[nodiscard]] deck::Node read_or_import(const std::filesystem::path& path,
                                        const std::vector<std::string>& overrides,
                                        const Catalogue& catalogue,
                                        std::vector<std::filesystem::path>& files);

/// Returns what `quintet import` prints. Throws InputError.
[[nodiscard]] std::string imported_deck_text(const std::filesystem::path& path,
                                             const std::vector<std::string>& overrides,
                                             const Catalogue& catalogue);

}  // namespace quintet
