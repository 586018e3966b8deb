#include "physics/coupling/coupled_run.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

// Merges the results, history and checkpoints of two coupled packages. In an OperatorSplitRun,
// `gas_` is the MHD run and `other_` is the package that is coupled to it.
namespace quintet::coupling {
namespace {

template <class Item>
void append(std::vector<Item> more, std::vector<Item>& all) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

void add_results(const std::string& name, Results own, Results& all) {
  own.values["tallies"] =
      own.tallies.empty() ? nlohmann::ordered_json::object() : tallies_to_json(own.tallies);
  all.values[name] = std::move(own.values);
  all.performance.update(own.performance);
  append(std::move(own.headlines), all.headlines);
  append(std::move(own.tallies), all.tallies);
  append(std::move(own.tables), all.tables);
  append(std::move(own.idle_inputs), all.idle_inputs);
  append(std::move(own.idle_warnings), all.idle_warnings);
  all.method += fmt::format("{}{}: {}", all.method.empty() ? "" : ". ", name, own.method);
  all.figures += own.figures;
  if (!all.focus) all.focus = own.focus;
}

Estimate combine_estimates(Estimate first, const Estimate& second) {
  for (const Estimate::Size& size : second.sizes) {
    if (std::ranges::count(first.sizes, size.name, &Estimate::Size::name) == 0)
      first.sizes.push_back(size);
  }
  first.bytes_per_rank += second.bytes_per_rank;
  first.replicated_bytes += second.replicated_bytes;
  first.root_bytes += second.root_bytes;
  first.unused_bytes += second.unused_bytes;
  first.growth_bytes += second.growth_bytes;
  return first;
}

OperatorSplitRun::OperatorSplitRun(std::unique_ptr<Package> gas, std::string other_name,
                                   std::unique_ptr<Package> other)
    : gas_(std::move(gas)), other_name_(std::move(other_name)), other_(std::move(other)) {}

void OperatorSplitRun::advance_other(const Clock& now, double dt) {
  Kokkos::fence();  // so that the gas's unfinished kernels are not timed
  const Kokkos::Timer timer;
  other_->advance(now, dt);
  Kokkos::fence();
  other_seconds_ += timer.seconds();
}

Progress OperatorSplitRun::progress() const {
  const std::string first = gas_->progress().text;
  const std::string second = other_->progress().text;
  return {.text = first + (first.empty() || second.empty() ? "" : ", ") + second};
}

std::vector<HistoryColumn> OperatorSplitRun::history_columns() const {
  std::vector<HistoryColumn> columns;
  const auto add = [&](const std::string& name, const Package& package) {
    for (HistoryColumn column : package.history_columns()) {
      column.name = fmt::format("{}.{}", name, column.name);
      columns.push_back(std::move(column));
    }
  };
  add("mhd", *gas_);
  add(other_name_, *other_);
  return columns;
}

std::vector<double> OperatorSplitRun::history_row() {
  std::vector<double> row = gas_->history_row();
  append(other_->history_row(), row);
  return row;
}

Results OperatorSplitRun::results(double solve_seconds) {
  const double other_seconds = gas().mesh().ranks().max(other_seconds_);
  Results all;
  add_results("mhd", gas_->results(solve_seconds - other_seconds), all);
  // The gas's rate leaves out the other package's time, which is usually most of the run's.
  for (auto& [label, value] : all.headlines) {
    if (label.ends_with("/s")) label += ", gas alone";
  }
  add_results(other_name_, other_->results(other_seconds), all);
  all.performance[other_name_ + "_seconds"] = other_seconds;
  return all;
}

void OperatorSplitRun::save(CheckpointWriter& checkpoint) {
  checkpoint.write_real("coupling.seconds", gas().mesh().ranks().max(other_seconds_));
  gas_->save(checkpoint);
  other_->save(checkpoint);
}

void OperatorSplitRun::restore(const CheckpointReader& checkpoint) {
  other_seconds_ = checkpoint.read_real("coupling.seconds");
  gas_->restore(checkpoint);
  other_->restore(checkpoint);
}

}  // namespace quintet::coupling
