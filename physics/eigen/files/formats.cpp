#include "physics/eigen/files/formats.hpp"

#include "core/suggest.hpp"
#include "physics/eigen/files/number_file.hpp"

namespace quintet::eigen {

std::filesystem::path uncompressed_name(const std::filesystem::path& path) {
  const std::filesystem::path name = lower_case(path.filename().string());
  return name.extension() == ".gz" ? name.stem() : name;
}

std::optional<Format> guess_format(const std::filesystem::path& path) {
  const std::filesystem::path name = uncompressed_name(path);
  if (name.extension() == ".snt") return Format::snt;
  if (name.extension() == ".int") return Format::nushell;
  if (name.extension() == ".me3j") return Format::me3j;
  if (name.extension() == ".bin") return Format::h2;
  NumberFile file(path);
  if (!file.next_line() || file.words_left() != 1) return std::nullopt;
  const std::optional<double> version = parse_number(file.word("the version"));
  if (version == 1) return Format::relative;
  if (version == 0 || version == 15099 || version == 15200) return Format::h2;
  return std::nullopt;
}

}  // namespace quintet::eigen
