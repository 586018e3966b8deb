#include "src/written_deck.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/deck/override.hpp"
#include "io/deck/print.hpp"

namespace quintet {
namespace {

const Importer* importer_of(const std::filesystem::path& path, const Catalogue& catalogue) {
  const auto found = std::ranges::find_if(
      catalogue.importers, [&](const Importer& importer) { return importer.accepts(path); });
  return found != catalogue.importers.end() ? &*found : nullptr;
}

std::string importable_paths(const Catalogue& catalogue) {
  std::vector<std::string> kinds;
  for (const Importer& importer : catalogue.importers) kinds.push_back(importer.description);
  return fmt::format("{}", fmt::join(kinds, ", or "));
}

/// A run stores its deck, and a restart reads that back, so an imported one has the same limits.
void require_within_limits(const deck::Node& node, std::size_t& nodes, std::size_t& bytes) {
  // The stored deck has punctuation, indentation and defaults too.
  constexpr std::size_t punctuation = 4;
  bytes += node.key.size() + node.text.size() + punctuation;
  if (++nodes > deck::max_nodes || bytes > deck::max_bytes) {
    throw InputError(node.where,
                     fmt::format("the model passes a deck's limit of {} values or {} MiB",
                                 deck::max_nodes, deck::max_bytes >> 20U));
  }
  for (const deck::Node& item : node.items) require_within_limits(item, nodes, bytes);
}

}  // namespace

deck::Node read_or_import(const std::filesystem::path& path,
                          const std::vector<std::string>& overrides, const Catalogue& catalogue,
                          std::vector<std::filesystem::path>& files) {
  const Importer* importer = importer_of(path, catalogue);
  if (importer == nullptr) {
    if (std::error_code unknown;
        std::filesystem::is_directory(path, unknown) && !catalogue.importers.empty()) {
      throw InputError({path.string()}, "this is a folder; name the deck's YAML file, or " +
                                            importable_paths(catalogue));
    }
    return deck::read(path, overrides, files);
  }
  deck::Node deck = importer->read(path, files);
  std::size_t nodes = 0;
  std::size_t bytes = 0;
  require_within_limits(deck, nodes, bytes);
  for (const std::string& assignment : overrides) deck::apply_override(deck, assignment);
  return deck;
}

std::string imported_deck_text(const std::filesystem::path& path,
                               const std::vector<std::string>& overrides,
                               const Catalogue& catalogue) {
  if (importer_of(path, catalogue) == nullptr)
    throw InputError({path.string()},
                     "this cannot be imported; name " + importable_paths(catalogue));
  std::vector<std::filesystem::path> files;
  return deck::printed(read_or_import(path, overrides, catalogue, files));
}

}  // namespace quintet
