#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace quintet::mc::openmc {

/// The limits on one XML file. Attributes count as elements.
inline constexpr std::size_t max_xml_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t max_xml_elements = 2'000'000;
inline constexpr int max_xml_depth = 32;

/// An element of an XML file. OpenMC lets any value be an attribute or a child element, so
/// attributes are children too. Each element notes whether it has been looked up, so that
/// refuse_unread() can name what the importer does not know. All failures throw InputError.
class Element {
 public:
  /// Reads a file, and returns its root element.
  [[nodiscard]] static Element read(const std::filesystem::path& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Location& where() const { return where_; }

  /// Whether there is such a child. This alone does not count as looking it up.
  [[nodiscard]] bool has(std::string_view child) const;
  /// The child of this name, or null. It is an error if there are several.
  [[nodiscard]] const Element* find(std::string_view child) const;
  /// The child of this name, which must be there.
  [[nodiscard]] const Element& operator[](std::string_view child) const;
  [[nodiscard]] std::vector<const Element*> all(std::string_view child) const;

  /// The text, without the white space around it.
  [[nodiscard]] const std::string& text() const;
  /// The text in lower case.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] std::vector<std::string> words() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::vector<double> numbers() const;
  /// Numbers, of which there must be `count`.
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::vector<std::int64_t> integers() const;
  [[nodiscard]] bool boolean() const;
  /// Reads one of the words as a whole number.
  [[nodiscard]] std::int64_t integer_from(std::string_view word) const;

  /// Accepts these children, with all that they hold, as having no effect on the results.
  void ignore(std::initializer_list<std::string_view> children) const;
  /// Accepts this element, with all that it holds.
  void ignore() const;
  /// Refuses the first element or text below this one that was neither looked up nor ignored.
  void refuse_unread() const;

  [[noreturn]] void fail(const std::string& message) const;
  /// Refuses a feature of OpenMC that Quintet lacks.
  [[noreturn]] void unsupported(const std::string& feature) const;

 private:
  class Builder;

  [[nodiscard]] double number_from(std::string_view word) const;

  std::string name_;
  std::string parent_;  ///< the name of the parent, for messages
  std::string text_;
  Location where_;
  std::vector<Element> children_;
  mutable bool is_read_ = false;
  mutable bool is_text_read_ = false;
};

}  // namespace quintet::mc::openmc
