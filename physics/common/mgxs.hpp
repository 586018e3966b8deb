#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "physics/common/material.hpp"

namespace quintet {

/// An OpenMC multigroup library (format 1). Every fault in it throws Error, naming the object.
class MgxsLibrary {
 public:
  explicit MgxsLibrary(const std::filesystem::path& path);

  [[nodiscard]] std::vector<std::string> names() const { return file_.members(); }
  /// In kelvin, rising.
  [[nodiscard]] std::vector<int> temperatures(const std::string& name) const;
  /// Gives the prompt and delayed data; sum_prompt_and_delayed() completes it. What had to be
  /// approximated is added to `remarks`.
  [[nodiscard]] Material read(const std::string& name, int temperature,
                              std::vector<std::string>& remarks) const;

 private:
  hdf5::File file_;
  int groups_ = 0;
  int families_ = 0;
  GroupVector edges_;
};

}  // namespace quintet
