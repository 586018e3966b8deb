#pragma once

#include <exception>
#include <string>

#include "core/communicator.hpp"
#include "core/exit_status.hpp"

namespace quintet {

/// Returns the message of an error, or a plain one if it is a failure to allocate memory.
[[nodiscard]] std::string error_text(const std::exception& error);

/// Brings all ranks to one exit status, with at most one error message.
///
/// Most errors arise on every rank. All ranks then join one reduction here and exit normally. A
/// rank that fails alone leaves the others blocked in some other MPI call, so after a few seconds
/// it aborts the job.
class ExitCoordinator {
 public:
  /// Collective.
  explicit ExitCoordinator(const Communicator& world);

  /// Each rank calls one of these once, and exits with the result.
  [[nodiscard]] int succeed(ExitStatus status) const;
  [[nodiscard]] int fail(const std::exception& error) const;

 private:
  [[nodiscard]] int agree_on_status(ExitStatus status, const std::string& message) const;

  /// A duplicate of the world communicator, so that messages left over from the failed work cannot
  /// interfere.
  Communicator ranks_;
};

/// A barrier with a timeout. It lets a rank that has caught an error learn whether all the others
/// have too, without the risk of waiting for ever for those that have not.
class TimedBarrier {
 public:
  /// Collective.
  explicit TimedBarrier(const Communicator& world);

  /// Whether every rank calls this within a few seconds. After a false answer it must not be
  /// called again.
  [[nodiscard]] bool all_arrive() const;

 private:
  /// A duplicate of the world communicator, since the other ranks may be in any collective call on
  /// the original.
  Communicator ranks_;
};

}  // namespace quintet
