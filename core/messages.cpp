#include "core/messages.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace quintet {
namespace {

using HostArray = Kokkos::View<double*, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// What the MPI library says of itself. Open MPI and MPICH can be asked; Cray's is told by its
/// user.
bool mpi_knows_this_device() {
#if defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && std::string_view(enabled) == "1";
#elif defined(KOKKOS_ENABLE_CUDA) && defined(OMPI_HAVE_MPI_EXT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(OMPI_HAVE_MPI_EXT_ROCM)
  return MPIX_Query_rocm_support() == 1;
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_GPU_SUPPORT_CUDA)
  int known = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &known) == MPI_SUCCESS && known != 0;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  int known = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &known) == MPI_SUCCESS && known != 0;
#else
  return false;
#endif
}

bool choose_device_arrays() {
  const char* setting = std::getenv("QUINTET_GPU_AWARE_MPI");
  const std::string_view choice = setting != nullptr ? setting : "";
  if (choice.empty()) return mpi_knows_this_device();
  if (choice != "0" && choice != "1") {
    throw InputError("QUINTET_GPU_AWARE_MPI is '" + std::string(choice) +
                     "'; set it to 1 if MPI can take GPU memory, to 0 if not, or unset it");
  }
  return choice == "1";
}

}  // namespace

bool mpi_takes_device_arrays() {
  static const bool takes = !gpu_loops || choose_device_arrays();
  return takes;
}

MessageBuffer::MessageBuffer(const std::string& label, std::size_t size)
    : device_(label, size), host_(mpi_takes_device_arrays() ? 0 : size) {}

double* MessageBuffer::wire() {
  if (!host_.empty()) return host_.data();
  // The kernel that unpacks the last message may not have ended.
  if constexpr (!device_is_host) Device().fence();
  return device_.data();
}

void MessageBuffer::publish(std::size_t count) {
  if (host_.empty()) {
    Device().fence();
  } else {
    Kokkos::deep_copy(HostArray(host_.data(), count), leading(device_, count));
  }
}

void MessageBuffer::collect(std::size_t count) {
  if (host_.empty()) return;
  Kokkos::deep_copy(leading(device_, count), HostArray(host_.data(), count));
}

std::vector<std::vector<double>> exchange_lists(const Communicator& communicator,
                                                const std::vector<std::vector<double>>& outgoing) {
  const int ranks = communicator.size();
  std::vector<std::int64_t> sending(ranks);
  std::vector<std::int64_t> receiving(ranks);
  for (int rank = 0; rank < ranks; ++rank) sending[rank] = std::ssize(outgoing[rank]);
  check_mpi(MPI_Alltoall(sending.data(), 1, MPI_INT64_T, receiving.data(), 1, MPI_INT64_T,
                         communicator.handle()),
            "MPI_Alltoall");

  // MPI counts in an int, so a long list goes in parts, which arrive in order.
  constexpr std::int64_t part = std::int64_t{1} << 24U;
  const auto length = [](std::int64_t left) { return static_cast<int>(left < part ? left : part); };
  std::vector<std::vector<double>> incoming(ranks);
  std::vector<MPI_Request> requests;
  for (int rank = 0; rank < ranks; ++rank) {
    incoming[rank].resize(receiving[rank]);
    for (std::int64_t first = 0; first < receiving[rank]; first += part) {
      check_mpi(MPI_Irecv(&incoming[rank][first], length(receiving[rank] - first), MPI_DOUBLE, rank,
                          0, communicator.handle(), &requests.emplace_back()),
                "MPI_Irecv");
    }
    for (std::int64_t first = 0; first < sending[rank]; first += part) {
      check_mpi(MPI_Isend(&outgoing[rank][first], length(sending[rank] - first), MPI_DOUBLE, rank,
                          0, communicator.handle(), &requests.emplace_back()),
                "MPI_Isend");
    }
  }
  check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
  return incoming;
}

}  // namespace quintet
