#include "src/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/machine.hpp"
#include "core/on_root.hpp"
#include "core/profile.hpp"
#include "io/deck/deck.hpp"
#include "io/files.hpp"
#include "io/line_profile.hpp"
#include "io/report/field_figures.hpp"
#include "src/idle_warnings.hpp"
#include "src/report.hpp"
#include "src/restart.hpp"
#include "src/tally_file.hpp"
#include "src/tally_lines.hpp"

namespace quintet {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> history_columns(const RunState& state) {
  std::vector<std::string> names;
  if (state.problem.plan.time_dependent) names = {"time", "dt"};
  for (const HistoryColumn& column : state.package.history_columns()) names.push_back(column.name);
  return names;
}

std::string time_text(const RunState& state) {
  return state.problem.time_text(state.outcome.clock.time, /*digits=*/6);
}

report::FieldContext field_context(const RunState& state, const Results& results) {
  report::FieldContext context{.length_unit = state.problem.type->length_unit,
                               .focus = results.focus};
  if (state.problem.plan.time_dependent) context.time = time_text(state);
  for (const Tally& tally : state.problem.model.tallies) {
    context.points.insert(context.points.end(), tally.points.begin(), tally.points.end());
  }
  return context;
}

/// Returns the folder of the run that wrote a checkpoint, which may be named through a link. That
/// is `output` if the link or the file is there, and else the one with the run's history.
fs::path origin_of(const fs::path& checkpoint, const fs::path& output) {
  std::error_code unknown;
  const fs::path named = fs::absolute(checkpoint).parent_path();
  const fs::path real = fs::canonical(checkpoint, unknown).parent_path();
  if (fs::equivalent(named, output, unknown) || fs::equivalent(real, output, unknown))
    return output;
  return fs::exists(real / "history.csv", unknown) ? real : named;
}

/// Warns of the input that a finished run turns out not to have used. Collective.
void warn_of_idle_input(RunState& state, const Results& results, const FieldStreams& streams) {
  for (const std::string& warning :
       idle_warnings_after_run(state.problem, state.outcome.clock.time))
    state.log.warn(warning);
  // A trial run that `time.steps` cuts short has not yet had the chance to use everything.
  const std::optional<TimeOptions>& time = state.problem.model.time;
  const bool is_cut_short = state.problem.plan.time_dependent && time && time->end &&
                            !has_reached(state.outcome.clock.time, *time->end);
  if (is_cut_short) return;
  for (const std::string& warning : results.idle_warnings) state.log.warn(warning);
  for (const std::vector<IdleInput>& inputs : {results.idle_inputs, streams.idle_inputs()}) {
    for (const std::string& warning :
         warnings_of_idle(inputs, state.problem, state.provenance.continuation))
      state.log.warn(warning);
  }
}

/// Records the largest peak memory of any rank. Collective.
void record_peak_memory(RunState& state) {
  state.outcome.peak_memory = state.world.max(peak_memory());
  state.outcome.peak_gpu_memory = state.world.max(peak_device_memory());
}

}  // namespace

Recorder::Recorder(RunState& state, OutputFolder& folder, Console& console, Stopwatch since_start)
    : state_(state),
      folder_(folder),
      console_(console),
      since_start_(since_start),
      streams_(state, folder),
      columns_(history_columns(state)),
      history_(folder / "history.csv", columns_),
      failure_barrier_(state.world) {}

void Recorder::start(const fs::path& checkpoint) {
  const std::int64_t steps = state_.outcome.clock.steps;
  const fs::path origin = checkpoint.empty() ? "" : origin_of(checkpoint, folder_.path());
  // Whether the run continues in its checkpoint's own folder, where the earlier snapshots then
  // stay.
  const bool in_place = state_.world.any(origin == folder_.path());
  // The results of a tally that the restart removes or changes would otherwise be lost.
  const char* const outdated =
      state_.provenance.continuation.has_changed("tallies") ? "tallies.h5" : "";
  const fs::path previous =
      in_place ? folder_.set_aside_after(steps, outdated) : folder_.set_aside_all();
  if (!checkpoint.empty()) {
    console_.print_line(
        fmt::format("Continuing after step {} from {}", steps, checkpoint.string()));
  }
  if (!previous.empty()) console_.print_line("Moved earlier files to " + previous.string());

  // The summary is written first. While an earlier one still says "finished", a restart would take
  // the deck.yaml beside it for that of a finished run.
  state_.outcome.setup_seconds = since_start_.seconds();
  record_peak_memory(state_);
  write_summary();
  const bool keeps_deck = folder_.is_spared("deck.yaml");
  on_root(state_.world, [&] {
    if (in_place) fs::remove(folder_ / "report.html");  // it would contradict the new summary
    if (!keeps_deck) write_file(folder_ / "deck.yaml", deck::to_yaml(state_.problem.deck));
    const fs::path earlier = checkpoint.empty() ? "" : origin / "history.csv";
    const bool is_expected = in_place || fs::exists(earlier);
    if (const std::int64_t last = history_.start(earlier, steps); is_expected && last < steps) {
      state_.log.warn(fmt::format("{} lacks steps {} to {}, so the history has a gap there",
                                  earlier.string(), last + 1, steps));
    }
  });
  // A run that cannot have this room may still fit its summary in the end.
  constexpr double summary_bytes = 128e3;
  std::ignore = failure_of([&] {
    on_root(state_.world, [&] { summary_space_.emplace(folder_ / "summary.json", summary_bytes); });
  });
}

void Recorder::record_initial_values(const std::vector<double>& row) {
  const std::vector<HistoryColumn> columns = state_.package.history_columns();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].describes_step && std::isfinite(row.at(i)))
      state_.outcome.initial_values.emplace_back(columns[i].name, row[i]);
  }
}

std::string Recorder::record_start(const std::vector<Field>& fields) {
  return failure_of([&] { streams_.write_start(fields); });
}

std::string Recorder::record_step(const Clock& before, double dt) {
  const Clock& now = state_.outcome.clock;
  std::vector<double> row = state_.package.history_row();
  if (state_.problem.plan.time_dependent) row.insert(row.begin(), {now.time, dt});
  if (state_.world.is_root()) {
    history_.add(now.steps, row);
    if (since_flush_.seconds() >= flush_interval_) {
      // An abort loses the unwritten rows, so flush often: at least once a second, and more often
      // if flushing then takes under 1% of the time.
      const Stopwatch watch;
      try_to_flush_history();
      flush_interval_ = std::min(100 * watch.seconds(), 1.0);
      since_flush_ = {};
    }
  }
  const auto bad = std::ranges::find_if(row, [](double value) { return std::isnan(value); });
  if (bad != row.end()) throw SolveError(columns_.at(bad - row.begin()) + " is not a number");
  return failure_of([&] {
    streams_.write_due(before, now);
    state_.package.write_due_files(folder_.path());
  });
}

std::string Recorder::write_checkpoint() {
  // A restart keeps the history up to its checkpoint, so that much must be there first.
  if (state_.world.is_root()) try_to_flush_history();
  // A run that has taken no step since --restart-from has its checkpoint already.
  if (folder_.is_spared(folder_.numbered("checkpoint", state_.outcome.clock.steps).filename()))
    return {};
  return failure_of([&] { save_run(state_, folder_); });
}

void Recorder::finish() {
  Outcome& outcome = state_.outcome;
  const Communicator& world = state_.world;
  attempt("history.csv", [&] { on_root(world, [&] { history_.flush(); }); });
  outcome.solve_seconds = world.max(outcome.solve_seconds);
  results_ = state_.package.results(outcome.solve_seconds);
  // Headlines are the few main results, shown on the terminal and at the top of the report.
  if (state_.problem.plan.time_dependent) {
    results_.headlines.insert(results_.headlines.begin(), {"Final time", time_text(state_)});
  }
  // The results are printed first, so that not even a kill during the writing loses them.
  print_results();

  attempt("tallies.h5", [&] {
    on_root(world, [&] {
      if (!results_.tallies.empty()) write_tally_file(folder_ / "tallies.h5", results_.tallies);
    });
  });
  attempt("the files of " + state_.problem.physics_text(),
          [&] { state_.package.write_own_files(folder_.path()); });
  std::vector<Field> fields;
  const bool has_fields = attempt("the fields", [&] { fields = state_.package.fields(); });
  const StructuredGrid grid = state_.problem.model.grid.shifted(state_.package.mesh_shift());
  const FieldCells cells(grid, state_.decomposition.local(), state_.package.refined_mesh(),
                         state_.package.nodal_mesh());
  if (has_fields) {
    write_streams(fields);
    attempt("the derived fields", [&] { streams_.add_requested(fields, outcome.clock); });
    write_profile(fields, cells);
  }
  if (outcome.status == RunStatus::finished) warn_of_idle_input(state_, results_, streams_);
  const bool has_report = attempt("report.html", [&] { write_report(fields, cells); });
  if (!has_report) record_peak_memory(state_);  // otherwise the report has the same figure
  // The summary comes last: when it says "finished", all that it does not list as unwritten is
  // there.
  summary_space_.reset();
  if (!attempt("the tallies of summary.json", [&] { write_summary(); })) {
    results_.tallies.clear();  // they can be far larger than all the rest
    write_summary();
  }
  if (has_report) console_.print_line("Report: " + (folder_ / "report.html").string());
}

void Recorder::write_after_error() noexcept {
  if (!state_.world.is_root()) return;
  summary_space_.reset();
  state_.outcome.wall_seconds = since_start_.seconds();
  try {
    // The summary without results comes first, in case they are what does not fit.
    const Results none;
    for (const Results* results : {&none, &std::as_const(results_)}) {
      write_file(folder_ / "summary.json", summary_text(state_.problem, state_.provenance,
                                                        state_.outcome, *results, state_.log));
      try_to_flush_history();
    }
  } catch (const std::exception&) {
    return;  // the error that led here is the one to report
  }
}

std::string Recorder::failure_of(const std::function<void()>& write) const {
  try {
    write();
    return {};
  } catch (const InputError&) {
    throw;
  } catch (const SolveError&) {
    throw;
  } catch (const std::exception& error) {
    if (!failure_barrier_.all_arrive()) throw;
    return error_text(error);
  }
}

bool Recorder::attempt(const std::string& name, const std::function<void()>& write) {
  const std::string error = failure_of(write);
  if (!error.empty()) state_.outcome.unwritten.push_back({name, error});
  return error.empty();
}

void Recorder::try_to_flush_history() {
  try {
    history_.flush();
  } catch (const Error&) {
    return;  // finish() reports it, if it lasts
  }
}

void Recorder::write_streams(const std::vector<Field>& fields) {
  const Outcome& outcome = state_.outcome;
  const bool will_continue = outcome.status == RunStatus::stopped;
  for (std::size_t i = 0; i < state_.problem.streams.size(); ++i) {
    const StreamOptions& stream = state_.problem.streams[i];
    attempt(stream.cadence.is_set() ? "the end of the series " + stream.name : stream.name + ".h5",
            [&] { streams_.write_end(i, fields, outcome.clock, will_continue); });
  }
}

void Recorder::write_profile(const std::vector<Field>& fields, const FieldCells& cells) {
  if (state_.problem.model.grid.dimensions() != 1) return;
  attempt("profile.csv",
          [&] { write_profile_csv(folder_ / "profile.csv", cells, fields, state_.world); });
}

void Recorder::write_summary() {
  state_.outcome.wall_seconds = since_start_.seconds();
  on_root(state_.world, [&] {
    write_file(folder_ / "summary.json", summary_text(state_.problem, state_.provenance,
                                                      state_.outcome, results_, state_.log));
  });
}

void Recorder::write_report(const std::vector<Field>& fields, const FieldCells& cells) {
  constexpr std::int64_t max_plotted_steps = 2000;
  const std::string figures =
      report::field_figures(fields, cells, field_context(state_, results_), state_.world);
  const auto write = [&] {
    record_peak_memory(state_);
    on_root(state_.world, [&] {
      const auto history = history_.read(1 + state_.outcome.clock.steps / max_plotted_steps);
      write_file(folder_ / "report.html", report_html(state_, results_, history, figures));
    });
  };
  write();
  // The report gives the peak memory, which making the report can itself raise.
  if (state_.world.max(peak_memory()) > 1.1 * state_.outcome.peak_memory) write();
}

void Recorder::print_results() {
  const Outcome& outcome = state_.outcome;
  const std::string cost = fmt::format("{} steps, {} of solving", outcome.clock.steps,
                                       format_duration(outcome.solve_seconds));
  console_.print_line((outcome.status == RunStatus::finished ? "Finished: " : "Not finished: ") +
                      cost);
  for (const auto& [label, value] : results_.headlines) {
    console_.print_line(fmt::format("  {:<20} {}", label, value));
  }
  for (const std::string& line : tally_lines(results_.tallies)) console_.print_line("  " + line);
}

}  // namespace quintet
