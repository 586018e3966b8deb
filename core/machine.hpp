#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "core/communicator.hpp"

// The cores and memory that Linux allows this process, including the limits of control groups
// (cgroups) that batch systems and containers set. Functions that take `root` read /proc and /sys
// beneath it, so that tests can supply their own.

namespace quintet {

/// For each CPU number, 1 if this process may run on that core and 0 if not. The hardware threads
/// of a core count once, under the lowest of their numbers.
[[nodiscard]] std::vector<double> usable_cores();

/// The number of threads for a rank that may run on the cores marked in `mine`, when `users[i]`
/// ranks may run on core i and this rank is allowed `quota` CPUs' worth of time. It is at least 1.
[[nodiscard]] int share_of_cores(std::span<const double> mine, std::span<const double> users,
                                 double quota);

/// The CPUs' worth of time that this process's control groups allow; infinite without a limit.
[[nodiscard]] double cpu_quota(const std::filesystem::path& root = "/");

/// The bytes of memory that this node can give: the least of what is available and the limits of
/// this process's control groups. Infinite if none of them is known.
[[nodiscard]] double node_memory(const std::filesystem::path& root = "/");

/// The bytes that this process may still map under its own limits, those of `ulimit -v` and
/// `ulimit -d`. Infinite if it has neither.
[[nodiscard]] double process_memory(const std::filesystem::path& root = "/");

/// The memory that a rank may use. In a GPU build the arrays lie on the device, but pass through
/// the host for outputs and checkpoints, so the limit is the lesser of the two memories.
struct MemoryLimit {
  double bytes = 0;
  bool is_set_by_gpu = false;     ///< whether the GPU's memory is the lesser
  bool is_set_by_ulimit = false;  ///< whether process_memory() is less than both

  /// The name of the limiting memory, for messages.
  [[nodiscard]] const char* kind() const;
  /// Whether a rank is held to the limit even if the others of its node use less.
  [[nodiscard]] bool is_per_rank() const { return is_set_by_gpu || is_set_by_ulimit; }
};

/// The limit for each of `ranks` ranks on this node, from the memory that is free now. Each rank is
/// assumed to have a GPU of its own.
[[nodiscard]] MemoryLimit memory_here(int ranks);

/// Collective. The smallest share that any rank has of its node's memory or of its GPU's, or the
/// least that any may still map.
[[nodiscard]] MemoryLimit memory_of_rank(const Communicator& world);

/// The peak resident memory of this process, in bytes.
[[nodiscard]] double peak_memory();

}  // namespace quintet
