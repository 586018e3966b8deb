#include "src/version.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/communicator.hpp"
#include "core/kokkos.hpp"
#include "core/messages.hpp"
#include "core/pack.hpp"
#include "io/hdf5/handle.hpp"
#include "src/build_info.hpp"

namespace quintet {
namespace {

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> buffer{};
  int length = 0;
  check_mpi(MPI_Get_library_version(buffer.data(), &length), "MPI_Get_library_version");
  const std::string text = buffer.data();
  return text.substr(0, text.find_first_of(",\n"));
}

}  // namespace

std::string version_number() {
  return build_info::version;
}

nlohmann::ordered_json versions() {
  nlohmann::ordered_json result;
  result["quintet"] = build_info::version;
  result["commit"] = build_info::commit;
  result["compiler"] = build_info::compiler;
  result["back_end"] =
      fmt::format("{}{}", Device::name(), gpu_loops && device_is_host ? " (gpu-like)" : "");
  result["simd_width"] = pack_width;
  result["mpi"] = mpi_version();
  if (gpu_loops) result["gpu_aware_mpi"] = mpi_takes_device_arrays();
  result["hdf5"] = hdf5::library_version();
  for (const auto& [library, version] : build_info::libraries) result[library] = version;
  return result;
}

std::string version_text() {
  const nlohmann::ordered_json all = versions();
  std::string text = "Quintet " + version_number() + "\n";
  for (const auto& [name, value] : all.items()) {
    if (name == "quintet") continue;
    text += fmt::format("  {:<15}{}\n",
                        name == "back_end"        ? "back end"
                        : name == "gpu_aware_mpi" ? "GPU-aware MPI"
                        : name == "simd_width"    ? "SIMD width"
                                                  : name,
                        value.is_string() ? value.get<std::string>() : value.dump());
  }
  return text;
}

}  // namespace quintet
