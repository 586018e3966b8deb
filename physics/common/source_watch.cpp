#include "physics/common/source_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quintet {
namespace {

bool any_positive(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return value > 0; });
}

}  // namespace

SourceWatch::SourceWatch(const Model& model)
    : model_(&model),
      boundaries_(boundaries_with_flux(model)),
      evaluations_(model.sources.size() + boundaries_.size()),
      emissions_(evaluations_.size()) {}

void SourceWatch::record(std::size_t source, double end, std::span<const double> strengths) {
  // A source that has not yet started has a warning of its own.
  const double start = model_->sources[source].start;
  if (start <= 0 || !UnreachedTimes{.end = end}.contains(start)) ++evaluations_[source];
  if (any_positive(strengths)) ++emissions_[source];
}

void SourceWatch::record(const Boundary& boundary, std::span<const double> fluxes) {
  for (std::size_t i = 0; i < boundaries_.size(); ++i) {
    if (boundaries_[i]->entry != boundary.entry) continue;
    ++evaluations_[model_->sources.size() + i];
    if (any_positive(fluxes)) ++emissions_[model_->sources.size() + i];
  }
}

std::vector<IdleInput> SourceWatch::findings(const Communicator& ranks) const {
  std::vector<double> evaluations = evaluations_;
  std::vector<double> emissions = emissions_;
  ranks.sum(evaluations);
  ranks.sum(emissions);
  const auto was_zero = [&](std::size_t i) { return evaluations[i] > 0 && emissions[i] == 0; };
  std::vector<IdleInput> all;
  const std::vector<Source>& sources = model_->sources;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!was_zero(i) || is_plainly_idle(sources[i])) continue;
    all.push_back({source_key(*model_, sources[i]),
                   fmt::format("{}: the source '{}' {}", sources[i].where.text(), sources[i].name,
                               stayed_zero)});
  }
  for (std::size_t i = 0; i < boundaries_.size(); ++i) {
    if (!was_zero(sources.size() + i) || is_plainly_idle(*boundaries_[i])) continue;
    const deck::Value* entry = boundaries_[i]->entry;
    all.push_back(
        {entry != nullptr ? entry->path() : "",
         fmt::format("{}: the incoming flux {}", boundaries_[i]->where.text(), stayed_zero)});
  }
  return all;
}

}  // namespace quintet
