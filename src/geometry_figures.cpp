#include "src/geometry_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/files.hpp"
#include "io/grid_axes.hpp"
#include "io/report/figures.hpp"
#include "io/report/page.hpp"
#include "mesh/csg/geometry.hpp"
#include "physics/common/uniform_axes.hpp"

namespace quintet {
namespace {

/// The box around all matter. Where that has no end, it is cut off a metre from the origin.
Box drawn_box(const Geometry& geometry) {
  constexpr double reach = 100;
  Box box = Box::empty();
  for (std::size_t i = geometry.root().first_region; i < geometry.regions.size(); ++i) {
    const Region& region = geometry.regions[i];
    if (region.material != geometry.void_material)
      box = csg::enclosing(box, region.shape.bounding_box());
  }
  box = (csg::has_volume(box) ? box : Box{}).intersection(geometry.domain.bounding_box());
  for (int axis = 0; axis < 3; ++axis) {
    const Box given = box;
    if (given.low[axis] == -unbounded) box.low[axis] = std::min(given.high[axis], 0.0) - reach;
    if (given.high[axis] == unbounded) box.high[axis] = std::max(given.low[axis], 0.0) + reach;
  }
  return box;
}

/// A box around oblique faces is not exact, so its centre may miss zero by part of a pixel.
Vector3 rounded_centre(const Box& box) {
  Vector3 centre = box.centre();
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(centre[axis]) < 1e-3 * box.width(axis)) centre[axis] = 0;
  }
  return centre;
}

/// Fills a picture whose axes are `axes` of the model, through `point`.
void draw_materials(const Model& model, std::array<int, 2> axes, Vector3 point,
                    report::Picture& picture) {
  const Geometry& geometry = model.geometry;
  Vector3 along{};
  along[axes[0]] = 1;
  csg::Tracer::State state;
  for (int row = 0; row < picture.axes[1].pixels; ++row) {
    point[axes[1]] = picture.axes[1].centre(row);
    Fill fill;
    double end = -unbounded;  // the fill is known to reach this far along the row
    for (int column = 0; column < picture.axes[0].pixels; ++column) {
      const double position = point[axes[0]] = picture.axes[0].centre(column);
      if (!geometry.csg) {
        fill = geometry.locate(point);
      } else if (position >= end) {
        fill.region = Fill::outside;
        end = position + geometry.csg->tracer().visit_levels(Ray::from(point, along), 0, state,
                                                             fill, [](const auto&, int) {});
      }
      picture.values.push_back(fill.region == Fill::outside ? NAN : 1.0 * fill.material);
    }
  }
  for (const Material& material : model.materials) picture.categories.push_back(material.name);
}

}  // namespace

std::string geometry_figures(const Model& model, const std::optional<Vector3>& point, int pixels) {
  std::vector<int> varying;
  for (int axis = 0; axis < 3; ++axis) {
    if (geometry_varies_along(model.geometry, axis)) varying.push_back(axis);
  }
  if (varying.empty()) return {};
  const Box box = drawn_box(model.geometry);
  const Vector3 through = point.value_or(rounded_centre(box));
  const auto picture_axis = [&](int axis, double longest) {
    const auto count = static_cast<int>(std::ceil(pixels * box.width(axis) / longest));
    return report::Picture::Axis{fmt::format("{} [cm]", model.grid.axis_name(axis)), box.low[axis],
                                 box.high[axis], std::clamp(count, pixels / 4, pixels)};
  };
  std::string html;
  for (int across = 2; across >= 0; --across) {
    std::array axes{across == 0 ? 1 : 0, across == 2 ? 1 : 2};
    const bool is_strip = varying == std::vector{across};
    if (is_strip) axes[0] = across;
    if (!is_strip && !std::ranges::includes(varying, axes)) continue;
    const double longest = std::max(box.width(axes[0]), is_strip ? 0 : box.width(axes[1]));
    report::Picture picture{
        .title = varying.size() < 3 ? "materials"
                                    : fmt::format("materials at {} = {:.6g} cm", axis_name(across),
                                                  through[across]),
        .axes = {picture_axis(axes[0], longest),
                 is_strip ? report::Picture::Axis{} : picture_axis(axes[1], longest)}};
    draw_materials(model, {axes[0], is_strip ? (across + 1) % 3 : axes[1]}, through, picture);
    html += report::figure(picture);
  }
  return html;
}

void write_slices(const Problem& problem, const std::filesystem::path& file,
                  const std::vector<double>& through) {
  if (file.extension() != ".html")
    throw InputError(
        fmt::format("--slices writes a page; end its name, '{}', with .html", file.string()));
  const std::string figures = geometry_figures(
      problem.model,
      through.empty() ? std::nullopt : std::optional(Vector3{through[0], through[1], through[2]}),
      report::max_pixels);
  if (figures.empty()) throw InputError("--slices has nothing to draw; the geometry is uniform");
  write_file(file, report::page(problem.title(), "Quintet", report::section("Geometry", figures)));
}

}  // namespace quintet
