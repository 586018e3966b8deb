#include "physics/imc/run/replicas.hpp"

#include <fmt/format.h>

#include <cmath>

#include "physics/common/results.hpp"

// The noise of one step changes the temperatures, and so the emission and the opacities of all
// later ones. Batches of photons within a run would miss that, so only whole runs give true error
// bars.
namespace quintet::imc {
namespace {

/// Gives the tallies of `samples.front()` the mean and its standard deviation over all samples.
void combine_replicas(std::vector<Results>& samples) {
  const auto count = static_cast<double>(samples.size());
  for (std::size_t tally = 0; tally < samples.front().tallies.size(); ++tally) {
    TallyResult& combined = samples.front().tallies[tally];
    combined.sigma.resize(combined.mean.size());
    for (std::size_t bin = 0; bin < combined.mean.size(); ++bin) {
      // Offsets from the first value are exactly zero for a quantity that has no noise.
      double sum = 0;
      double squares = 0;
      for (const Results& sample : samples) {
        const double offset = sample.tallies[tally].mean[bin] - combined.mean[bin];
        sum += offset;
        squares += offset * offset;
      }
      combined.mean[bin] += sum / count;
      combined.sigma[bin] = std::sqrt((squares - sum * sum / count) / (count * (count - 1)));
    }
  }
}

class Replicas final : public Package {
 public:
  Replicas(const RunContext& run_context, const Inputs& inputs) {
    for (int replica = 0; replica < inputs.options.replicas; ++replica) {
      const auto own = std::make_shared<Inputs>(inputs);
      own->options.replica = replica;
      runs_.push_back(make_run(run_context, own));
    }
  }

  double propose_step(const Clock& now) override { return first().propose_step(now); }
  void advance(const Clock& now, double dt) override {
    for (const auto& run : runs_) run->advance(now, dt);
  }
  [[nodiscard]] Status status() const override { return first().status(); }
  [[nodiscard]] Progress progress() const override { return first().progress(); }
  [[nodiscard]] std::vector<HistoryColumn> history_columns() const override {
    return first().history_columns();
  }
  std::vector<double> history_row() override { return first().history_row(); }
  std::vector<Field> fields() override { return first().fields(); }

  Results results(double solve_seconds) override {
    std::vector<Results> samples;
    samples.reserve(runs_.size());
    for (const auto& run : runs_)
      samples.push_back(run->results(solve_seconds / static_cast<double>(runs_.size())));
    combine_replicas(samples);
    samples.front().method += fmt::format("; tallies from {} replicas", runs_.size());
    return std::move(samples.front());
  }

  void save(CheckpointWriter& checkpoint) override {
    for (const auto& run : runs_) run->save(checkpoint);
  }
  void restore(const CheckpointReader& checkpoint) override {
    for (const auto& run : runs_) run->restore(checkpoint);
  }

 private:
  [[nodiscard]] Package& first() const { return *runs_.front(); }

  std::vector<std::unique_ptr<Package>> runs_;
};

}  // namespace

std::unique_ptr<Package> make_replicas(const RunContext& run_context,
                                       const std::shared_ptr<const Inputs>& inputs) {
  if (inputs->options.replicas == 1) return make_run(run_context, inputs);
  return std::make_unique<Replicas>(run_context, *inputs);
}

}  // namespace quintet::imc
