// An executable whose one package is small enough to have exact answers, so that the tests of the
// command line, the run loop and the outputs depend on no real solver.
//
// Species s starts as u0 = (s + 1)(1 + x + 10 y + 100 z). A transient run solves du/dt = -u
// exactly. A steady one starts from zero and halves its distance from u0 in each iteration.

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <thread>
#include <utility>

#include "physics/common/neutron_model.hpp"
#include "physics/common/package.hpp"
#include "physics/common/results.hpp"
#include "src/application.hpp"

namespace quintet {
namespace {

struct Options {
  bool steady = false;
  int species = 1;
  double tolerance = 0;
  int max_iterations = 0;
  double pause = 0;
  std::string fault;
  int fault_step = 0;
};

class Decay : public Package {
 public:
  Decay(Options options, const RunContext& run_context)
      : options_(std::move(options)),
        run_context_(run_context),
        cells_(run_context.decomposition.local()) {
    const StructuredGrid& grid = run_context.model.grid;
    for (int species = 0; species < options_.species; ++species) {
      for (std::int64_t i = 0; i < cells_.size(); ++i) {
        const auto [x, y, z] = cells_.cell(i);
        initial_.push_back((species + 1) * (1 + grid.centre(0, x) + 10 * grid.centre(1, y) +
                                            100 * grid.centre(2, z)));
      }
    }
    amount_ = options_.steady ? std::vector(initial_.size(), 0.0) : initial_;
  }

  double propose_step(const Clock& now) override {
    const auto& schedule = run_context_.model.time.value().step;
    return schedule ? schedule->length(now.steps) : Package::propose_step(now);
  }

  void advance(const Clock& now, double dt) override {
    std::this_thread::sleep_for(std::chrono::duration<double>(options_.pause));
    if (now.steps + 1 == options_.fault_step) commit_fault();
    if (now.steps == 0) run_context_.log.note("the first step is behind us");
    for (std::size_t i = 0; i < amount_.size(); ++i) {
      amount_[i] = options_.steady ? (amount_[i] + initial_[i]) / 2 : amount_[i] * std::exp(-dt);
    }
    residual_ *= options_.steady ? 0.5 : std::exp(-dt);
    iterations_ = now.steps + 1;
  }

  [[nodiscard]] Status status() const override {
    if (!options_.steady) return Status::running;
    if (residual_ <= options_.tolerance) return Status::converged;
    return iterations_ < options_.max_iterations ? Status::running : Status::not_converged;
  }
  [[nodiscard]] Progress progress() const override {
    return {std::log(residual_) / std::log(options_.tolerance),
            fmt::format("residual {:.1e}", residual_)};
  }
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    return {{"residual", true}, {"largest, of all"}};
  }
  std::vector<double> history_row() override {
    return {residual_, run_context_.communicator.max(std::ranges::max(amount_))};
  }

  std::vector<Field> fields() override {
    if (options_.fault == "start" && !std::exchange(has_failed_, true)) {
      std::this_thread::sleep_for(std::chrono::duration<double>(options_.pause));
      throw SolveError("there is no initial state");
    }
    const Array2<double> amount("decay::amount", options_.species, cells_.size());
    const Array2<double> initial("decay::initial", 1, cells_.size());
    copy_to_device(amount, amount_);
    copy_to_device(initial, std::span(initial_).first(cells_.size()));
    std::vector<std::string> names(options_.species);
    for (int i = 0; i < options_.species; ++i) names[i] = fmt::format("s{}", i);
    const Dimension density = dimensions::none / dimensions::volume;
    return {{"amount", "1/cm3", density, amount, names}, {"initial", "1/cm3", density, initial}};
  }

  Results results(double /*solve_seconds*/) override {
    if (options_.fault == "results") throw SolveError("the sums overflow");
    Results results{.headlines = {{"residual", fmt::format("{:.3g}", residual_)}}};
    results.values["residual"] = residual_;
    for (const Tally& tally : run_context_.model.tallies) {
      TallyResult& result = results.tallies.emplace_back(
          blank_result(run_context_.model, tally, tally.scores.front(), !options_.steady));
      std::iota(result.mean.begin(), result.mean.end(), 1.0);
    }
    return results;
  }

  void save(CheckpointWriter& checkpoint) override {
    checkpoint.write_real("residual", residual_);
    checkpoint.write_integer("iterations", iterations_);
    if (options_.fault == "one_rank_saving" && run_context_.communicator.rank() == 1) {
      throw Error("this rank has had enough");
    }
    checkpoint.write_array("amount", block(), amount_);
  }
  void restore(const CheckpointReader& checkpoint) override {
    residual_ = checkpoint.read_real("residual");
    iterations_ = checkpoint.read_integer("iterations");
    checkpoint.read_array("amount", block(), amount_);
  }

 private:
  [[nodiscard]] Block block() const {
    const Index3 all = run_context_.model.grid.all().end;
    return {{options_.species, all[2], all[1], all[0]},
            {0, cells_.begin[2], cells_.begin[1], cells_.begin[0]},
            {options_.species, cells_.extent(2), cells_.extent(1), cells_.extent(0)}};
  }

  void commit_fault() {
    if (options_.fault == "solve" || options_.fault == "results")
      throw SolveError("cell (0, 0, 0) blew up");
    const bool is_root = run_context_.communicator.is_root();
    if (options_.fault == "input" || options_.fault == (is_root ? "root_input" : "other_input")) {
      throw InputError("the rate is out of range");
    }
    if (options_.fault == "memory") {
      const Array1<double> too_large("decay::too_large", std::size_t{1} << 57U);
    }
    if (options_.fault == "nan") residual_ = std::nan("");
    if (options_.fault == "other_ranks" && !is_root) {
      throw Error("this rank has had enough");
    }
  }

  Options options_;
  RunContext run_context_;
  IndexBox cells_;
  std::vector<double> initial_;
  std::vector<double> amount_;
  double residual_ = 1;
  std::int64_t iterations_ = 0;
  bool has_failed_ = false;
};

Plan plan(const deck::Value& deck, const Model& /*model*/) {
  const deck::Value& section = deck["decay"];
  const Options options{section["steady"].boolean(),    section["species"].integer(),
                        section["tolerance"].number(),  section["max_iterations"].integer(),
                        section["pause"].number(),      section["fault"].text(),
                        section["fault_step"].integer()};
  return {.time_dependent = !options.steady,
          .fields = {{"amount"}, {"initial"}},
          .estimate =
              [options](const Decomposition& decomposition) {
                const auto cells = static_cast<double>(decomposition.local().size());
                return Estimate{{{"species", 1.0 * options.species}}, 24 * cells * options.species};
              },
          .make =
              [options](const RunContext& run_context) {
                return std::make_unique<Decay>(options, run_context);
              }};
}

PackageType decay_type() {
  using schema::defaulted;
  // The tests stand in for a later version, with other defaults, by setting this variable.
  const bool is_later = std::getenv("DECAY_LATER_VERSION") != nullptr;
  return {
      .name = "decay",
      .description = "Exponential decay.",
      .section = schema::map(schema::changeable(
          {
              defaulted("steady", schema::boolean(), "false", "Iterate instead."),
              defaulted("species", schema::integer().at_least(1), is_later ? "3" : "2",
                        "Components."),
              defaulted("tolerance", schema::number().above(0), is_later ? "1e-2" : "1e-3",
                        "Of a steady run."),
              defaulted("max_iterations", schema::integer(), "100", "Of a steady run."),
              defaulted("pause", schema::number(), "0", "Seconds to sleep in each step."),
              defaulted("fault",
                        schema::choice({"solve", "nan", "other_ranks", "one_rank_saving", "input",
                                        "root_input", "other_input", "start", "results", "memory"}),
                        "solve", "What goes wrong."),
              defaulted("fault_step", schema::integer(), "0", "When it does."),
              schema::optional("data", schema::file(), "A file that is only checksummed."),
              schema::optional("notes", schema::file(), "Another, which may change."),
          },
          {"tolerance", "max_iterations", "pause", "fault_step", "notes"})),
      .model = neutron_model_support({}, false),
      .units = UnitSystem::neutron(),
      .plan = plan};
}

}  // namespace
}  // namespace quintet

int main(int argc, char** argv) {
  return quintet::run_application(argc, argv, {.packages = {quintet::decay_type()}});
}
