#include "physics/mc/source/device_tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace quintet::mc {
namespace {

std::vector<double> running_sums(std::vector<double> weights) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  return weights;
}

}  // namespace

template <class T>
TableView<T> SourceTables::keep(std::vector<T> values) {
  if (arena_ != nullptr) return arena_->keep(values);
  const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
  on_host_.push_back(kept);
  return host_table_view(*kept);
}

DeviceDistribution::Part SourceTables::make_part(const Distribution& law) {
  const bool has_lines = law.kind == Distribution::Kind::lines;
  const bool is_linear = law.kind == Distribution::Kind::linear;
  std::vector<TabularDistribution::Point> points;
  for (std::size_t i = 0; i < law.values.size(); ++i)
    points.push_back({law.values[i], is_linear ? law.weights[i] : 0});
  std::vector<double> cdf{0};
  for (std::size_t i = is_linear ? 1 : 0; i < law.weights.size(); ++i) {
    cdf.push_back(cdf.back() + (is_linear ? 0.5 * (points[i].value - points[i - 1].value) *
                                                (points[i].density + points[i - 1].density)
                                          : law.weights[i]));
  }
  if (const double total = cdf.back(); total > 0) {
    for (double& share : cdf) share /= total;
  }
  const int lines = has_lines ? static_cast<int>(points.size()) : 0;
  return {law.kind, {keep(cdf), keep(points), lines, is_linear}, law.a, law.b};
}

DeviceDistribution SourceTables::make(const Distribution& law) {
  const bool is_mixture = law.kind == Distribution::Kind::mixture;
  const std::vector<double> weights = is_mixture ? law.weights : std::vector{1.0};
  const double total = total_of(weights) * law.kept_fraction();
  std::vector<DeviceDistribution::Part> parts;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    parts.push_back(make_part(is_mixture ? law.parts[i] : law));
    parts.back().probability = weights[i] / total;
  }
  return {keep(parts), keep(running_sums(weights)), law.low, law.high};
}

DevicePosition SourceTables::make(const PositionLaw& law) {
  DevicePosition position{.system = law.system,
                          .centre = law.centre,
                          .frame = law.frame,
                          .points = keep(law.points),
                          .sums = keep(running_sums(law.weights))};
  for (int i = 0; i < 3; ++i) {
    if (law.weights.empty()) {
      position.coordinates[i] = make(law.coordinates[i]);
    } else {
      position.edges[i] = keep(law.coordinates[i].values);
    }
  }
  return position;
}

DeviceSource SourceTables::make(const Model& model, const SourceTerm& source_term,
                                double highest_energy) {
  // `face` is 2 * axis + side, with side 0 the low one; -1 for a source that is not on a face.
  const Source& source = source_term.source;
  DeviceSource made{.shape = source.shape,
                    .materials = keep(source_term.materials),
                    .region = source.region,
                    .face_axis = source_term.face < 0 ? -1 : source_term.face / 2,
                    .inward = source_term.face % 2 == 0 ? 1.0 : -1.0,
                    .is_guess = source_term.is_guess};
  if (const auto* paths = source_term.paths.get()) {
    if (!paths_.contains(paths)) paths_[paths] = keep(*paths);
    made.paths = paths_[paths];
  }
  if (source.energy) {
    made.energy = make(*source.energy);
    if (source.energy->has_tail())
      made.energy.high = std::min(made.energy.high, std::nextafter(highest_energy, unbounded));
  }
  if (const SourceLaws* laws = source.laws.get()) {
    if (laws->birth_time) made.birth_time = make(*laws->birth_time);
    if (const auto& law = laws->position) {
      made.position = keep(std::vector{make(*law)});
      made.is_thin = std::ranges::any_of(law->coordinates, [](const Distribution& one) {
        return one.has(Distribution::Kind::lines) || one.range()[0] == one.range()[1];
      });
    }
    if (const auto& law = laws->direction) {
      made.direction = keep(std::vector{
          DeviceDirection{law->frame, make(law->mu), make(law->phi), law->has_density()}});
    }
    made.sites = arena_ != nullptr ? arena_->keep(laws->sites) : host_table_view(laws->sites);
    made.kills_rejected = laws->kills_rejected;
  }
  if (!source_term.is_initial_flux) return made;
  std::vector<double> inverse_speed;
  for (const Material& material : model.materials) {
    inverse_speed.insert(inverse_speed.end(), material.inverse_speed.begin(),
                         material.inverse_speed.end());
  }
  made.inverse_speed = keep(inverse_speed);
  return made;
}

double source_table_bytes(const Model& model) {
  std::size_t bytes = 0;
  for (const Source& source : model.sources) {
    if (!source.laws) continue;
    bytes += sizeof(SourceLaws) + source.laws->sites.size() * sizeof(SourceSite);
    if (const auto& position = source.laws->position)
      bytes +=
          position->points.size() * sizeof(Vector3) + position->weights.size() * sizeof(double);
  }
  return static_cast<double>(bytes);
}

}  // namespace quintet::mc
