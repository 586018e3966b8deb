#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/deck/node.hpp"

namespace quintet {

/// Reads another code's input as a deck. A package supplies it, and src/main.cpp registers it.
struct Importer {
  std::string description;  ///< the paths that it takes, for messages
  /// Whether a file or a folder is meant for it, as far as the names show.
  std::function<bool(const std::filesystem::path&)> accepts;
  /// Returns the equivalent deck, unchecked, whose nodes have their places in the original files.
  /// It lists those in `files`. Throws InputError.
  std::function<deck::Node(const std::filesystem::path&, std::vector<std::filesystem::path>& files)>
      read;
};

}  // namespace quintet
