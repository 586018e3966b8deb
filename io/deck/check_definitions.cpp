// The part of the Checker that handles the names that a deck gives: the entries of `define` and of
// `tables`, which are together its *definitions*.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/suggest.hpp"
#include "io/deck/checker.hpp"
#include "io/deck/file_name.hpp"
#include "io/tables/section.hpp"

namespace quintet::deck {
namespace {

bool is_name_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_';
}

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_letter(text[at - 1])) &&
        (end == text.size() || !is_name_letter(text[end]))) {
      return true;
    }
  }
  return false;
}

/// Adds `name` to `names`, with every definition that its text names, directly or not.
void add_with_parts(const std::string& name, const Definitions& definitions,
                    std::set<std::string>& names) {
  if (!names.insert(name).second) return;
  for (const auto& other : definitions) {
    if (has_word(definitions.at(name).text, other.first))
      add_with_parts(other.first, definitions, names);
  }
}

}  // namespace

void Checker::check_definition_name(const Value& entry) {
  const std::string& name = entry.key();
  if (!std::ranges::all_of(name, is_name_letter) || (name[0] >= '0' && name[0] <= '9')) {
    entry.fail("a name has letters, digits and '_', and does not start with a digit; rename it");
  }
  static const std::vector<std::string> reserved = reserved_names();
  if (std::ranges::count(reserved, name) > 0) {
    entry.fail(
        fmt::format("'{}' is a built-in name (`quintet describe` lists them); rename it", name));
  }
}

void Checker::read_tables() {
  const Node* node = deck_->find("tables");
  if (node == nullptr || node->kind != Node::Kind::map) return;
  Value root;
  Value& section = add_item(root, "tables");
  check(*node, tables::section_key().schema, section);
  const auto compile_plain = [&](const std::string& text, const Location& where) {
    CompiledExpression result = compile_expression(text, where, *definitions_, {units_});
    used_.insert(result.definitions.begin(), result.definitions.end());
    return result;
  };
  for (const Value& entry : section.items()) {
    check_definition_name(entry);
    if (!definitions_->try_emplace(entry.key(), tables::read_table(entry, compile_plain)).second)
      entry.fail("is also the name of an entry of `define`; rename one of them");
  }
}

/// Compiles each entry of `define` that no expression uses, so that a mistake is found in it too.
/// One that does not compile and appears as $NAME is part of a file name. It is dropped, since the
/// checked deck has its file names expanded.
void Checker::check_idle_definitions(Value& deck) const {
  const auto section = std::ranges::find(deck.items_, "define", &Value::key);
  if (section == deck.items_.end()) return;
  std::erase_if(section->items_, [&](const Value& entry) {
    if (used_.contains(entry.key_)) return false;
    const bool is_in_file_name = mentions(*deck_, entry.key_);
    try {
      static_cast<void>(compile_expression(entry.key_, entry.where_, *definitions_,
                                           {.is_formula = !is_in_file_name}));
      return false;
    } catch (const InputError&) {
      if (!is_in_file_name) throw;
      return true;
    }
  });
}

/// A definition is not reported if it is in an included file, which may be a library of them, or if
/// an override has replaced what used it. One that an override sets is always reported.
void Checker::report_unused_definitions(Value& deck) const {
  std::set<std::string> in_file_names;
  std::set<std::string> in_replaced_values;
  std::vector<std::string> used(used_.begin(), used_.end());
  for (const auto& [name, definition] : *definitions_) {
    if (used_.contains(name)) continue;
    if (mentions(*deck_, name)) add_with_parts(name, *definitions_, in_file_names);
    if (has_word(deck_->text, name)) add_with_parts(name, *definitions_, in_replaced_values);
  }
  used.insert(used.end(), in_file_names.begin(), in_file_names.end());
  for (const char* key : {"define", "tables"}) {
    const Node* section = deck_->find(key);
    for (std::size_t i = 0; section != nullptr && i < section->items.size(); ++i) {
      const Node& entry = section->items[i];
      if (std::ranges::count(used, entry.key) > 0) continue;
      const std::string complaint = fmt::format("{}.{}: nothing uses it", key, entry.key);
      if (entry.overridden && entry.key_where.file == entry.where.file) {
        throw InputError(
            entry.where,
            fmt::format("{}, and the deck does not define it{}", complaint,
                        used.empty() ? "; remove the override" : suggestion(entry.key, used)));
      }
      if (!entry.overridden &&
          (entry.key_where.file != deck_->where.file || in_replaced_values.contains(entry.key))) {
        continue;
      }
      deck.warnings_.push_back(
          fmt::format("{}: {}; remove it, or write it where it is meant to act", entry.where.text(),
                      complaint));
    }
  }
}

void Checker::check_definitions(Value& deck) const {
  check_idle_definitions(deck);
  report_unused_definitions(deck);
  deck.definitions_ = definitions_;
}

}  // namespace quintet::deck
