#include "io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/error.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;

bool is_disk_full_error(int code) {
  return code == ENOSPC || code == EDQUOT;
}

/// Returns 0 or the errno of the first failure.
int write_all(const fs::path& file, std::string_view text, int flags) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  int code = 0;
  while (!text.empty() && code == 0) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno != EINTR) {
      code = errno;
    }
  }
  // A network file system may report a full disk only now.
  if (close(descriptor) != 0 && code == 0) code = errno;
  return code;
}

std::ifstream open_to_read(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Error(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  return stream;
}

/// Opens a new file in the folder of `file`, and removes its name, so that even a kill gives its
/// space back.
int open_nameless_beside(const fs::path& file) {
  const fs::path probe = file.parent_path() / ".quintet-probe";
  const int descriptor = open(probe.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_to_write(file, errno);
  unlink(probe.c_str());
  return descriptor;
}

double largest_file_size() {
  rlimit limit{.rlim_cur = RLIM_INFINITY, .rlim_max = RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return static_cast<double>(limit.rlim_cur);
}

std::string checksum_text(uLong sum) {
  return fmt::format("crc32:{:08x}", sum);
}

void synchronise(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(path, errno);
  const int code = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // EINVAL only means that the file system cannot synchronise this kind of file.
  if (code != 0 && code != EINVAL) fail_to_write(path, code);
}

}  // namespace

fs::path partial_path(const fs::path& file) {
  return file.string() + ".partial";
}

void rename_into_place(const fs::path& file, Durability durability) {
  if (durability == Durability::machine) synchronise(partial_path(file));
  if (std::rename(partial_path(file).c_str(), file.c_str()) != 0) fail_to_write(file, errno);
  if (durability == Durability::machine) synchronise(fs::absolute(file).parent_path());
}

void write_part(const fs::path& file, std::string_view text, bool is_first) {
  const int code = write_all(partial_path(file), text, is_first ? O_TRUNC : O_APPEND);
  if (code == 0) return;
  unlink(partial_path(file).c_str());
  fail_to_write(file, code);
}

void write_file(const fs::path& file, std::string_view text) {
  write_part(file, text, /*is_first=*/true);
  rename_into_place(file);
}

void append_file(const fs::path& file, std::string_view text) {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(file, absent);
  const int code = write_all(file, text, O_APPEND);
  if (code == 0) return;
  std::error_code ignored;  // the failure to write is the one to report
  if (!absent) fs::resize_file(file, size, ignored);
  fail_to_write(file, code);
}

ReservedSpace::ReservedSpace(const fs::path& file, double bytes)
    : descriptor_(open_nameless_beside(file)) {
  bytes = std::min(bytes, largest_file_size());  // no file can take more
  // Only a real allocation respects quotas. Where fallocate is not supported, the free space is
  // checked instead.
  int code = fallocate(descriptor_, 0, 0, static_cast<off_t>(bytes)) == 0 ? 0 : errno;
  if (code != 0 && !is_disk_full_error(code) && code != EFBIG) {
    std::error_code unknown;  // leaves the available space at its largest value
    code =
        static_cast<double>(fs::space(fs::absolute(file).parent_path(), unknown).available) < bytes
            ? ENOSPC
            : 0;
  }
  if (code == 0) return;
  close(descriptor_);
  fail_to_write(file, code);
}

ReservedSpace::~ReservedSpace() {
  close(descriptor_);
}

void require_space(const fs::path& file, double bytes) {
  const ReservedSpace trial(file, bytes);
}

void require_size_allowed(const fs::path& file, double bytes) {
  if (bytes > largest_file_size()) fail_to_write(file, EFBIG);
}

std::string read_file(const fs::path& file) {
  std::ostringstream text;
  text << open_to_read(file).rdbuf();
  return std::move(text).str();
}

std::string file_checksum(const fs::path& file) {
  std::ifstream stream = open_to_read(file);
  std::string buffer(std::size_t{1} << 20U, ' ');
  uLong sum = crc32_z(0, nullptr, 0);
  while (stream.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(buffer.data()), stream.gcount());
  }
  return checksum_text(sum);
}

std::string text_checksum(std::string_view text) {
  return checksum_text(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

void fail_to_write(const fs::path& file, int code) {
  std::string fix = "choose another output folder with -o";
  if (is_disk_full_error(code)) fix = "free some space, or " + fix;
  if (code == EFBIG) fix = "raise the limit on file size (ulimit -f)";
  throw Error(fmt::format("cannot write {}: {}; {}", file.string(), std::strerror(code), fix));
}

}  // namespace quintet
