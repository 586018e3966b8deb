#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/communicator.hpp"
#include "core/error.hpp"

namespace quintet {

/// An empty folder that all ranks share and that goes with the object. Collective.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "quintet-test-XXXXXX";
    if (world_.is_root() && mkdtemp(name.data()) == nullptr) throw Error("cannot make " + name);
    world_.broadcast(name);
    path_ = name;
  }
  ~ScratchFolder() {
    MPI_Barrier(world_.handle());
    std::error_code ignored;
    if (world_.is_root()) std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Makes the file `name`, and the folders above it. Collective.
  void write(const std::string& name, const std::string& text) const {
    if (world_.is_root()) {
      std::filesystem::create_directories((path_ / name).parent_path());
      std::ofstream(path_ / name, std::ios::binary) << text;
    }
    world_.barrier();
  }

 private:
  Communicator world_;
  std::filesystem::path path_;
};

}  // namespace quintet
