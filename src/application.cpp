#include "src/application.hpp"

#include <algorithm>
#include <optional>

#include "core/kokkos.hpp"
#include "core/profile.hpp"
#include "core/runtime.hpp"
#include "io/deck/describe.hpp"
#include "io/hdf5/handle.hpp"
#include "src/check.hpp"
#include "src/collect.hpp"
#include "src/command_line.hpp"
#include "src/console.hpp"
#include "src/exit_coordinator.hpp"
#include "src/geometry_figures.hpp"
#include "src/problem.hpp"
#include "src/run.hpp"
#include "src/stop_request.hpp"
#include "src/version.hpp"
#include "src/written_deck.hpp"

namespace quintet {
namespace {

std::string deck_reference(const CommandLine& line, const Catalogue& catalogue) {
  const schema::Schema deck = deck_schema(catalogue);
  if (line.json_schema) return schema::json_schema(deck, line.topic);
  if (line.markdown) return schema::markdown_reference(deck);
  std::string text = schema::describe(deck, line.topic);
  const auto package = std::ranges::find(catalogue.packages, line.topic, &PackageType::name);
  if (package == catalogue.packages.end()) return text;
  return text + schema::describe_sections(package->model.sections) +
         "\n`output` and `checkpoint` are the same for every package.\n";
}

/// Returns the text that a command other than `run` prints.
std::string command_output(const CommandLine& line, const Catalogue& catalogue) {
  if (line.command == Command::help) return line.help;
  if (line.command == Command::version) return version_text();
  if (line.command == Command::collect) return collect_csv(line.folders, line.results);
  if (line.command == Command::describe) return deck_reference(line, catalogue);
  if (line.command == Command::import)
    return imported_deck_text(line.deck, line.overrides, catalogue);
  const Problem problem(line.deck, line.overrides, catalogue, Communicator(MPI_COMM_SELF));
  if (!line.slices.empty() && Communicator(MPI_COMM_WORLD).is_root())
    write_slices(problem, line.slices, line.through);
  return line.json ? check_json(problem, line.ranks) : check_text(problem, line.ranks);
}

}  // namespace

int run_application(int argc, char** argv, const Catalogue& catalogue) {
  const Stopwatch since_start;
  // Starting MPI can take a while, and a batch system's signal may come at any time.
  catch_stop_signals();
  // If HDF5 starts after MPI, it cleans up in MPI_Finalize, and crashes there on a file that it
  // could not close.
  hdf5::start_library();
  const MpiScope mpi;
  catch_stop_signals();  // again, since MPI may load UCX, which takes SIGHUP for its debugging
  const Communicator world;
  const ExitCoordinator coordinator(world);
  std::optional<KokkosScope> kokkos;
  try {
    const CommandLine line = parse_command_line(argc, argv);
    // Kokkos cannot start without its GPU, and a deck is checked on a login node, which has none.
    if (line.command == Command::run || (line.command == Command::check && !gpu_loops)) {
      kokkos.emplace(world, line.threads);
    }
    if (line.profile) start_profile();
    if (line.command != Command::run) {
      release_stop_signals();
      if (world.is_root()) print_command_output(command_output(line, catalogue));
      return coordinator.succeed(ExitStatus::finished);
    }
    const Problem problem(line.deck, line.overrides, catalogue, world);
    return coordinator.succeed(run(problem, line, since_start, world));
  } catch (const std::exception& error) {
    return coordinator.fail(error);
  }
}

}  // namespace quintet
