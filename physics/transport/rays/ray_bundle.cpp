// The images of a source, and the rays that are aimed at them from a detector point. A side of the
// domain is closed if it is periodic or a mirror (reflecting).

#include "physics/transport/rays/ray_bundle.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#include "core/gauss.hpp"
#include "mesh/geometry/unit_vector.hpp"

namespace quintet::transport {
namespace {

using std::numbers::pi;

/// The rays in a bundle that covers all directions, and in one that is aimed at a box.
constexpr int rays_in_sphere = 1 << 15;
constexpr int rays_in_aimed_bundle = 1 << 13;

constexpr int rays_in_slab = 64;

/// A Gauss rule in the square root of the cosine, on each hemisphere. It follows both the grazing
/// rays, which matter beside a face, and the normal ones, which matter behind a shield.
RayBundle::AimedRay slab_ray(int n) {
  static const auto rule = gauss_legendre(rays_in_slab / 2);
  const double root = 0.5 * (1 + rule[n / 2].position);
  const double cosine = (n % 2 == 0 ? 1 : -1) * root * root;
  const double across = std::sqrt(0.5 * (1 - cosine * cosine));
  return {{cosine, across, across}, 0, unbounded, 0.5 * rays_in_slab * root * rule[n / 2].weight};
}

}  // namespace

bool DomainBox::repeats() const {
  return std::count(is_closed.begin(), is_closed.begin() + dimensions, std::array{true, true}) > 0;
}

RayThinning DomainBox::thinning() const {
  if (!repeats()) return {};
  double span = 0;
  for (int axis = 0; axis < dimensions; ++axis) span += bounds.width(axis);
  // Rays begin to be thinned out after twice the sum of the domain's widths.
  return {2 * span};
}

std::vector<Box> DomainBox::images(Box box) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < dimensions && !(is_closed[axis][0] && is_closed[axis][1])) continue;
    box.low[axis] = -unbounded;
    box.high[axis] = unbounded;
  }
  std::vector<Box> images{box};
  for (int axis = 0; axis < dimensions; ++axis) {
    if (is_closed[axis][0] == is_closed[axis][1]) continue;
    const double mirror = is_closed[axis][0] ? bounds.low[axis] : bounds.high[axis];
    for (std::size_t i = images.size(); i-- > 0;) {
      Box image = images[i];
      image.low[axis] = 2 * mirror - images[i].high[axis];
      image.high[axis] = 2 * mirror - images[i].low[axis];
      images.push_back(image);
    }
  }
  return images;
}

Box union_over(const Communicator& ranks, Box box) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = ranks.min(box.low[axis]);
    box.high[axis] = ranks.max(box.high[axis]);
  }
  return box;
}

double shrink_around_point(Box& box, const Vector3& point, int dimensions) {
  double volume = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double reach = 1e-3 * box.width(axis);
    box.low[axis] = std::max(box.low[axis], point[axis] - reach);
    box.high[axis] = std::min(box.high[axis], point[axis] + reach);
    volume *= box.width(axis);
  }
  return volume;
}

RayBundle::RayBundle(const Vector3& origin, const Box& box, int sparsity)
    : box_(box.shifted({-origin[0], -origin[1], -origin[2]})), count_(rays_in_sphere / sparsity) {
  Vector3 centre{};
  Vector3 half{};
  std::vector<int> bounded;
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(box.width(axis))) continue;
    bounded.push_back(axis);
    centre[axis] = box_.centre()[axis];
    half[axis] = 0.5 * box.width(axis);
  }
  // With one bounded axis, as in a slab, the integrand depends on the cosine to that axis, so it is
  // made the polar axis.
  const int first = bounded.empty() ? 0 : bounded.front();
  axes_ = {};
  for (int i = 0; i < 3; ++i) axes_[i][(first + i) % 3] = 1;
  // The sine of the half-angle of the sphere around the box. It is not below 1 if the origin is
  // inside that sphere.
  const double sine = norm(half) / norm(centre);
  if (bounded.size() < 2 || !(sine < 1)) return;

  count_ = rays_in_aimed_bundle / sparsity;
  const Vector3 towards = unit_vector(centre);
  // A box with one unbounded axis is held by a wedge around that axis, and a finite box by a cone.
  if (bounded.size() == 2) {
    axes_[0] = {};
    axes_[0][3 - bounded[0] - bounded[1]] = 1;
    axes_[1] = towards;
    azimuth_fraction_ = std::asin(sine) / pi;
  } else {
    axes_[0] = towards;
    axes_[1] = unit_vector(
        cross(towards, std::abs(towards[0]) < 0.5 ? Vector3{1, 0, 0} : Vector3{0, 1, 0}));
    least_cosine_ = std::sqrt(1 - sine * sine);
  }
  axes_[2] = cross(axes_[0], axes_[1]);
}

RayBundle RayBundle::in_slab(const Vector3& origin, const Box& box) {
  RayBundle bundle(origin, box, /*sparsity=*/1);
  bundle.is_slab_ = true;
  bundle.count_ = rays_in_slab;
  return bundle;
}

/// The directions form a Fibonacci lattice.
RayBundle::AimedRay RayBundle::lattice_ray(int n) const {
  const double cosine = 1 - (1 - least_cosine_) * (n + 0.5) / count_;
  const double sine = std::sqrt((1 - cosine) * (1 + cosine));
  const double turns = (n + 0.5) * std::numbers::phi;
  const double azimuth = 2 * pi * azimuth_fraction_ * (turns - std::floor(turns) - 0.5);
  const Vector3 local{cosine, sine * std::cos(azimuth), sine * std::sin(azimuth)};
  Vector3 direction{};
  for (int i = 0; i < 3; ++i) direction = sum(direction, scaled(axes_[i], local[i]));
  return {direction, 0, unbounded};
}

std::optional<RayBundle::AimedRay> RayBundle::aimed_ray(int n) const {
  assert(0 <= n && n < count_);
  AimedRay aimed_ray = is_slab_ ? slab_ray(n) : lattice_ray(n);
  for (int axis = 0; axis < 3; ++axis) {
    const double to_low = box_.low[axis] / aimed_ray.direction[axis];
    const double to_high = box_.high[axis] / aimed_ray.direction[axis];
    aimed_ray.entry = std::max(aimed_ray.entry, std::min(to_low, to_high));
    aimed_ray.exit = std::min(aimed_ray.exit, std::max(to_low, to_high));
  }
  if (aimed_ray.entry >= aimed_ray.exit) return std::nullopt;
  return aimed_ray;
}

}  // namespace quintet::transport
