#pragma once

#include <filesystem>
#include <string>
#include <system_error>

// openPMD's readers take a whole folder as one series, and fail on any other HDF5 file in it. So
// each stream of an output folder gets a folder of its own, openpmd/STREAM, with relative symbolic
// links to its files. Nothing here is collective, and nothing but such links is ever removed.

namespace quintet {

/// Links `file`, which lies in an output folder, as a file of `stream`. Returns the error, if any,
/// since some file systems have no links and a run must go on there.
[[nodiscard]] std::error_code add_openpmd_link(const std::filesystem::path& file,
                                               const std::string& stream);

/// Removes the links of `stream` in the output folder `folder`.
void remove_openpmd_links(const std::filesystem::path& folder, const std::string& stream);

/// Makes the links of the output folder `from` follow the files that were moved to `to`, and
/// removes those whose files are gone.
void move_openpmd_links(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace quintet
