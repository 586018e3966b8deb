#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/expression.hpp"

namespace quintet::deck {

/// A deck value that has been checked against its schema, with numbers evaluated and defaults
/// filled in. It remembers its location, so that later checks can point at it. Asking for the wrong
/// type, or for a missing key, is a bug in the caller and throws Error.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, field, text, file, list, map };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::number; }
  [[nodiscard]] bool is_text() const { return kind_ == Kind::text; }
  [[nodiscard]] bool is_list() const { return kind_ == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind_ == Kind::map; }
  /// Whether this is a map of user-chosen names, whose order matters.
  [[nodiscard]] bool is_ordered() const { return ordered_; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] std::int64_t long_integer() const;
  /// The value of a number, or of a field that is constant. Any other field throws InputError.
  [[nodiscard]] double number() const;
  [[nodiscard]] const Expression& field() const;
  /// For a schema::formula() or a whole deck, the entries of the deck's `define` and `tables`.
  [[nodiscard]] const Definitions& definitions() const { return *definitions_; }
  /// The entries of `define` and `tables` that an expression uses.
  [[nodiscard]] const std::vector<std::string>& uses() const { return uses_; }
  /// The units in which a schema::formula() is written.
  [[nodiscard]] const UnitSystem& units() const { return formula_units_->system; }
  /// Compiles a schema::formula() again, now that the dimensions of its inputs are known.
  [[nodiscard]] CompiledExpression compile_formula(const UnitSystem& system,
                                                   std::span<const FormulaInput> inputs) const;
  /// For a whole deck, what the check found doubtful.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// A text, or a choice as the schema spells it.
  [[nodiscard]] const std::string& text() const;
  /// Converts a choice to the enumerator whose value is the choice's position in `words`.
  template <class Enumeration>
  [[nodiscard]] Enumeration choice(std::initializer_list<std::string_view> words) const {
    return static_cast<Enumeration>(std::ranges::find(words, text()) - words.begin());
  }
  [[nodiscard]] std::filesystem::path file() const;
  /// A list of numbers.
  [[nodiscard]] std::vector<double> numbers() const;

  /// The items of a list or the entries of a map, in the deck's order.
  [[nodiscard]] const std::vector<Value>& items() const { return items_; }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  /// Unwraps a list of one that the user wrote as a lone item. Any other value is itself.
  [[nodiscard]] const Value& as_written() const;
  /// The entry of a map with this key, or null.
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  [[nodiscard]] const Value& operator[](std::string_view name) const;
  [[nodiscard]] const Value& at(std::size_t index) const { return items_.at(index); }

  /// The key or list index under which the parent holds this value.
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The keys from the top of the deck, as an override would spell them: "regions.2.box".
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Location& where() const { return where_; }
  /// A scalar as the deck spells it, expressions unevaluated.
  [[nodiscard]] const std::string& spelling() const { return text_; }

  /// Throws InputError: "file:line:column: path: message".
  [[noreturn]] void fail(const std::string& message) const;

 private:
  friend class Checker;

  struct FormulaUnits {
    UnitSystem system;
    Dimension wanted;  ///< by its schema
  };

  void expect(Kind kind) const;

  Kind kind_ = Kind::null;
  bool ordered_ = false;
  double number_ = 0;  ///< a number, a constant field, or a boolean as 0 or 1
  std::optional<Expression> field_;
  std::shared_ptr<const Definitions> definitions_;
  std::shared_ptr<const FormulaUnits> formula_units_;
  std::vector<std::string> uses_;
  std::vector<std::string> warnings_;
  std::string text_;
  std::vector<Value> items_;
  std::string key_;
  std::string path_;
  Location where_;
};

}  // namespace quintet::deck
