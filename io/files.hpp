#pragma once

// Atomic file writes, by writing under a temporary name and renaming, with errors that name the
// cause and the fix.

#include <filesystem>
#include <string>
#include <string_view>

namespace quintet {

/// The name under which `file` is written until it is complete.
[[nodiscard]] std::filesystem::path partial_path(const std::filesystem::path& file);

/// What a finished file must survive: the death of the process, or also a crash of the machine,
/// which costs an fsync.
enum class Durability { process, machine };

/// Renames the complete partial_path(file) to `file`, atomically.
void rename_into_place(const std::filesystem::path& file,
                       Durability durability = Durability::process);

/// Writes `file` so that a reader finds either all of `text` or what was there before.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Writes one part of a long text to partial_path(file), which the first part starts anew. A
/// failure removes all parts. Call rename_into_place() after the last.
void write_part(const std::filesystem::path& file, std::string_view text, bool is_first);

/// Adds `text` to the end of `file`: all of it, or none if that fails.
void append_file(const std::filesystem::path& file, std::string_view text);

/// Keeps some room on a disk from being used while it lives, if the file system can do that.
class ReservedSpace {
 public:
  /// Throws Error, as a failure to write `file`, unless its folder has room for `bytes` more.
  ReservedSpace(const std::filesystem::path& file, double bytes);
  ~ReservedSpace();
  ReservedSpace(const ReservedSpace&) = delete;
  ReservedSpace& operator=(const ReservedSpace&) = delete;

 private:
  int descriptor_;  ///< of a file that has no name
};

/// Throws Error, as a failure to write `file`, unless its folder has room for `bytes` more.
void require_space(const std::filesystem::path& file, double bytes);

/// Throws Error, as a failure to write `file`, if `ulimit -f` allows no file of `bytes`.
void require_size_allowed(const std::filesystem::path& file, double bytes);

/// Reads the whole of `file`.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

/// The file's CRC-32, as zlib and gzip compute it: "crc32:" and eight hexadecimal digits.
[[nodiscard]] std::string file_checksum(const std::filesystem::path& file);
/// The same checksum, of a file that would hold `text`.
[[nodiscard]] std::string text_checksum(std::string_view text);

/// Throws an Error that gives the cause and the fix of a failure to write `file` with errno `code`.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int code);

}  // namespace quintet
