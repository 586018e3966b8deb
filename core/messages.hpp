#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/kokkos.hpp"

namespace quintet {

/// Whether MPI may be handed device arrays: always on a CPU, and on a GPU if the library says that
/// it can take them. QUINTET_GPU_AWARE_MPI, 0 or 1, overrules the library.
[[nodiscard]] bool mpi_takes_device_arrays();

/// A device array that MPI sends from or receives into, through a host copy where it must.
class MessageBuffer {
 public:
  MessageBuffer() = default;
  MessageBuffer(const std::string& label, std::size_t size);

  [[nodiscard]] const Array1<double>& device() const { return device_; }
  /// The address to give to MPI. No kernel is still at work on what it points to.
  [[nodiscard]] double* wire();
  /// Makes the first `count` values that kernels wrote visible at wire().
  void publish(std::size_t count);
  /// Makes the first `count` values that MPI wrote visible to kernels.
  void collect(std::size_t count);

 private:
  Array1<double> device_;
  std::vector<double> host_;
};

/// Sends outgoing[r] to each rank r, and returns what each rank sent here. Collective.
std::vector<std::vector<double>> exchange_lists(const Communicator& communicator,
                                                const std::vector<std::vector<double>>& outgoing);

}  // namespace quintet
