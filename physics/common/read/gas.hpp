#pragma once

#include <string>
#include <vector>

#include "io/deck/schema.hpp"

namespace quintet::read {

/// The keys that give the state of a gas, all optional. `remark` ends each description.
[[nodiscard]] std::vector<schema::Key> gas_keys(const std::string& remark);

}  // namespace quintet::read
