#pragma once

#include <string>
#include <string_view>

namespace quintet::deck {

/// The text of a file as UTF-8, with "\n" line ends, ordinary spaces and no byte-order mark. The
/// bytes may be UTF-8, UTF-16, UTF-32 or Latin-1. Throws InputError, naming `file`, if they are
/// not text.
[[nodiscard]] std::string decode_text(std::string_view bytes, const std::string& file);

/// JSON escapes a character beyond U+FFFF as a surrogate pair, which YAML lacks. This rewrites the
/// pairs within double quotes as YAML's eight-digit escapes, and moves nothing outside the quotes.
[[nodiscard]] std::string join_surrogate_escapes(std::string_view text);

}  // namespace quintet::deck
