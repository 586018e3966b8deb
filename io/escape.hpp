#pragma once

#include <string>
#include <string_view>

namespace quintet {

/// `text` as the content of an HTML or XML element, or of a quoted attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// `text` as one field of a CSV file. If a spreadsheet would run it as a formula, an apostrophe
/// goes before it.
[[nodiscard]] std::string escape_csv(std::string_view text);

/// The start of a word from a file that may not be text, fit to quote in a message.
[[nodiscard]] std::string printable(std::string_view word);

}  // namespace quintet
