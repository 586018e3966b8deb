#pragma once

#include <array>
#include <csignal>
#include <string>

namespace quintet::hdf5 {

/// HDF5's default format has no checksums, and a damaged header can crash the library before any
/// check of ours is reached. While a guard lives, a crash ends the process as bad input, with a
/// message that names `object`. Keep it around the library's calls alone, so that it hides no
/// other.
class CrashGuard {
 public:
  /// `object` must outlive it.
  explicit CrashGuard(const std::string& object);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGABRT};

  const char* outer_object_;
  std::array<struct sigaction, signals.size()> outer_actions_{};
};

}  // namespace quintet::hdf5
