#include "io/openpmd_links.hpp"

#include <vector>

namespace quintet {
namespace {

using std::filesystem::path;

constexpr const char* openpmd_folder = "openpmd";
constexpr const char* way_to_output_folder = "../..";

/// The entries of `folder`; none if it cannot be read.
std::vector<path> entries_of(const path& folder) {
  std::error_code unreadable;
  return {std::filesystem::directory_iterator(folder, unreadable), {}};
}

/// The name of the file to which `link` leads; empty unless it is one of the links made here.
path linked_name(const path& link) {
  std::error_code no_link;
  const path target = std::filesystem::read_symlink(link, no_link);
  return target.parent_path() == way_to_output_folder ? target.filename() : path();
}

/// Removes a link, and the two folders above it if that leaves them empty.
void remove_link(const path& link) {
  std::error_code still_in_use;
  for (const path& entry : {link, link.parent_path(), link.parent_path().parent_path()}) {
    // The user may have put a link to another disk in the place of a folder.
    if (entry != link && std::filesystem::is_symlink(entry, still_in_use)) return;
    std::filesystem::remove(entry, still_in_use);
  }
}

}  // namespace

std::error_code add_openpmd_link(const path& file, const std::string& stream) {
  const path folder = file.parent_path() / openpmd_folder / stream;
  // openPMD-api takes the digits at the end of a name for a step, so a stream's only file goes by a
  // name that has none.
  const path link = folder / (file.stem() == stream ? path("final.h5") : file.filename());
  std::error_code failure;
  if (linked_name(link) == file.filename()) return failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) return failure;
  std::filesystem::create_symlink(way_to_output_folder / file.filename(), link, failure);
  return failure;
}

void remove_openpmd_links(const path& folder, const std::string& stream) {
  for (const path& link : entries_of(folder / openpmd_folder / stream)) {
    if (!linked_name(link).empty()) remove_link(link);
  }
}

void move_openpmd_links(const path& from, const path& to) {
  for (const path& stream : entries_of(from / openpmd_folder)) {
    for (const path& link : entries_of(stream)) {
      const path name = linked_name(link);
      std::error_code failure;
      if (name.empty() || std::filesystem::exists(from / name, failure)) continue;
      if (!to.empty() && std::filesystem::exists(to / name, failure)) {
        failure = add_openpmd_link(to / name, stream.filename());
      }
      remove_link(link);
    }
  }
}

}  // namespace quintet
