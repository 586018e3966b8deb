#include "src/exit_coordinator.hpp"

#include <cassert>
#include <chrono>
#include <cmath>
#include <new>
#include <thread>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "src/console.hpp"
#include "src/stopwatch.hpp"

namespace quintet {
namespace {

/// How long a rank that has failed waits for the others, and then for a *claim*: an empty message
/// by which a lower rank that has also failed says that it will print the error.
constexpr double arrival_timeout_seconds = 3;
constexpr double claim_timeout_seconds = 1;

MPI_Comm duplicate(const Communicator& ranks) {
  MPI_Comm copy = MPI_COMM_NULL;
  check_mpi(MPI_Comm_dup(ranks.handle(), &copy), "MPI_Comm_dup");
  return copy;
}

bool completes_within(MPI_Request& request, double seconds) {
  for (const Stopwatch watch; watch.seconds() < seconds;) {
    int done = 0;
    check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "MPI_Test");
    if (done != 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

/// Tells all higher ranks that this rank will print the error, so that they stay silent. A lower
/// rank may in turn have told this one.
void claim_error_message(const Communicator& ranks) {
  for (int rank = ranks.rank() + 1; rank < ranks.size(); ++rank) {
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, rank, /*tag=*/0, ranks.handle(), &request),
              "MPI_Isend");
    check_mpi(MPI_Request_free(&request), "MPI_Request_free");
  }
}

bool is_claimed(const Communicator& ranks) {
  int found = 0;
  check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, /*tag=*/0, ranks.handle(), &found, MPI_STATUS_IGNORE),
            "MPI_Iprobe");
  return found != 0;
}

/// Waits for the collective operation on a rank that has failed. If the other ranks do not join it
/// in time, the lowest rank that has failed prints its message and aborts the job.
void wait_or_abort(MPI_Request& collective, const Communicator& ranks, ExitStatus status,
                   const std::string& message) {
  if (completes_within(collective, arrival_timeout_seconds)) return;
  claim_error_message(ranks);
  if (completes_within(collective, claim_timeout_seconds)) return;
  // The rank with the claim should abort the job. This one does so only if that takes far too long.
  if (is_claimed(ranks) && completes_within(collective, 10 * arrival_timeout_seconds)) return;
  print_error(message + " (on rank " + std::to_string(ranks.rank()) + ")");
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
}

}  // namespace

std::string error_text(const std::exception& error) {
  // Kokkos throws a plain runtime_error, and on_root() passes on only the text of a bad_alloc.
  std::string text = error.what();
  const bool is_allocation =
      dynamic_cast<const std::bad_alloc*>(&error) != nullptr || text == std::bad_alloc().what() ||
      (text.starts_with("Kokkos") && text.find("failed to allocate") != std::string::npos);
  if (!is_allocation) return text;
  text = "out of memory; use a smaller problem or more nodes";
  return std::isinf(process_memory()) ? text : text + ", or raise the limit of ulimit -v or -d";
}

ExitCoordinator::ExitCoordinator(const Communicator& world) : ranks_(duplicate(world)) {}

int ExitCoordinator::succeed(ExitStatus status) const {
  assert(status == ExitStatus::finished || status == ExitStatus::stopped);
  return agree_on_status(status, {});
}

int ExitCoordinator::fail(const std::exception& error) const {
  if (dynamic_cast<const InputError*>(&error))
    return agree_on_status(ExitStatus::bad_input, error.what());
  if (dynamic_cast<const SolveError*>(&error))
    return agree_on_status(ExitStatus::solve_failed, error.what());
  return agree_on_status(ExitStatus::error, error_text(error));
}

int ExitCoordinator::agree_on_status(ExitStatus status, const std::string& message) const {
  // MPI_MINLOC picks the lowest rank that failed, or else the root, and brings its status along.
  // A rank that succeeded has no message, and adds size() to its `order` so as to come later.
  struct {
    int order;
    int status;
  } first{ranks_.rank() + (message.empty() ? ranks_.size() : 0), static_cast<int>(status)};
  MPI_Request collective = MPI_REQUEST_NULL;
  check_mpi(
      MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, ranks_.handle(), &collective),
      "MPI_Iallreduce");
  if (!message.empty()) wait_or_abort(collective, ranks_, status, message);
  check_mpi(MPI_Wait(&collective, MPI_STATUS_IGNORE), "MPI_Wait");
  if (first.order == ranks_.rank()) print_error(message);
  return first.status;
}

TimedBarrier::TimedBarrier(const Communicator& world) : ranks_(duplicate(world)) {}

bool TimedBarrier::all_arrive() const {
  MPI_Request collective = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(ranks_.handle(), &collective), "MPI_Ibarrier");
  return completes_within(collective, arrival_timeout_seconds);
}

}  // namespace quintet
