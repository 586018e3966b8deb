#pragma once

// What this process asks of Kokkos, as Kokkos's hooks for tools report it.

#include <cstdint>
#include <map>
#include <string>

namespace quintet {

/// The work of a run's steps, by the labels of kernels and arrays.
struct StepProfile {
  struct Kernel {
    std::int64_t launches = 0;
    double seconds = 0;
  };
  std::map<std::string, Kernel> kernels;
  std::map<std::string, std::int64_t> allocations;
  std::int64_t copies = 0;  ///< and fills, by Kokkos::deep_copy
};

/// From now on, counts the bytes of the arrays in device memory. Kokkos must be running.
void watch_device_memory();
/// The most that there have been at once.
[[nodiscard]] double peak_device_memory();

/// From now on, records what is done within a StepRegion. Each kernel is then waited for.
void start_profile();
/// Null unless it has been started.
[[nodiscard]] const StepProfile* step_profile();

/// Marks its lifetime as a step of the solver, for the profile and for any other Kokkos tool.
class StepRegion {
 public:
  StepRegion();
  ~StepRegion();
  StepRegion(const StepRegion&) = delete;
  StepRegion& operator=(const StepRegion&) = delete;
};

}  // namespace quintet
