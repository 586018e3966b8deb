#pragma once

#include "core/communicator.hpp"
#include "core/exit_status.hpp"
#include "src/command_line.hpp"
#include "src/problem.hpp"
#include "src/stopwatch.hpp"

namespace quintet {

/// Implements `quintet run`: starts or continues a run and writes its outputs. Collective. If the
/// solve fails or does not converge, it throws SolveError after writing them.
[[nodiscard]] ExitStatus run(const Problem& asked, const CommandLine& line, Stopwatch since_start,
                             const Communicator& world);

}  // namespace quintet
