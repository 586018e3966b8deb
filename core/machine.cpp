#include "core/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cassert>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "core/gpu.hpp"
#include "core/runtime.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Reads the number at the start of a file, if there is one.
std::optional<double> first_number(const fs::path& file) {
  double value = 0;
  if (std::ifstream(file) >> value) return value;
  return std::nullopt;
}

std::vector<int> usable_cpus() {
  std::vector<int> cpus;
#ifdef _OPENMP
  // When OpenMP binds threads it has already narrowed this thread's affinity mask to the first of
  // its places (the sets of CPUs in OMP_PLACES), so the CPUs are collected from all the places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = cpus.size();
    cpus.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data() + known);
  }
#endif
  cpu_set_t mask;
  if (cpus.empty() && sched_getaffinity(0, sizeof mask, &mask) == 0) {
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
    }
  }
  return cpus;
}

/// The folders of this process's control groups (cgroups) and of their ancestors, whose limits also
/// apply. A line of /proc/self/cgroup is "id:controllers:path"; version 2 has no controllers.
std::vector<fs::path> control_groups(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(list, id, ':') &&
                                          std::getline(list, controllers, ':') &&
                                          std::getline(list, path);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& level : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / level);
    }
  }
  return folders;
}

/// Reads the number after `label` in a table of /proc, if that line is there and has one.
std::optional<double> table_entry(const fs::path& file, const std::string& label) {
  std::ifstream table(file);
  for (std::string line; std::getline(table, line);) {
    double value = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> value)
      return value;
  }
  return std::nullopt;
}

double available_memory(const fs::path& root) {
  return 1024 * table_entry(root / "proc/meminfo", "MemAvailable:").value_or(unlimited);
}

MemoryLimit least_limit(double node_bytes, double process_bytes, double gpu_bytes) {
  const double least = std::min({node_bytes, process_bytes, gpu_bytes});
  return {.bytes = least,
          .is_set_by_gpu = gpu_bytes < std::min(node_bytes, process_bytes),
          .is_set_by_ulimit = process_bytes < std::min(node_bytes, gpu_bytes)};
}

}  // namespace

std::vector<double> usable_cores() {
  std::vector<double> cores(CPU_SETSIZE, 0.0);
  for (const int cpu : usable_cpus()) {
    const auto siblings =
        "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/thread_siblings_list";
    const auto core = static_cast<std::size_t>(first_number(siblings).value_or(cpu));
    if (core < cores.size()) cores[core] = 1;
  }
  return cores;
}

int share_of_cores(std::span<const double> mine, std::span<const double> users, double quota) {
  assert(mine.size() == users.size());
  double share = 0;
  for (std::size_t core = 0; core < mine.size(); ++core) {
    // A core that this rank may use is divided equally among all the ranks that may use it.
    if (mine[core] > 0) share += 1 / users[core];
  }
  // The margin keeps a sum of thirds from rounding down.
  return std::max(1, static_cast<int>(std::min(share, quota) + 1e-6));
}

double cpu_quota(const fs::path& root) {
  double cpus = unlimited;
  for (const fs::path& group : control_groups(root)) {
    double quota = 0;
    double period = 0;
    // Version 2 of cgroups has one file and version 1 has two. No limit is "max" or -1.
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      quota = first_number(group / "cpu.cfs_quota_us").value_or(0);
      period = first_number(group / "cpu.cfs_period_us").value_or(0);
    }
    if (quota > 0 && period > 0) cpus = std::min(cpus, quota / period);
  }
  return cpus;
}

double node_memory(const fs::path& root) {
  double bytes = available_memory(root);
  for (const fs::path& group : control_groups(root)) {
    // The files of cgroups versions 2 and 1.
    for (const char* limit : {"memory.max", "memory.limit_in_bytes"}) {
      bytes = std::min(bytes, first_number(group / limit).value_or(unlimited));
    }
  }
  return bytes;
}

double process_memory(const fs::path& root) {
  // Limits are in bytes, the soft one first, and the sizes in kibibytes.
  const auto left = [&](const std::string& limit, const std::string& size) {
    return table_entry(root / "proc/self/limits", limit).value_or(unlimited) -
           1024 * table_entry(root / "proc/self/status", size).value_or(0);
  };
  return std::max(0.0,
                  std::min(left("Max address space", "VmSize:"), left("Max data size", "VmData:")));
}

const char* MemoryLimit::kind() const {
  if (is_set_by_ulimit) return "memory (which ulimit -v or -d limits)";
  return is_set_by_gpu ? "GPU memory" : "memory";
}

MemoryLimit memory_here(int ranks) {
  const std::optional<Gpu> gpu = find_gpu();
  return least_limit(node_memory() / ranks, process_memory(), gpu ? gpu->free_bytes : unlimited);
}

MemoryLimit memory_of_rank(const Communicator& world) {
  const auto node = SubCommunicator::of_node(world);
  const std::optional<Gpu> gpu = find_gpu();
  // The ranks of this node that use the same GPU.
  const SubCommunicator sharing(*node, gpu ? gpu->address : 0);
  const double host_share = world.min(node_memory() / node->size());
  const double process_share = world.min(process_memory());
  return least_limit(host_share, process_share,
                     world.min(gpu ? gpu->free_bytes / sharing->size() : unlimited));
}

double peak_memory() {
  // Unlike getrusage(), this does not count what the parent held before it started this program.
  if (const auto kibibytes = table_entry("/proc/self/status", "VmHWM:")) return 1024 * *kibibytes;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace quintet
