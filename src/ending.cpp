#include "src/ending.hpp"

#include <chrono>
#include <new>
#include <thread>

#include "core/error.hpp"
#include "src/console.hpp"
#include "src/stopwatch.hpp"

namespace quintet {
namespace {

constexpr double seconds_to_meet = 3;
constexpr double seconds_to_claim = 1;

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

/// Claims the right to speak from all higher ranks, which a lower one may in turn have claimed.
void claim(const Communicator& ranks) {
  for (int rank = ranks.rank() + 1; rank < ranks.size(); ++rank) {
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, ranks.handle(), &request), "MPI_Isend");
    check_mpi(MPI_Request_free(&request), "MPI_Request_free");
  }
}

bool is_claimed(const Communicator& ranks) {
  int found = 0;
  check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, 0, ranks.handle(), &found, MPI_STATUS_IGNORE), "MPI_Iprobe");
  return found != 0;
}

/// Waits for `meeting` as a rank that has failed. If the others do not come, the lowest rank that
/// has failed gives its message and aborts.
void wait_or_abort(MPI_Request& meeting, const Communicator& ranks, ExitStatus status,
                   const std::string& message) {
  if (completes_within(meeting, seconds_to_meet)) return;
  claim(ranks);
  if (completes_within(meeting, seconds_to_claim)) return;
  if (is_claimed(ranks) && completes_within(meeting, 10 * seconds_to_meet)) return;
  print_error(message + " (on rank " + std::to_string(ranks.rank()) + ")");
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status));
}

}  // namespace

Ending::Ending(const Communicator& world) : ranks_(duplicate(world)) {}

int Ending::succeed(ExitStatus status) const {
  return meet(status, {});
}

int Ending::fail(const std::exception& error) const {
  if (dynamic_cast<const InputError*>(&error)) return meet(ExitStatus::bad_input, error.what());
  if (dynamic_cast<const SolveError*>(&error)) return meet(ExitStatus::solve_failed, error.what());
  if (dynamic_cast<const std::bad_alloc*>(&error)) {
    return meet(ExitStatus::error, "out of memory; use a smaller problem or more nodes");
  }
  return meet(ExitStatus::error, error.what());
}

int Ending::meet(ExitStatus status, const std::string& message) const {
  // MPI_MINLOC picks the lowest rank that failed, or else the root, and brings its status along.
  struct {
    int order;
    int status;
  } first{ranks_.rank() + (message.empty() ? ranks_.size() : 0), static_cast<int>(status)};
  MPI_Request meeting = MPI_REQUEST_NULL;
  check_mpi(
      MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, ranks_.handle(), &meeting),
      "MPI_Iallreduce");
  if (!message.empty()) wait_or_abort(meeting, ranks_, status, message);
  check_mpi(MPI_Wait(&meeting, MPI_STATUS_IGNORE), "MPI_Wait");
  if (first.order == ranks_.rank()) print_error(message);
  return first.status;
}

RollCall::RollCall(const Communicator& world) : ranks_(duplicate(world)) {}

bool RollCall::all_answer() const {
  MPI_Request meeting = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(ranks_.handle(), &meeting), "MPI_Ibarrier");
  return completes_within(meeting, seconds_to_meet);
}

}  // namespace quintet
