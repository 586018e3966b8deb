#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "core/communicator.hpp"

// What Linux allows this process. Functions that take `root` read /proc and /sys beneath it.

namespace quintet {

/// For each CPU number, 1 if this process may run on that core and 0 if not. The hardware threads
/// of a core count once, under the lowest of their numbers.
[[nodiscard]] std::vector<double> usable_cores();

/// The threads for a rank that may use the cores `mine`, when core i has `users[i]` such ranks and
/// the rank is allowed `quota` CPUs' worth of time. At least 1.
[[nodiscard]] int share_of_cores(std::span<const double> mine, std::span<const double> users,
                                 double quota);

/// The CPUs' worth of time that this process's control groups allow; infinite without a limit.
[[nodiscard]] double cpu_quota(const std::filesystem::path& root = "/");

/// The bytes of memory that this node can give: the least of what is available and the limits of
/// this process's control groups. Infinite if none of them is known.
[[nodiscard]] double node_memory(const std::filesystem::path& root = "/");

/// What a rank may fill. In a GPU build the arrays lie on the device, and pass through the host for
/// outputs and checkpoints, so a run must fit both.
struct MemoryLimit {
  double bytes = 0;
  bool is_of_gpu = false;  ///< whether the GPU is what sets it

  /// For messages.
  [[nodiscard]] const char* kind() const { return is_of_gpu ? "GPU memory" : "memory"; }
};

/// That of each of `ranks` on this machine as it is now, if each had a GPU of its own.
[[nodiscard]] MemoryLimit memory_here(int ranks);

/// The least share of its node's memory, or of its GPU's, that any rank has. Collective.
[[nodiscard]] MemoryLimit memory_of_rank(const Communicator& world);

/// The most memory that this process has held, in bytes.
[[nodiscard]] double peak_memory();

}  // namespace quintet
