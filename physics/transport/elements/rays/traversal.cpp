// Follows rays through an unstructured mesh: finds each ray's chord through an element, exactly if
// the element is affine and by Newton's method if not, and crosses the face at its end. A mirror is
// a reflecting face. The sides of the bounding box are numbered 2 * axis + side, and a side is
// closed if it is reflecting or periodic.

#include "physics/transport/elements/rays/traversal.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/host_threads.hpp"
#include "core/messages.hpp"

namespace quintet::transport {
namespace {

using RayFields = std::array<double, sizeof(ElementRay) / sizeof(double)>;

/// Newton's method stops after a step this short, in reference coordinates. The error that remains
/// is about its square.
constexpr double newton_tolerance = 1e-3;
constexpr int most_newton_steps = 8;

/// Clamps a Newton iterate to within 5% of the unit reference cube, where the element's map is
/// valid.
Vector3 near_the_element(Vector3 at) {
  for (double& coordinate : at) coordinate = std::clamp(coordinate, -0.05, 1.05);
  return at;
}

}  // namespace

void ElementTraversal::find_closed_sides() {
  constexpr int elsewhere = 6;  // after the six sides: a face that lies on none of them
  const ElementMesh& mesh = space_->mesh->elements();
  std::array<double, elsewhere + 1> closed{};
  for (int element = 0; element < mesh.size(); ++element) {
    for (int face = 0; face < mesh.reference(element).face_count(); ++face) {
      const FaceLink& link = mesh.link(element, face);
      if (link.is_periodic() || space_->across[mesh.face_number(element, face)].is_mirror()) {
        closed[link.box_side < 0 ? elsewhere : link.box_side] = 1;
      }
    }
  }
  space_->communicator.sum(closed);
  has_other_mirrors_ = closed[elsewhere] > 0;
  for (int side = 0; side < elsewhere; ++side) {
    sides_.is_closed[side / 2][side % 2] = closed[side] > 0;
    domain_.is_closed[side / 2][side % 2] = closed[side] > 0 || has_other_mirrors_;
  }
}

ElementTraversal::LinearisedMap::LinearisedMap(const ElementMap& map, const Vector3& at)
    : inverse{}, offset{} {
  const Jacobian jacobian = map.jacobian(at);
  inverse = jacobian.adjugate();
  for (Vector3& row : inverse) row = scaled(row, 1 / jacobian.determinant());
  if (reference_of(map.kind()).dimensions == 2) inverse[2] = {};
  offset = difference(at, along(map.position(at)));
}

ElementTraversal::ElementTraversal(const ElementSpace& space, const Box& bounds,
                                   const Array2<double>& total)
    : space_(&space),
      groups_(space.layout.groups()),
      domain_{space.dimensions, bounds},
      sides_(domain_) {
  find_closed_sides();
  const NodalMesh& mesh = *space.mesh;
  const std::vector<double> totals = to_host(total);
  for (int element = 0; element < mesh.elements().size(); ++element) {
    const ElementMap map(mesh.elements(), element);
    const ReferenceElement& reference = reference_of(map.kind());
    const double middle = reference.is_simplex ? 1.0 / reference.corner_count() : 0.5;
    linearised_maps_.emplace_back(map, Vector3{middle, middle, space.dimensions == 3 ? middle : 0});
    is_affine_.push_back(map.is_affine());
    for (std::size_t g = 0; g < groups_; ++g) {
      totals_.push_back(totals[g * space.layout.stride() + mesh.first_node(element)]);
    }
    std::vector<Plane>& planes = planes_[static_cast<int>(map.kind())];
    for (int face = static_cast<int>(planes.size()); face < reference.face_count(); ++face) {
      const ElementMap unit(map.kind());
      const Vector3 normal = unit.normal(face, {});
      planes.push_back({normal, dot(normal, unit.from_face(face, {})),
                        mesh.basis(element).nodes_on(reference.faces[face])});
    }
  }
}

/// The chord under a linearised map, up to the first face by which the ray leaves at a distance
/// beyond `earliest`.
Chord ElementTraversal::straight_chord(const LinearisedMap& linearised, int element,
                                       const ElementRay& ray, double earliest) const {
  const std::vector<Plane>& planes =
      planes_[static_cast<int>(space_->mesh->elements().kinds[element])];
  const Vector3 step = linearised.along(ray.direction);
  Chord chord{element, unbounded, linearised.reference_position(ray.position), {}, -1};
  for (int face = 0; face < std::ssize(planes); ++face) {
    const double rate = dot(planes[face].normal, step);
    const double gap = planes[face].level - dot(planes[face].normal, chord.from);
    // Skip a face that the ray is not heading out of, or that it meets later than the nearest so
    // far, or before `earliest`.
    if (rate <= 0 || gap >= chord.length * rate || gap < earliest * rate) continue;
    chord.length = gap / rate;
    chord.face = face;
  }
  chord.length = std::max(chord.length, 0.0);
  chord.to = sum(chord.from, scaled(step, chord.length));
  return chord;
}

/// In a distorted element, Newton's method finds both ends.
Chord ElementTraversal::chord_of(const ElementRay& ray) const {
  const auto element = static_cast<int>(ray.element);
  LinearisedMap linearised = linearised_maps_[element];
  if (is_affine_[element]) return straight_chord(linearised, element, ray, -unbounded);

  const ElementMap map(space_->mesh->elements(), element);
  Vector3 from = linearised.reference_position(ray.position);
  for (int step = 0; step < most_newton_steps; ++step) {
    linearised = LinearisedMap(map, near_the_element(from));
    const Vector3 last = std::exchange(from, linearised.reference_position(ray.position));
    if (norm(difference(from, last)) < newton_tolerance) break;
  }
  Chord chord = straight_chord(linearised, element, ray, -unbounded);
  for (int step = 0; step < most_newton_steps && chord.length > 0; ++step) {
    const Chord next =
        straight_chord(LinearisedMap(map, near_the_element(chord.to)), element, ray, 0);
    if (next.face < 0) break;
    if (norm(difference(std::exchange(chord, next).to, next.to)) < newton_tolerance) break;
  }
  // The reference coordinates of the chord's midpoint fix the parabola, which is offset from the
  // straight line by bend s (1 - s), and so by bend / 4 there.
  chord.from = from;
  const Vector3 middle = chord.point_at(0.5);
  const Vector3 position = sum(ray.position, scaled(ray.direction, chord.length / 2));
  chord.bend = scaled(
      difference(LinearisedMap(map, near_the_element(middle)).reference_position(position), middle),
      4);
  return chord;
}

int ElementTraversal::trace(ElementRay& ray, std::span<double> weights, RayVisitor& visitor) const {
  const ElementMesh& mesh = space_->mesh->elements();
  // A shorter chord counts as no move.
  const double least_step = 1e-10 * space_->mesh_width;
  // The limit ends a ray that is caught between mirrors in a void.
  while (ray.travelled < 1e6 * space_->mesh_width) {
    Chord chord = chord_of(ray);
    if (chord.face < 0) return -1;
    // A ray along an edge may circle it without moving, so it is pushed, harder each time.
    constexpr int stall_limit = 24;
    ray.stalls = chord.length > least_step ? 0 : ray.stalls + 1;
    if (ray.stalls > stall_limit)
      chord.length = std::ldexp(least_step, static_cast<int>(ray.stalls) - stall_limit);
    if (!visitor.cross(ray, weights, chord)) return -1;
    ray.position = sum(ray.position, scaled(ray.direction, chord.length));
    ray.travelled += chord.length;

    const std::size_t number = mesh.face_number(chord.element, chord.face);
    const auto [rank, index] = space_->across[number];
    const int side = mesh.links[number].box_side;
    if (side >= 0) ++ray.crossings[side / 2];
    // Across the face is an element, a mirror, or the outside. An element across a side of the box
    // is a periodic neighbour, so the ray is moved to the opposite side.
    if (rank >= 0) {
      ray.element = index;
      if (side >= 0) {
        ray.position[side / 2] += (side % 2 == 0 ? 1 : -1) * domain_.bounds.width(side / 2);
      }
      if (rank != space_->communicator.rank()) return rank;
    } else if (space_->across[number].is_mirror()) {
      if (side < 0) ray.crossings.fill(unbounded);
      const Vector3 normal = ElementMap(mesh, chord.element).normal(chord.face, {});
      ray.direction =
          sum(ray.direction, scaled(normal, -2 * dot(normal, ray.direction) / dot(normal, normal)));
    } else {
      const std::vector<int>& nodes =
          planes_[static_cast<int>(mesh.kinds[chord.element])][chord.face].nodes;
      std::array<double, max_element_nodes> values;
      std::array<double, max_face_nodes> shares;
      space_->mesh->basis(chord.element).values(chord.to, values);
      std::ranges::transform(nodes, shares.begin(), [&](int node) { return values[node]; });
      visitor.escape(ray, weights, index, std::span(shares).first(nodes.size()));
      return -1;
    }
  }
  return -1;
}

ElementTraversal::Batch ElementTraversal::send_to_next_rank(const Batch& traced_rays,
                                                            const std::vector<int>& ranks) const {
  std::vector<std::vector<double>> outgoing(space_->communicator.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (ranks[i] < 0) continue;
    const auto list = std::back_inserter(outgoing[ranks[i]]);
    std::ranges::copy(std::bit_cast<RayFields>(traced_rays.rays[i]), list);
    std::copy_n(&traced_rays.weights[i * groups_], groups_, list);
  }
  Batch arrived;
  for (const std::vector<double>& list : exchange_lists(space_->communicator, outgoing)) {
    RayFields fields{};
    for (std::size_t i = 0; i < list.size(); i += fields.size() + groups_) {
      std::copy_n(&list[i], fields.size(), fields.begin());
      arrived.rays.push_back(std::bit_cast<ElementRay>(fields));
      std::copy_n(&list[i + fields.size()], groups_, std::back_inserter(arrived.weights));
    }
  }
  return arrived;
}

void ElementTraversal::run(const std::function<bool(Batch&)>& fill, RayVisitor& visitor) const {
  constexpr std::size_t batch_rays = 1 << 15;
  Batch batch;
  for (bool more = true; space_->communicator.any(more || !batch.rays.empty());) {
    while (more && batch.rays.size() < batch_rays) more = fill(batch);
    std::vector<int> ranks(batch.rays.size());
    on_host_threads("elements::trace", std::ssize(ranks), [&](std::int64_t i) {
      ranks[i] =
          trace(batch.rays[i], std::span(batch.weights).subspan(i * groups_, groups_), visitor);
    });
    batch = send_to_next_rank(batch, ranks);
  }
}

}  // namespace quintet::transport
