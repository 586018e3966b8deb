#pragma once

// File names in a deck, and the expansion of $NAME in them from `define` or the environment.

#include <filesystem>
#include <string_view>

#include "core/expression.hpp"
#include "io/deck/node.hpp"

namespace quintet::deck {

/// The scalar entries of a deck's `define` section.
[[nodiscard]] Definitions definitions_of(const Node& deck);

/// The file that a scalar names, with $NAME and ${NAME} expanded. It is relative to the file in
/// which it was written, or to the working folder if it is an override. Throws InputError unless
/// the file exists.
[[nodiscard]] std::filesystem::path resolve_file(const Node& name, const Definitions& definitions);

/// The absolute path of an existing file, with the links among its folders resolved. Its own name
/// stays, even if it is a link, since a name may say how the file is to be read.
[[nodiscard]] std::filesystem::path absolute_name(const std::filesystem::path& file);

/// Whether any scalar in `node` holds $name or ${name}.
[[nodiscard]] bool mentions(const Node& node, std::string_view name);

/// Doubles each dollar sign in a path, so that a deck reads it back unchanged.
[[nodiscard]] std::string escape_dollars(std::string_view path);

}  // namespace quintet::deck
