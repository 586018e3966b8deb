// Reads a deck's files: it merges the includes, and then applies the command line's overrides.

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <system_error>

#include "io/deck/deck.hpp"
#include "io/deck/file_name.hpp"
#include "io/deck/override.hpp"
#include "io/deck/yaml.hpp"
#include "io/escape.hpp"
#include "io/tables/section.hpp"

namespace quintet::deck {
namespace {

namespace fs = std::filesystem;
using NodeKind = Node::Kind;

/// Reads a file, but stops just past `max_bytes`, so that an endless or huge one is refused at
/// once.
std::string read_bytes(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw InputError({file.string()}, "this is a folder; name the deck's YAML file");
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError({file.string()}, fmt::format("cannot read the deck ({}); check its name",
                                                  std::generic_category().message(errno)));
  }
  std::string bytes;
  std::string block(std::size_t{1} << 16U, '\0');
  while (stream && bytes.size() <= max_bytes) {
    stream.read(block.data(), static_cast<std::streamsize>(block.size()));
    bytes.append(block, 0, static_cast<std::size_t>(stream.gcount()));
  }
  return bytes;
}

/// Merges `top` into `base`. Maps merge key by key, a null removes the entry, and any other value
/// replaces it.
void merge_into(Node& base, Node top) {
  if (base.kind != NodeKind::map || top.kind != NodeKind::map) {
    base = std::move(top);
    return;
  }
  base.where = top.where;
  for (Node& item : top.items) {
    const auto below = std::ranges::find(base.items, item.key, &Node::key);
    if (below == base.items.end()) {
      base.items.push_back(std::move(item));
    } else if (item.kind == NodeKind::null) {
      base.items.erase(below);
    } else {
      merge_into(*below, std::move(item));
    }
  }
}

/// Reads a file and, recursively, the files that it includes, within the limits of node.hpp.
class IncludeReader {
 public:
  /// Each file that is included is added to `included`.
  explicit IncludeReader(std::vector<fs::path>& included) : included_(included) {}

  /// `outer` holds the definitions of the overrides and of the files that include this one.
  Node read(std::string_view bytes, const fs::path& file, Definitions outer) {
    Node deck = parse(bytes, file.string());
    const std::vector<Node> includes = take_includes(deck);
    if (includes.empty()) return deck;
    // merge() keeps the entries that are already there, so the outer definitions win.
    outer.merge(definitions_of(deck));
    include_stack_.push_back(file);
    Node merged{.kind = NodeKind::map};
    for (const Node& name : includes) {
      Definitions visible = outer;
      visible.merge(definitions_of(merged));
      const fs::path included = resolve_file(name, visible);
      check_include(included, name.where);
      for (const auto& definition : visible) {
        if (mentions(name, definition.first))
          include_names_ += fmt::format("${} ", definition.first);
      }
      included_.push_back(included);
      merge_into(merged, read(read_bytes(included), included, std::move(visible)));
    }
    include_stack_.pop_back();
    merge_into(merged, std::move(deck));
    merged.text = include_names_;
    return merged;
  }

 private:
  Node parse(std::string_view bytes, const std::string& file) {
    bytes_read_ += bytes.size();
    if (bytes_read_ > max_bytes) {
      throw InputError({file}, fmt::format("the deck passes the limit of {} MiB; put bulk data in "
                                           "a library or a table's file",
                                           max_bytes >> 20U));
    }
    Node deck = parse_yaml(std::string(bytes), file, budget_);
    if (deck.kind == NodeKind::map) return deck;
    throw InputError({file, deck.where.line, deck.where.column},
                     fmt::format("the deck is {}; it must be a map of `key: value` lines",
                                 deck.kind == NodeKind::null ? "empty" : "not a map"));
  }

  static std::vector<Node> take_includes(Node& deck) {
    const Node* entry = deck.find("include");
    if (entry == nullptr) return {};
    std::vector<Node> names = entry->kind == NodeKind::list ? entry->items : std::vector{*entry};
    for (const Node& name : names) {
      if (name.kind != NodeKind::scalar) throw InputError(name.where, "write include: [FILE, ...]");
    }
    std::erase_if(deck.items, [](const Node& item) { return item.key == "include"; });
    return names;
  }

  void check_include(const fs::path& file, const Location& where) {
    for (const fs::path& open : include_stack_) {
      std::error_code ignored;
      if (!fs::equivalent(open, file, ignored)) continue;
      throw InputError(where, fmt::format("'{}' includes itself; break the cycle", file.string()));
    }
    if (++files_ > max_files) {
      throw InputError(where, fmt::format("the deck passes the limit of {} includes", max_files));
    }
  }

  std::vector<fs::path>& included_;
  SizeBudget budget_;
  std::size_t bytes_read_ = 0;
  int files_ = 0;
  std::vector<fs::path> include_stack_;
  std::string include_names_;
};

/// A name in Latin-1 is not the same name in UTF-8, so an override or an include would add a second
/// entry, and two such names may look alike in the outputs. Both are refused.
void refuse_confusable_names(const Node& node) {
  std::map<std::string, const Node*> by_ascii;
  for (const Node& item : node.items) {
    refuse_confusable_names(item);
    std::string ascii = item.key;
    if (std::erase_if(ascii, [](unsigned char byte) { return byte >= 0x80; }) == 0) continue;
    const std::string& other = by_ascii.try_emplace(ascii, &item).first->second->key;
    if (other == item.key || valid_utf8(other + ' ' + item.key) == other + ' ' + item.key) continue;
    throw InputError(item.key_where,
                     fmt::format("the names '{}' and '{}' differ only in accented letters, and one "
                                 "is not in UTF-8; save the deck and its includes as UTF-8",
                                 valid_utf8(other), valid_utf8(item.key)));
  }
}

Node read_with_includes(std::string_view text, const fs::path& file,
                        std::span<const std::string> overrides, std::vector<fs::path>& includes) {
  // Overrides of `define` are applied first, because the names of included files may use them.
  Node overridden{.kind = NodeKind::map};
  for (const std::string& assignment : overrides) {
    if (assignment.starts_with("define.")) apply_override(overridden, assignment);
  }
  Node deck = IncludeReader(includes).read(text, file, definitions_of(overridden));
  for (const std::string& assignment : overrides) apply_override(deck, assignment);
  refuse_confusable_names(deck);
  return deck;
}

}  // namespace

Node read_text(std::string_view text, const fs::path& file,
               std::span<const std::string> overrides) {
  std::vector<fs::path> includes;
  return read_with_includes(text, file, overrides, includes);
}

Node read(const fs::path& file, std::span<const std::string> overrides,
          std::vector<fs::path>& includes) {
  return read_with_includes(read_bytes(file), file, overrides, includes);
}

Node read(const fs::path& file, std::span<const std::string> overrides) {
  return read_text(read_bytes(file), file, overrides);
}

std::vector<schema::Key> reader_keys() {
  using schema::file, schema::named, schema::one_or_list, schema::optional, schema::text;
  return {
      optional("include", one_or_list(file()),
               "Other decks to read before this one. Maps merge key by key; where values conflict, "
               "later files win, and this deck wins over all of them."),
      optional("define", named(text()),
               "Named expressions, in any order. Other expressions may use them by name, and file "
               "names as $NAME."),
      tables::section_key()};
}

}  // namespace quintet::deck
