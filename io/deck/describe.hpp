#pragma once

#include <string>
#include <string_view>

#include "io/deck/schema.hpp"

namespace quintet::schema {

/// The reference for a terminal. An empty `path` lists the sections and the reserved names;
/// "SECTION[.KEY...]" gives every key below it. Throws InputError if there is no such key.
[[nodiscard]] std::string describe(const Schema& deck, std::string_view path = {});

/// The JSON Schema (draft 2020-12) of the deck, or of the part at `path`, for editors.
[[nodiscard]] std::string json_schema(const Schema& deck, std::string_view path = {});

/// The reference as a Markdown page.
[[nodiscard]] std::string markdown_reference(const Schema& deck);

}  // namespace quintet::schema
