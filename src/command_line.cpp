#include "src/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>

#include "core/error.hpp"

namespace quintet {
namespace {

constexpr const char* footer = R"(Exit status:
  0 finished, 2 bad input, 3 the solve failed or did not converge,
  75 stopped early with a checkpoint, 1 anything else)";

/// Converts [D-]HH:MM:SS to seconds.
double parse_walltime(const std::string& text) {
  const std::string with_days = text.find('-') == std::string::npos ? "0-" + text : text;
  std::array<unsigned, 4> parts{};
  auto& [days, hours, minutes, seconds] = parts;
  int length = 0;
  const bool parsed = text.find_first_not_of("0123456789:-") == std::string::npos &&
                      std::ranges::count(with_days, '-') == 1 &&
                      std::sscanf(with_days.c_str(), "%4u-%6u:%2u:%2u%n", &days, &hours, &minutes,
                                  &seconds, &length) == 4 &&
                      length == std::ssize(with_days) && minutes < 60 && seconds < 60;
  if (!parsed) {
    throw InputError(fmt::format(
        "--walltime: '{}' is not a time; write [D-]HH:MM:SS, such as 01:30:00 or 2-00:00:00",
        text));
  }
  return ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds;
}

void add_deck(CLI::App& command, CommandLine& line) {
  command.add_option("DECK", line.deck, "The YAML deck, or another code's model")
      ->type_name("FILE")
      ->required();
  // CLI11 would split a value such as [1, 2] if it collected these itself.
  command.allow_extras();
  command.footer(
      "After DECK, each KEY=VALUE overrides the deck: mesh.x.cells=50, 'time.end=2 ms',\n"
      "regions.rod.material=water. The value is YAML; null removes the key.");
}

void add_run(CLI::App& app, CommandLine& line) {
  CLI::App& run = *app.add_subcommand("run", "Solve a deck (the default: quintet DECK ...)");
  add_deck(run, line);
  run.add_option("-o,--output", line.output, "The output folder [<deck name>.out]")
      ->type_name("DIR");
  CLI::Option* restart = run.add_flag(
      "--restart", line.restart, "Start the run, continue it, or do nothing if it is finished");
  run.add_option("--restart-from", line.restart_from, "Continue from this checkpoint")
      ->type_name("FILE")
      ->excludes(restart);
  run.add_option_function<std::string>(
         "--walltime", [&line](const std::string& text) { line.walltime = parse_walltime(text); },
         "Stop with a checkpoint within this time")
      ->type_name("[D-]HH:MM:SS");
  run.add_option("--threads", line.threads, "Threads on each rank [the rank's share of the cores]")
      ->check(CLI::Range(1, 1024));
  run.add_flag("--quiet", line.quiet, "Print only warnings and errors");
  run.add_flag("--profile", line.profile, "Time each kernel, for summary.json; this slows a GPU");
}

CLI::App& add_check(CLI::App& app, CommandLine& line) {
  CLI::App& check = *app.add_subcommand("check", "Validate a deck; print its sizes and memory");
  add_deck(check, line);
  check.add_option("--ranks", line.ranks, "Size the run for this many ranks [1]")
      ->check(CLI::Range(1, 10'000'000));
  check.add_flag("--json", line.json, "Print JSON");
  CLI::Option* slices =
      check.add_option("--slices", line.slices, "Draw slices of the geometry on this HTML page")
          ->type_name("FILE");
  check.add_option("--through", line.through, "The point of those slices, in cm [the middle]")
      ->expected(3)
      ->allow_extra_args(/*value=*/false)
      ->needs(slices);
  return check;
}

CLI::App& add_import(CLI::App& app, CommandLine& line) {
  CLI::App& command = *app.add_subcommand("import", "Print another code's model as a deck");
  add_deck(command, line);
  return command;
}

CLI::App& add_collect(CLI::App& app, CommandLine& line) {
  CLI::App& collect =
      *app.add_subcommand("collect", "Print the overrides and results of several runs as CSV");
  collect.add_option("DIR", line.folders, "The output folders of the runs")
      ->type_name("")
      ->required();
  collect
      .add_option("--results", line.results,
                  "Only these results, such as k_eff or tallies.dose [all]")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  return collect;
}

CLI::App& add_describe(CLI::App& app, CommandLine& line) {
  CLI::App& describe = *app.add_subcommand("describe", "Print the deck reference");
  describe
      .add_option("TOPIC", line.topic, "Print only what this package takes, or this section or key")
      ->type_name("PACKAGE|SECTION[.KEY]");
  CLI::Option* json =
      describe.add_flag("--json-schema", line.json_schema, "Print it as a JSON Schema");
  describe.add_flag("--markdown", line.markdown, "Print all of it as a Markdown page")
      ->excludes(json);
  return describe;
}

/// Returns the arguments in reverse order, as CLI11 takes them, with `run` inserted if they name no
/// command.
std::vector<std::string> arguments_of(int argc, const char* const* argv) {
  if (argc < 2) throw InputError("no deck was given; run 'quintet DECK', or see 'quintet --help'");
  constexpr std::array own{"run",      "check",     "import", "collect",
                           "describe", "--version", "--help", "-h"};
  std::vector<std::string> arguments(argv + 1, argv + argc);
  std::ranges::reverse(arguments);
  if (std::ranges::find(own, arguments.back()) == own.end()) arguments.emplace_back("run");
  return arguments;
}

std::vector<std::string> overrides_of(const CLI::App& command) {
  std::vector<std::string> overrides = command.remaining();
  for (const std::string& word : overrides) {
    if (word.starts_with('-')) {
      throw InputError(
          fmt::format("unknown option '{}'; see 'quintet {} --help'", word, command.get_name()));
    }
  }
  return overrides;
}

/// A model that is a folder gives its whole name, however its path is spelt.
std::filesystem::path default_output(const std::filesystem::path& deck) {
  std::error_code unknown;
  return (std::filesystem::is_directory(deck, unknown)
              ? std::filesystem::canonical(deck, unknown).filename()
              : deck.stem()) += ".out";
}

}  // namespace

CommandLine parse_command_line(int argc, const char* const* argv) {
  CommandLine line;
  CLI::App app("Quintet: multi-physics on Kokkos and MPI", "quintet");
  bool version = false;
  app.add_flag("--version", version, "Print the version and how it was built");
  add_run(app, line);
  const CLI::App& check = add_check(app, line);
  const CLI::App& import_command = add_import(app, line);
  const CLI::App& collect = add_collect(app, line);
  const CLI::App& describe = add_describe(app, line);
  app.require_subcommand(0, 1)->footer(footer);
  try {
    app.parse(arguments_of(argc, argv));
  } catch (const CLI::Success&) {
    return {.command = Command::help, .help = app.help()};
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see 'quintet --help'", error.what()));
  }

  if (version || app.get_subcommands().empty()) return {.command = Command::version};
  if (check) line.command = Command::check;
  if (import_command) line.command = Command::import;
  if (collect) line.command = Command::collect;
  if (describe) line.command = Command::describe;
  line.overrides = overrides_of(*app.get_subcommands().front());
  if (line.output.empty()) line.output = default_output(line.deck);
  return line;
}

}  // namespace quintet
