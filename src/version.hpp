#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace quintet {

/// Such as "0.1.0".
[[nodiscard]] std::string version_number();
/// The versions of Quintet and its libraries, the Kokkos back end and the SIMD width.
[[nodiscard]] nlohmann::ordered_json versions();
/// The same, for --version.
[[nodiscard]] std::string version_text();

}  // namespace quintet
