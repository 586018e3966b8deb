#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace quintet {

enum class Command { run, check, import, collect, describe, version, help };

/// The parsed command line. The members are grouped by the commands that use them; see
/// docs/running.md.
struct CommandLine {
  Command command = Command::run;
  std::string help;  ///< the text to print for Command::help

  // run, check and import
  std::filesystem::path deck;
  std::vector<std::string> overrides;  ///< each is KEY=VALUE

  // run
  std::filesystem::path output;
  bool restart = false;  ///< continue from the latest checkpoint in `output`, if any
  std::filesystem::path restart_from;
  std::optional<double> walltime;  ///< s
  int threads = 0;                 ///< 0 leaves the choice to KokkosScope
  bool quiet = false;
  bool profile = false;

  // check
  int ranks = 1;  ///< the number of ranks to size the run for
  bool json = false;
  std::filesystem::path slices;  ///< the page on which to draw the geometry; empty for none
  std::vector<double> through;   ///< the point of those slices; empty for the middle

  // collect
  std::vector<std::filesystem::path> folders;
  std::vector<std::string> results;  ///< the dotted paths to keep; empty for the default

  // describe
  std::string topic;
  bool json_schema = false;
  bool markdown = false;
};

/// Parses the program's arguments. Throws InputError if they are not valid.
[[nodiscard]] CommandLine parse_command_line(int argc, const char* const* argv);

}  // namespace quintet
