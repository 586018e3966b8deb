// Projects the external and adjoint sources onto the elements, and evaluates the incoming flux on
// their faces. "Moments" here are the integrals of a density times each node's basis function. A
// response is the adjoint source of a tally: what a unit flux adds to its first score.

#include "physics/transport/elements/sources.hpp"

#include <algorithm>
#include <numeric>

#include "physics/common/fail_on_all_ranks.hpp"
#include "physics/common/read/values.hpp"
#include "physics/transport/elements/rays/element_rays.hpp"
#include "physics/transport/narrow_peaks.hpp"

namespace quintet::transport {
namespace {

bool varies_in_space(const Source& source) {
  return std::ranges::any_of(source.strength, read::varies_in_space);
}

/// The boxes that resolve a source's formula, for each element in which it is too narrow.
std::map<std::size_t, std::vector<Box>> boxes_by_element(const Model& model, const Source& source,
                                                         const NodalMesh& mesh) {
  if (!varies_in_space(source)) return {};
  SourceCells elements;
  elements.ranks = mesh.ranks();
  for (int element = 0; element < mesh.elements().size(); ++element) {
    const Box& box = elements.bounds.emplace_back(ElementMap(mesh.elements(), element).bounds());
    elements.volumes.push_back(box.width(0) * box.width(1) *
                               (mesh.elements().dimensions == 3 ? box.width(2) : 1));
  }
  return resolving_boxes(model, source, elements, /*most_boxes=*/1e4);
}

/// The points of a quadrature rule over the part of an element that a source fills. If there are
/// `boxes`, each has a rule of its own.
std::vector<ElementFill::Sample> samples_in(const ElementFill& fill, int element,
                                            const Source& source, int degree,
                                            const std::vector<Box>& boxes) {
  if (boxes.empty()) return fill.samples(element, {source.shape, source.volume}, degree);
  std::vector<ElementFill::Sample> all;
  for (const Box& box : boxes) {
    Shape part = source.shape;
    for (int axis = 0; axis < 3; ++axis) {
      if (!any_depends_on(source.strength, static_cast<Variable>(axis)) || !(box.width(axis) > 0))
        continue;
      part.bounds.low[axis] = std::max(part.bounds.low[axis], box.low[axis]);
      part.bounds.high[axis] = std::min(part.bounds.high[axis], box.high[axis]);
    }
    if (std::min({part.bounds.width(0), part.bounds.width(1), part.bounds.width(2)}) <= 0) continue;
    const auto own = fill.samples(element, {part, source.volume}, degree);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace

ElementSources::ElementSources(const Model& model, const ElementSpace& space, ElementFill fill,
                               Log& log)
    : Sources(model), model_(&model), space_(&space), log_(&log), fill_(std::move(fill)) {
  for (const Source& source : model.sources) sample_points_.push_back(sample_points_of(source));
}

ElementSources::SamplePoints ElementSources::sample_points_of(const Source& source) const {
  const NodalMesh& mesh = *space_->mesh;
  SamplePoints points;
  SourceCells& cells = points.cells;
  const auto add = [&](int element, const Vector3& position, std::span<const double> moments) {
    const double volume = std::reduce(moments.begin(), moments.end());
    if (!(volume > 0)) return;
    cells.cells.push_back(element);
    cells.global_cells.push_back(mesh.global_element(element));
    cells.bounds.push_back({position, position});
    cells.volumes.push_back(volume);
    cells.total_volume += volume;
    for (const double moment : moments) points.shares.push_back(moment / volume);
  };
  std::vector<double> values(max_element_nodes);
  for (const ElementPoint& place :
       source.point ? mesh.locate(*source.point) : std::vector<ElementPoint>()) {
    values.resize(mesh.basis(place.element).size());
    mesh.basis(place.element).values(place.at, values);
    add(place.element, *source.point, values);
  }
  // A strength that varies in space is evaluated at each point of a finer quadrature rule, and a
  // uniform one once in each element.
  const bool varies = varies_in_space(source);
  auto boxes = boxes_by_element(*model_, source, mesh);
  for (int element = 0; !source.point && element < mesh.elements().size(); ++element) {
    const LagrangeBasis& basis = mesh.basis(element);
    std::vector<double> moments(basis.size());
    for (const auto& sample :
         samples_in(fill_, element, source, varies ? 2 * basis.order() + 1 : basis.order(),
                    boxes[element])) {
      if (source.material >= 0 && sample.fill.material != source.material) continue;
      if (source.region >= 0 && sample.fill.region != source.region) continue;
      values.resize(basis.size());
      basis.values(sample.at, values);
      for (double& value : values) value *= sample.volume;
      if (varies) add(element, sample.position, values);
      std::ranges::transform(moments, values, moments.begin(), std::plus{});
    }
    if (!varies) add(element, mesh.elements().centre(element), moments);
  }
  sum_source_volume(mesh.ranks(), source, cells);
  return points;
}

Array3<double> ElementSources::projected(const std::function<void(Moments&)>& add) const {
  const StateLayout& layout = space_->layout;
  Moments moments(layout.groups() * layout.stride());
  add(moments);
  const Array2<double> given("transport::moments", layout.groups(), layout.stride());
  copy_to_device(given, moments);
  const Array3<double> density = layout.make_moments("transport::external", 1);
  multiply_by_mass(space_->tables, given, layout.scalar_flux(density), /*inverse=*/true);
  return density;
}

void ElementSources::add_source(std::size_t index, const SourceTime& time, Moments& moments) const {
  const SamplePoints& points = sample_points_[index];
  const auto [start, end] = time.interval_for(model_->sources[index]);
  const std::vector<double> rates = source_rates(model_->sources[index], points.cells, start, end);
  watch().record(index, time.end, rates);
  add_rates(points, rates, moments);
}

void ElementSources::add_rates(const SamplePoints& points, const std::vector<double>& rates,
                               Moments& moments) const {
  const StateLayout& layout = space_->layout;
  const NodalMesh& mesh = *space_->mesh;
  auto rate = rates.begin();  // by (group, sample point)
  for (int g = 0; g < layout.groups(); ++g) {
    auto share = points.shares.begin();
    for (const std::int64_t cell : points.cells.cells) {
      const auto element = static_cast<int>(cell);
      for (auto node = mesh.first_node(element); node < mesh.first_node(element + 1); ++node) {
        moments[g * layout.stride() + node] += *rate * *share++;
      }
      ++rate;
    }
  }
}

void ElementSources::add_point_response(const Tally& tally, const Vector3& point,
                                        Moments& moments) const {
  const int material = fill_.material_at(point);
  for (const auto& [node, weight] : fill_.weights_at(point, tally.where)) {
    for (int g = 0; g < model_->groups; ++g) {
      moments[g * space_->layout.stride() + node] +=
          weight * response_of(tally, model_->materials[material], g);
    }
  }
}

void ElementSources::add_volume_response(const TallyScorer& scorer, int tally,
                                         Moments& moments) const {
  const Tally& response = model_->tallies[tally];
  for (const TallyWeight& weight : scorer.weights(tally)) {
    const double share =
        weight.volume / (response.average ? scorer.bin_volumes(tally)[weight.bin] : 1);
    for (int g = 0; g < model_->groups; ++g) {
      moments[g * space_->layout.stride() + weight.cell] +=
          share * response_of(response, model_->materials[weight.material], g);
    }
  }
}

Array3<double> ElementSources::density(const SourceTime& time) const {
  return projected([&](Moments& moments) {
    for (std::size_t index = 0; index < sample_points_.size(); ++index)
      add_source(index, time, moments);
  });
}

Array3<double> ElementSources::density_of(const Source& source) const {
  const SamplePoints points = sample_points_of(source);
  return projected(
      [&](Moments& moments) { add_rates(points, source_rates(source, points.cells), moments); });
}

Array3<double> ElementSources::response_density(const TallyScorer& scorer, int tally) const {
  return projected([&](Moments& moments) {
    for (const Vector3& point : model_->tallies[tally].points) {
      add_point_response(model_->tallies[tally], point, moments);
    }
    add_volume_response(scorer, tally, moments);
  });
}

Array3<double> ElementSources::density_of_some(const std::vector<std::size_t>& indices,
                                               const SourceTime& time) const {
  return projected([&](Moments& moments) {
    for (const std::size_t index : indices) add_source(index, time, moments);
  });
}

std::vector<ElementEmission> ElementSources::emissions(const SourceTime& time) const {
  std::vector<ElementEmission> result;
  result.reserve(sample_points_.size());
  for (std::size_t index = 0; index < sample_points_.size(); ++index)
    result.emplace_back(*space_, density_of_some({index}, time), model_->sources[index].point);
  return result;
}

std::vector<ElementEmission> ElementSources::steady_emissions(const TallyScorer& scorer,
                                                              std::optional<int> response) const {
  if (!response) return emissions({});
  std::vector<ElementEmission> result;
  const auto emit = [&](const std::optional<Vector3>& point,
                        const std::function<void(Moments&)>& add) {
    result.emplace_back(*space_, projected(add), point);
  };
  const Tally& tally = model_->tallies[*response];
  for (const Vector3& point : tally.points)
    emit(point, [&](Moments& moments) { add_point_response(tally, point, moments); });
  emit({}, [&](Moments& moments) { add_volume_response(scorer, *response, moments); });
  return result;
}

std::vector<SourceSpots> ElementSources::spots(const TallyScorer& scorer,
                                               std::optional<int> response) const {
  return spots_of(*space_, steady_emissions(scorer, response),
                  response ? FaceValues() : incoming(0));
}

std::unique_ptr<RayTracer> ElementSources::rays(const TallyScorer& scorer,
                                                std::optional<int> response) const {
  return std::make_unique<ElementRayTracer>(*model_, *space_, *log_,
                                            steady_emissions(scorer, response),
                                            response ? FaceValues() : incoming(0), space_->total);
}

std::vector<SourceSpots> ElementSources::spots_at(double time) const {
  return spots_of(*space_, emissions({time, time, time}), incoming(time));
}

std::unique_ptr<RayTracer> ElementSources::rays_at(double time, const Array2<double>& total) const {
  return std::make_unique<ElementRayTracer>(*model_, *space_, *log_, emissions({time, time, time}),
                                            incoming(time), total);
}

FaceValues ElementSources::incoming(double time) const {
  const ElementSpace& space = *space_;
  const int face_nodes = space.tables.face_nodes;
  const std::size_t groups = space.layout.groups();
  std::vector<double> values;
  fail_on_all_ranks(space.communicator, [&] {
    for (std::size_t i = 0; i < space.open_faces.size(); ++i) {
      const auto& [place, part, condition] = space.open_faces[i];
      if (condition->kind != BoundaryKind::incoming) continue;
      // By (open face, face node, group). It stays empty if no face of this rank has an incoming
      // flux.
      values.resize(space.open_faces.size() * face_nodes * groups);
      const ElementMesh& elements = space.mesh->elements();
      const auto nodes = space.maps->nodes(space.maps->of(
          elements.kinds[place.element], elements.reference(place.element).faces[place.face]));
      for (int k = 0; k < face_nodes; ++k) {
        FieldPoint point = space.point_of(space.mesh->first_node(place.element) + nodes[k]);
        point.t = time;
        for (int g = 0; g < std::ssize(condition->flux); ++g) {
          values[(i * face_nodes + k) * groups + g] = incoming_flux(*condition, g, point);
        }
      }
      watch().record(*condition,
                     std::span(values).subspan(i * face_nodes * groups, face_nodes * groups));
    }
  });
  FaceValues flux;
  flux[0] = Array2<double>("transport::incoming", values.size() / groups, groups);
  copy_to_device(flux[0], values);
  return flux;
}

}  // namespace quintet::transport
