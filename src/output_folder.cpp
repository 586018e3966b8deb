#include "src/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <map>
#include <sstream>

#include "core/on_root.hpp"
#include "io/files.hpp"
#include "io/openpmd_links.hpp"
#include "io/xdmf.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t unnumbered = -1;
constexpr std::array fixed_names{"summary.json", "deck.yaml",   "history.csv",
                                 "profile.csv",  "report.html", "tallies.h5"};
constexpr std::array field_extensions{".h5", ".xdmf", ".athdf"};

/// The stem and the step number in a file's name: "fields_000120.h5" gives {"fields", 120}.
struct Numbering {
  std::string stem;
  std::int64_t step = unnumbered;
};

Numbering numbering_of(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t mark = stem.find_last_not_of("0123456789");
  // A step number follows an underscore, and has at least the six digits that numbered() writes.
  if (mark == std::string::npos || stem[mark] != '_' || stem.size() - mark <= 6) return {stem};
  Numbering numbering{stem.substr(0, mark)};
  std::from_chars(stem.data() + mark + 1, stem.data() + stem.size(), numbering.step);
  return numbering;
}

fs::path make_previous_folder(const fs::path& parent) {
  for (int number = 1;; ++number) {
    fs::path folder = parent / fmt::format("previous-{}", number);
    if (fs::exists(fs::symlink_status(folder))) continue;
    std::error_code failure;
    fs::create_directory(folder, failure);
    if (failure) fail_to_write(folder, failure.value());
    return folder;
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, std::vector<std::string> package_files,
                           std::vector<std::string> streams, const Communicator& ranks)
    : path_(std::move(path)),
      package_files_(std::move(package_files)),
      streams_(std::move(streams)),
      ranks_(ranks) {
  on_root(ranks_, [&] {
    std::error_code failure;
    is_new_ = fs::create_directories(path_, failure);
    if (failure) fail_to_write(path_, failure.value());
    lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_ < 0) fail_to_write(path_, errno);
    // Any other failure means that the file system has no locks, and the run goes on without one.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw Error(
          fmt::format("another run is writing to {}; wait for it, or choose another "
                      "output folder with -o",
                      path_.string()));
    }
    require_space(path_ / "summary.json", /*bytes=*/1);  // tests that the folder is writable
  });
}

OutputFolder::~OutputFolder() {
  // A run that was refused leaves its new folder empty; rmdir removes it only in that case.
  if (is_new_) rmdir(path_.c_str());
  if (lock_ >= 0) close(lock_);
}

fs::path OutputFolder::numbered(const std::string& stem, std::int64_t step) const {
  return path_ / fmt::format("{}_{:06}.h5", stem, step);
}

std::vector<fs::path> OutputFolder::series(const std::string& stem,
                                           const std::string& extension) const {
  std::string names;
  on_root(ranks_, [&] {
    std::map<std::int64_t, std::string> by_step;
    for (const fs::path& file : fs::directory_iterator(path_)) {
      const Numbering numbering = numbering_of(file);
      if (numbering.stem == stem && numbering.step != unnumbered && file.extension() == extension) {
        by_step[numbering.step] = file.filename();
      }
    }
    for (const auto& [step, name] : by_step) names += name + "\n";
  });
  ranks_.broadcast(names);
  std::vector<fs::path> files;
  std::istringstream lines(names);
  for (std::string name; std::getline(lines, name);) files.push_back(path_ / name);
  return files;
}

bool OutputFolder::is_output(const std::string& name) const {
  fs::path file = path_ / name;
  if (const fs::path whole = fs::path(file).replace_extension(); partial_path(whole) == file)
    file = whole;
  const auto matches = [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), file.filename().c_str(), 0) == 0;
  };
  if (std::ranges::any_of(package_files_, matches)) return true;
  if (std::ranges::count(fixed_names, file.filename().string()) > 0) return true;
  if (std::ranges::count(field_extensions, file.extension().string()) == 0) return false;
  const auto [stem, step] = numbering_of(file);
  if (stem == "checkpoint" && step != unnumbered) return true;
  // A stream's own name may end like a step number. The field files of an earlier run are
  // recognised by the XDMF file beside them.
  return std::ranges::count(streams_, stem) > 0 ||
         std::ranges::count(streams_, file.stem().string()) > 0 ||
         xdmf::is_written_by_quintet(fs::path(file).replace_extension(".xdmf"));
}

fs::path OutputFolder::set_aside_all() {
  return set_aside(unnumbered);
}

fs::path OutputFolder::set_aside_after(std::int64_t step, const std::string& outdated) {
  return set_aside(step + 1, outdated);
}

void OutputFolder::remove_old_checkpoints(int keep) const {
  const std::vector<fs::path> all = series("checkpoint", ".h5");
  on_root(ranks_, [&] {
    for (int i = 0; i < std::ssize(all) - keep; ++i) {
      if (!spared_.contains(all[i].filename())) fs::remove(all[i]);
    }
  });
}

fs::path OutputFolder::set_aside(std::int64_t first_step, const std::string& outdated) {
  fs::path previous;
  on_root(ranks_, [&] {
    std::vector<fs::path> moving;
    for (const fs::path& file : fs::directory_iterator(path_)) {
      if (!is_output(file.filename()) || spared_.contains(file.filename())) continue;
      if (partial_path(fs::path(file).replace_extension()) == file) {
        fs::remove(file);  // a killed run left it half written
      } else if (numbering_of(file).step >= first_step || file.filename() == outdated) {
        moving.push_back(file);
      }
    }
    if (moving.empty()) return;
    // The summary moves first, so that a folder left half emptied does not claim to be finished.
    std::ranges::partition(moving,
                           [](const fs::path& file) { return file.extension() == ".json"; });
    previous = make_previous_folder(path_);
    for (const fs::path& file : moving) {
      if (copied_.contains(file.filename())) {
        write_file(previous / file.filename(), read_file(file));
      } else {
        fs::rename(file, previous / file.filename());
      }
    }
    move_openpmd_links(path_, previous);
  });
  return previous;
}

}  // namespace quintet
