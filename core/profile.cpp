#include "core/profile.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/kokkos.hpp"

namespace quintet {
namespace {

namespace hooks = Kokkos::Tools::Experimental;
using Kokkos::Tools::SpaceHandle;

/// The hooks are plain functions, so what they record is global.
struct Recording {
  std::optional<hooks::EventSet> other_tool;  ///< the hooks that were there before ours
  std::uint64_t device_bytes = 0;
  std::uint64_t peak_device_bytes = 0;
  std::optional<StepProfile> profile;
  bool is_in_step = false;
  StepProfile::Kernel* kernel = nullptr;  ///< the one that is running
  Kokkos::Timer timer;

  [[nodiscard]] StepProfile* active_profile() {
    return is_in_step && profile ? &*profile : nullptr;
  }
};

Recording& recording() {
  static Recording instance;
  return instance;
}

bool is_device_memory(const SpaceHandle& space) {
  return std::string_view(space.name) == Device::memory_space::name();
}

void on_allocation(SpaceHandle space, const char* label, const void* data, std::uint64_t bytes) {
  Recording& now = recording();
  if (now.other_tool && now.other_tool->allocate_data != nullptr) {
    now.other_tool->allocate_data(space, label, data, bytes);
  }
  // Each launch of teams asks for an empty array, which costs nothing.
  if (!is_device_memory(space) || bytes == 0) return;
  now.device_bytes += bytes;
  now.peak_device_bytes = std::max(now.peak_device_bytes, now.device_bytes);
  if (StepProfile* profile = now.active_profile()) ++profile->allocations[label];
}

void on_deallocation(SpaceHandle space, const char* label, const void* data, std::uint64_t bytes) {
  Recording& now = recording();
  if (now.other_tool && now.other_tool->deallocate_data != nullptr) {
    now.other_tool->deallocate_data(space, label, data, bytes);
  }
  // Kokkos frees buffers of its own that it made before the count began.
  if (is_device_memory(space)) now.device_bytes -= std::min(bytes, now.device_bytes);
}

void on_kernel_start(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  Recording& now = recording();
  StepProfile* profile = now.active_profile();
  if (profile == nullptr) return;
  Device().fence();
  now.kernel = &profile->kernels[label];
  now.timer.reset();
}

void on_kernel_end(std::uint64_t /*id*/) {
  Recording& now = recording();
  if (now.kernel == nullptr) return;
  Device().fence();
  ++now.kernel->launches;
  now.kernel->seconds += now.timer.seconds();
  now.kernel = nullptr;
}

void on_copy(SpaceHandle /*to_space*/, const char* /*to_label*/, const void* /*to*/,
             SpaceHandle /*from_space*/, const char* /*from_label*/, const void* /*from*/,
             std::uint64_t /*bytes*/) {
  if (StepProfile* profile = recording().active_profile()) ++profile->copies;
}

}  // namespace

void watch_device_memory() {
  if (recording().other_tool) return;
  recording().other_tool = hooks::get_callbacks();
  hooks::set_allocate_data_callback(on_allocation);
  hooks::set_deallocate_data_callback(on_deallocation);
}

double peak_device_memory() {
  return static_cast<double>(recording().peak_device_bytes);
}

void start_profile() {
  watch_device_memory();
  recording().profile.emplace();
  hooks::set_begin_parallel_for_callback(on_kernel_start);
  hooks::set_begin_parallel_reduce_callback(on_kernel_start);
  hooks::set_begin_parallel_scan_callback(on_kernel_start);
  hooks::set_end_parallel_for_callback(on_kernel_end);
  hooks::set_end_parallel_reduce_callback(on_kernel_end);
  hooks::set_end_parallel_scan_callback(on_kernel_end);
  hooks::set_begin_deep_copy_callback(on_copy);
}

const StepProfile* step_profile() {
  const std::optional<StepProfile>& profile = recording().profile;
  return profile ? &*profile : nullptr;
}

StepRegion::StepRegion() {
  Kokkos::Profiling::pushRegion("quintet::step");
  recording().is_in_step = true;
}

StepRegion::~StepRegion() {
  recording().is_in_step = false;
  Kokkos::Profiling::popRegion();
}

}  // namespace quintet
