#include "physics/transport/angles/default_quadrature.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/csg/geometry.hpp"
#include "physics/common/open_faces.hpp"

namespace quintet::transport {
namespace {

/// What the geometry's materials demand of a quadrature.
struct AngularDemands {
  /// Whether particles can stream far in a narrow range of directions.
  bool has_streaming = false;
  /// Whether a material removes more than a tenth of the particles that collide in some group, so
  /// that the flux far from a source is peaked forwards.
  bool attenuates = false;
};

/// The greatest width of the system, in cm. One mirror on an axis doubles it. An axis with no open
/// face is endless, and does not count.
double system_width(const Model& model) {
  double width = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int open = open_face_count(model, axis);
    if (!model.grid.active[axis] || open == 0) continue;
    const std::vector<double>& edges = model.grid.edges[axis];
    width = std::max(width, (edges.back() - edges.front()) * (open == 1 ? 2 : 1));
  }
  return width;
}

AngularDemands angular_demands(const Model& model) {
  const double width = system_width(model);
  const auto is_thin = [&](double total) { return width > 0 ? total * width < 1 : total < 0.01; };
  AngularDemands demands;
  for (const Region& region : model.geometry.regions) {
    if (region.material < 0) continue;
    const Material& material = model.materials[region.material];
    bool is_void = true;
    for (int g = 0; g < material.groups(); ++g) {
      const double total = material.total[g];
      if (total <= 0) continue;  // libraries have unused groups
      is_void = false;
      demands.has_streaming = demands.has_streaming || is_thin(total);
      demands.attenuates = demands.attenuates || material.scatter[0][g][g] < 0.9 * total;
    }
    demands.has_streaming = demands.has_streaming || is_void;
  }
  return demands;
}

/// The widths of a region within the mesh, with its image in a mirror that it touches.
Vector3 mirrored_widths(const Model& model, const Region& region) {
  const Box box = region.shape.bounding_box();
  Vector3 widths{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& edges = model.grid.edges[axis];
    widths[axis] = std::min(box.high[axis], edges.back()) - std::max(box.low[axis], edges.front());
    const auto is_mirror = [&](int side) {
      return model.boundaries[axis][side].kind == BoundaryKind::reflect;
    };
    if ((box.low[axis] <= edges.front() && is_mirror(0)) ||
        (box.high[axis] >= edges.back() && is_mirror(1)))
      widths[axis] *= 2;
  }
  return widths;
}

/// For each axis, the ratio of a region's length to its width if it is a duct along it, and else 0.
Vector3 duct_aspects(const Model& model, const Region& region) {
  constexpr Vector3 least_aspect{8, 8, 3};  // the usual sets resolve a shorter duct
  constexpr double most_thickness = 5;      // in mean free paths along it
  constexpr double least_contrast = 4;      // between the cross sections of the wall and the duct
  // Ducts matter to the flux far from a source, but hardly to an eigenvalue.
  if (region.material < 0 || model.grid.dimensions() < 3 || !model.has_external_source()) return {};
  const GroupVector& total = model.materials[region.material].total;
  const double least_wall = least_contrast * std::ranges::max(total);
  const auto is_wall = [&](const Region& other) {
    return other.material >= 0 &&
           std::ranges::max(model.materials[other.material].total) > least_wall;
  };
  const Vector3 widths = mirrored_widths(model, region);
  Vector3 aspects{};
  for (int axis = 0; axis < 3 && std::ranges::min(widths) > 0; ++axis) {
    const double aspect = widths[axis] / std::max(widths[(axis + 1) % 3], widths[(axis + 2) % 3]);
    if (aspect >= least_aspect[axis] && std::ranges::min(total) * widths[axis] < most_thickness &&
        std::ranges::any_of(model.geometry.regions, is_wall))
      aspects[axis] = aspect;
  }
  return aspects;
}

/// For each axis, the greatest such ratio among the ducts along it.
Vector3 duct_aspects(const Model& model) {
  Vector3 greatest{};
  for (const Region& region : model.geometry.regions) {
    const Vector3 aspects = duct_aspects(model, region);
    for (int axis = 0; axis < 3; ++axis) greatest[axis] = std::max(greatest[axis], aspects[axis]);
  }
  return greatest;
}

/// The levels of a graded set that put a few directions down a duct. The angles of the first levels
/// from an axis fall as the square of their number.
int levels_for_duct(double aspect) {
  constexpr double levels_squared_per_aspect = 20;
  constexpr int fewest = 8;
  constexpr int most = 48;
  const auto fours = static_cast<int>(std::ceil(std::sqrt(levels_squared_per_aspect * aspect) / 4));
  return std::clamp(4 * fours, fewest, most);
}

}  // namespace

bool has_endless_axis(const Model& model) {
  return std::ranges::any_of(Index3{0, 1, 2}, [&](int axis) {
    return model.grid.active[axis] && open_face_count(model, axis) == 0;
  });
}

bool is_duct(const Model& model, const Region& region) {
  return std::ranges::max(duct_aspects(model, region)) > 0;
}

bool has_streaming(const Model& model) {
  return angular_demands(model).has_streaming;
}

/// The counts of directions fill whole SIMD packs, or nearly.
QuadratureOptions default_quadrature(const Model& model, int scattering_order) {
  // With L + 1 levels, the products of the harmonics up to degree L are integrated exactly.
  const auto set = [&](QuadratureType type, int polar, int azimuthal) {
    return QuadratureOptions{.type = type,
                             .polar = std::max(polar, scattering_order + 1),
                             .azimuthal = std::max(azimuthal, scattering_order + 1)};
  };
  const int dimensions = model.grid.dimensions();
  if (dimensions == 0) return {};
  const AngularDemands demands = angular_demands(model);
  if (dimensions == 1) return set(QuadratureType::double_gauss, demands.has_streaming ? 32 : 16, 1);
  constexpr QuadratureType type = QuadratureType::quadruple_range;
  if (const Vector3 ducts = duct_aspects(model); std::ranges::max(ducts) > 0) {
    // Around the first two axes the directions form a lattice, not rings, and fewer levels serve.
    const int azimuthal = levels_for_duct(std::max(ducts[0], ducts[1]) / 2);
    return set(QuadratureType::graded, std::max(levels_for_duct(ducts[2]), azimuthal), azimuthal);
  }
  // Several regions with no open face are one cell of an endless lattice.
  const bool has_lattice = !model.geometry.lattices.empty() ||
                           (model.geometry.csg && !model.geometry.csg->lattices.empty()) ||
                           (system_width(model) == 0 && model.geometry.regions.size() > 1);
  // In a void, a direction near an endless axis goes round it once a sweep, and the nearer it is
  // the more sweeps it takes. There such directions are added only if the estimated error asks for
  // them.
  if (demands.has_streaming && !has_endless_axis(model))
    return dimensions == 2 ? set(type, 6, 16) : set(type, 8, 8);
  if (dimensions == 2) return set(type, 4, has_lattice ? 16 : 8);
  if (has_lattice) return set(type, 4, 8);
  return demands.attenuates && model.has_external_source() ? set(type, 6, 5) : set(type, 4, 4);
}

}  // namespace quintet::transport
