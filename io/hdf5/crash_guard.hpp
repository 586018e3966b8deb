#pragma once

#include <string>

namespace quintet::hdf5 {

/// Turns a crash inside the HDF5 library into a message. HDF5's default format has no checksums, so
/// a damaged header can crash the library before any check of ours is reached. While a guard
/// exists, a fatal signal ends the process as bad input, naming `object`. Keep it around the
/// library's calls only, so that it hides no other crash.
class CrashGuard {
 public:
  /// `object` must outlive the guard.
  explicit CrashGuard(const std::string& object);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

 private:
  const char* outer_object_;  ///< that of the guard around this one, if any
};

}  // namespace quintet::hdf5
