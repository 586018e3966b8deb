#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "core/communicator.hpp"

namespace quintet {

/// The output folder of one run. It locks the folder against other runs, names the numbered files,
/// and moves an earlier run's files out of the way. Every method that touches the disk is
/// collective, except is_output().
class OutputFolder {
 public:
  /// Makes the folder, and throws unless it can be written and no other run is writing to it.
  /// `package_files` are the names of the files that packages write themselves, and `streams` are
  /// the stems of this run's field files.
  OutputFolder(std::filesystem::path path, std::vector<std::string> package_files,
               std::vector<std::string> streams, const Communicator& ranks);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }
  /// Returns the path of a numbered file, such as "STEM_000120.h5".
  [[nodiscard]] std::filesystem::path numbered(const std::string& stem, std::int64_t step) const;
  /// Lists the files STEM_N that have this extension, in ascending order of N.
  [[nodiscard]] std::vector<std::filesystem::path> series(const std::string& stem,
                                                          const std::string& extension) const;

  /// Whether a run wrote the file of this name, or this run would overwrite it.
  [[nodiscard]] bool is_output(const std::string& name) const;
  /// These two are for files that the run reads, and are called on the root rank. A spared file is
  /// neither moved nor removed, and the caller must not write it.
  void spare(const std::string& name) { spared_.insert(name); }
  void copy_instead_of_moving(const std::string& name) { copied_.insert(name); }
  /// Collective.
  [[nodiscard]] bool is_spared(const std::string& name) const {
    return ranks_.any(spared_.contains(name));
  }

  /// Moves the files of an earlier run, and any that this one would overwrite, to a new folder
  /// previous-N. Other files stay. Returns that folder on the root rank, if anything was moved.
  std::filesystem::path set_aside_all();
  /// Moves aside only the snapshots and checkpoints after `step`, which a restart will write again,
  /// and the file named `outdated`, if there is one.
  std::filesystem::path set_aside_after(std::int64_t step, const std::string& outdated);
  /// Removes all but the latest `keep` checkpoints.
  void remove_old_checkpoints(int keep) const;

 private:
  /// Moves the files numbered `first_step` or later. A file with no number counts as step -1.
  std::filesystem::path set_aside(std::int64_t first_step, const std::string& outdated = {});

  std::filesystem::path path_;
  std::vector<std::string> package_files_;
  std::vector<std::string> streams_;
  std::set<std::string> spared_;
  std::set<std::string> copied_;
  Communicator ranks_;
  int lock_ = -1;        ///< the locked file descriptor of the folder, on the root rank
  bool is_new_ = false;  ///< whether this rank created the folder
};

}  // namespace quintet
