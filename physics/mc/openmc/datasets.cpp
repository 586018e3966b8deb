#include "physics/mc/openmc/datasets.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <ctime>

namespace quintet::mc::openmc {

void write_file_type(const hdf5::Group& file, const std::string& type, int version) {
  file.set_text_attribute("filetype", type);
  file.set_attribute_list<int>("version", {version, 1});
  // This is the release whose formats are followed.
  file.set_attribute_list<int>("openmc_version", {0, 15, 3});
  file.set_text_attribute("written_by", "Quintet");
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  const std::size_t length =
      std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S", localtime_r(&now, &local));
  file.set_text_attribute("date_and_time", std::string(text.data(), length));
}

int id_of(const std::string& name) {
  if (name == "void") return -1;
  int id = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), id);
  if (error != std::errc() || (*end != '\0' && *end != '_'))
    throw Indescribable(fmt::format("the name '{}' is not an id", name));
  return id;
}

}  // namespace quintet::mc::openmc
