#pragma once

#include <memory>

#include "src/restart.hpp"

namespace quintet {

/// A continued run keeps the methods that it began with. Where both the checkpoint's deck and the
/// present one leave a key to its default, and the two defaults differ, this returns the problem
/// with the checkpoint's values, and notes each in the log. Otherwise it returns null. Collective.
[[nodiscard]] std::unique_ptr<Problem> with_kept_defaults(const RestartPoint& point,
                                                          const Problem& problem,
                                                          const Checksums& data_files, Log& log,
                                                          const Communicator& world);

}  // namespace quintet
