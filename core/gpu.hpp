#pragma once

// What the GPU's own runtime says of it. None of this needs Kokkos to be running.

#include <optional>
#include <string>

namespace quintet {

struct Gpu {
  std::string name;
  int address = 0;        ///< on the PCI bus, by which the ranks that share it know each other
  double free_bytes = 0;  ///< at most QUINTET_GPU_MEMORY, if that is set
};

/// Throws InputError, with the driver's reason, if this build needs a GPU and sees none.
void require_gpu();

/// The GPU that this process uses, or would. Nothing in a CPU build, or on a node that has none.
/// The gpu-like build has a stand-in with no limit of its own.
[[nodiscard]] std::optional<Gpu> find_gpu();

}  // namespace quintet
