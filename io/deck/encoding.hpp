#pragma once

#include <string>
#include <string_view>

namespace quintet::deck {

/// The text of a file as UTF-8, with "\n" line ends, ordinary spaces and no byte-order mark. The
/// bytes may be UTF-8, UTF-16, UTF-32 or Latin-1. Throws InputError, naming `file`, if they are
/// not text.
[[nodiscard]] std::string decode_text(std::string_view bytes, const std::string& file);

}  // namespace quintet::deck
