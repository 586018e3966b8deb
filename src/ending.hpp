#pragma once

#include <exception>
#include <string>

#include "core/communicator.hpp"
#include "src/exit_status.hpp"

namespace quintet {

/// Brings all ranks to one exit status, with at most one error message.
///
/// Most errors arise on every rank, which then meet here and end normally. A rank that fails alone
/// leaves the others waiting for it somewhere else, so after a while it aborts the job.
class Ending {
 public:
  /// Collective.
  explicit Ending(const Communicator& world);

  /// Each rank calls one of these once, and exits with the result.
  [[nodiscard]] int succeed(ExitStatus status) const;
  [[nodiscard]] int fail(const std::exception& error) const;

 private:
  [[nodiscard]] int meet(ExitStatus status, const std::string& message) const;

  Communicator ranks_;  ///< a duplicate of the world, so that no abandoned message is in the way
};

}  // namespace quintet
