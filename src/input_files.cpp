#include "src/input_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/on_root.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;

/// The device and the inode of a file, which are the same through any link or spelling of its path.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

/// Finds the names under which a file lies among the outputs of a folder.
class OutputNames {
 public:
  explicit OutputNames(const OutputFolder& folder) : folder_(&folder) {
    for (const fs::path& entry : fs::directory_iterator(folder.path())) {
      if (const auto identity = identity_of(entry)) names_[*identity].push_back(entry.filename());
    }
  }

  [[nodiscard]] std::vector<std::string> of(const fs::path& file) const {
    const std::optional<FileIdentity> identity = identity_of(file);
    if (!identity || !names_.contains(*identity)) return {};
    std::vector<std::string> names = names_.at(*identity);
    std::erase_if(names, [&](const std::string& name) { return !folder_->is_output(name); });
    return names;
  }

 private:
  const OutputFolder* folder_;
  std::map<FileIdentity, std::vector<std::string>> names_;
};

[[noreturn]] void refuse_input(const fs::path& file, const fs::path& output) {
  throw InputError({file.string()},
                   fmt::format("the run reads this file, but would move or replace it, since {} is "
                               "the name of an output; choose another output folder with -o, or "
                               "give the file another name or place",
                               output.string()));
}

/// An earlier run's deck.yaml is an output, until the user edits it. After that it must stay as it
/// is, and so it must be the whole of this run's deck, of which it is the record.
void protect_deck(const fs::path& file, bool is_whole_deck, const OutputNames& outputs,
                  OutputFolder& folder) {
  for (const std::string& name : outputs.of(file)) {
    const DeckRecord record =
        name == "deck.yaml" ? deck_record_in(folder.path()) : DeckRecord::none;
    if (record == DeckRecord::as_written) {
      folder.copy_instead_of_moving(name);
    } else if (record == DeckRecord::edited && is_whole_deck) {
      folder.spare(name);
    } else {
      refuse_input(file, folder / name);
    }
  }
}

}  // namespace

void protect_inputs(const Problem& problem, const Provenance& provenance, OutputFolder& folder,
                    const Communicator& world) {
  on_root(world, [&] {
    const OutputNames outputs(folder);
    protect_deck(problem.file, /*is_whole_deck=*/problem.overrides.empty(), outputs, folder);
    for (const fs::path& file : problem.includes)
      protect_deck(file, /*is_whole_deck=*/false, outputs, folder);
    for (const auto& [file, checksum] : provenance.data_files) {
      for (const std::string& name : outputs.of(file)) refuse_input(file, folder / name);
    }
  });
}

void protect_checkpoint(const fs::path& checkpoint, std::int64_t step, OutputFolder& folder,
                        const Communicator& world) {
  on_root(world, [&] {
    for (const std::string& name : OutputNames(folder).of(checkpoint)) {
      if (folder / name != folder.numbered("checkpoint", step))
        refuse_input(checkpoint, folder / name);
      folder.spare(name);
    }
  });
}

}  // namespace quintet
