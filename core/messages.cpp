#include "core/messages.hpp"

namespace quintet {
namespace {

using HostArray = Kokkos::View<double*, Kokkos::LayoutRight, Kokkos::HostSpace>;

}  // namespace

MessageBuffer::MessageBuffer(const std::string& label, std::size_t size)
    : device_(label, size), host_(gpu_loops ? size : 0) {}

void MessageBuffer::publish(std::size_t count) {
  if constexpr (gpu_loops) {
    Kokkos::deep_copy(HostArray(host_.data(), count), Array1<double>(device_.data(), count));
  } else {
    Device().fence();
  }
}

void MessageBuffer::collect(std::size_t count) {
  if constexpr (gpu_loops) {
    Kokkos::deep_copy(Array1<double>(device_.data(), count), HostArray(host_.data(), count));
  }
}

std::vector<std::vector<double>> exchange_lists(const Communicator& communicator,
                                                const std::vector<std::vector<double>>& outgoing) {
  const int ranks = communicator.size();
  std::vector<int> sending(ranks);
  std::vector<int> receiving(ranks);
  for (int rank = 0; rank < ranks; ++rank) sending[rank] = static_cast<int>(outgoing[rank].size());
  check_mpi(
      MPI_Alltoall(sending.data(), 1, MPI_INT, receiving.data(), 1, MPI_INT, communicator.handle()),
      "MPI_Alltoall");

  std::vector<std::vector<double>> incoming(ranks);
  std::vector<MPI_Request> requests;
  for (int rank = 0; rank < ranks; ++rank) {
    incoming[rank].resize(receiving[rank]);
    if (receiving[rank] > 0) {
      check_mpi(MPI_Irecv(incoming[rank].data(), receiving[rank], MPI_DOUBLE, rank, 0,
                          communicator.handle(), &requests.emplace_back()),
                "MPI_Irecv");
    }
    if (sending[rank] > 0) {
      check_mpi(MPI_Isend(outgoing[rank].data(), sending[rank], MPI_DOUBLE, rank, 0,
                          communicator.handle(), &requests.emplace_back()),
                "MPI_Isend");
    }
  }
  check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
  return incoming;
}

}  // namespace quintet
