#pragma once

#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/kokkos.hpp"

namespace quintet {

/// A device array that MPI sends from or receives into, through a host copy on GPUs.
class MessageBuffer {
 public:
  MessageBuffer() = default;
  MessageBuffer(const std::string& label, std::size_t size);

  [[nodiscard]] const Array1<double>& device() const { return device_; }
  /// The address to give to MPI.
  [[nodiscard]] double* wire() { return gpu_loops ? host_.data() : device_.data(); }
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
