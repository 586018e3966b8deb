#include "io/escape.hpp"

#include <fmt/format.h>

namespace quintet {

std::string escape_markup(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      result += fmt::format("&#{};", int{code});
    } else {
      result += code < ' ' && letter != '\n' ? ' ' : letter;  // XML forbids control characters
    }
  }
  return result;
}

std::string escape_csv(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  std::string result = "\"";
  for (const char letter : text) result.append(letter == '"' ? 2 : 1, letter);
  return result + '"';
}

}  // namespace quintet
