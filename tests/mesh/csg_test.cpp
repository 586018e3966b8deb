// Rays through seeded random cells and lattices, against the plain definitions of both.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/random.hpp"
#include "mesh/csg/geometry.hpp"
#include "mesh/structured_grid.hpp"

namespace quintet::csg {
namespace {

Vector3 random_vector(Random& random, double size) {
  return scaled({2 * random() - 1, 2 * random() - 1, 2 * random() - 1}, size);
}

Ray random_ray(Random& random, double size) {
  const Vector3 direction = random_vector(random, 1);
  return Ray::from(random_vector(random, size), scaled(direction, 1 / norm(direction)));
}

Surface random_surface(Random& random, int kind) {
  const Vector3 centre = random_vector(random, 3);
  const Vector3 oblique = random_vector(random, 1);
  const int axis = random.below(3);
  Vector3 along{};
  along[axis] = random() < 0.5 ? 1 : -1;
  const double radius = 0.3 + 2 * random();
  std::array<double, 10> coefficients{};
  for (double& coefficient : coefficients) coefficient = 2 * random() - 1;
  const std::array all{Surface::plane(along, centre[0]),
                       Surface::plane(oblique, centre[0]),
                       Surface::sphere(centre, radius),
                       Surface::cylinder(centre, along, radius),
                       Surface::cylinder(centre, oblique, radius),
                       Surface::cone(centre, oblique, radius),
                       Surface::quadric(coefficients),
                       Surface::torus(centre, axis, {radius, 0.1 + random(), 0.1 + random()})};
  return all.at(kind);
}

bool holds(const Region& region, const std::vector<Surface>& shapes, const Vector3& point) {
  const auto is_in = [&](const Region& term) { return holds(term, shapes, point); };
  if (region.kind == Region::Kind::half_space)
    return (shapes[region.surface].level(point) > 0) == region.is_positive;
  return region.kind == Region::Kind::intersection ? std::ranges::all_of(region.terms, is_in)
                                                   : std::ranges::any_of(region.terms, is_in);
}

Region region_of(const std::string& text) {
  return parse_region(text, [](std::string_view name) { return std::stoi(std::string(name)); });
}

std::string random_expression(Random& random, int surfaces, int depth) {
  if (depth == 0) return (random() < 0.7 ? "-" : "") + std::to_string(random.below(surfaces));
  const std::string first = random_expression(random, surfaces, depth - 1);
  const std::string second = random_expression(random, surfaces, random.below(depth));
  return (random() < 0.2 ? "~(" : "(") + first + (random() < 0.3 ? "|" : " ") + second + ")";
}

/// Each body is a cell, less the earlier ones. The last cell is all the rest.
void fill_with_bodies(Geometry& geometry, const std::vector<std::string>& bodies, bool are_apart) {
  geometry.surfaces.resize(geometry.shapes.size());
  geometry.universes.resize(1);
  std::string rest;
  for (int i = 0; i <= std::ssize(bodies); ++i) {
    const bool is_last = i == std::ssize(bodies);
    const std::string text = is_last ? rest : bodies[i] + (are_apart ? "" : rest);
    geometry.cells.push_back({.region = region_of(text), .materials = {i}});
    geometry.universes[0].cells.push_back(i);
    if (!is_last) rest += " ~(" + bodies[i] + ")";
  }
  geometry.prepare();
}

/// Checks points near both ends of every segment, and one within. Returns the number of segments.
int check_rays(const Geometry& geometry, Random& random, double size, int rays) {
  int segments = 0;
  Tracer::State state;
  for (int i = 0; i < rays; ++i) {
    const Ray ray = random_ray(random, size);
    state.start_flight();
    for (double distance = 0; distance < 4 * size; ++segments) {
      Fill fill;
      const double end = geometry.tracer().distance_to_boundary(ray, distance, state, fill);
      EXPECT_GT(end, distance);
      const double length = std::min(end, 5 * size) - distance;
      for (const double step : {1e-7, random() * length, length - 1e-7}) {
        if (!(length > 1e-5)) break;
        const Vector3 point = ray.at(distance + step);
        EXPECT_TRUE(holds(geometry.cells[fill.region].region, geometry.shapes, point));
        EXPECT_TRUE(padded(geometry.cell_bounds[fill.region]).contains(point));
      }
      distance = end;
    }
  }
  return segments;
}

TEST(Csg, ARayChangesSideWhereTheLevelChangesSign) {
  Random random{1};
  for (int i = 0; i < 40'000; ++i) {
    const Surface surface = random_surface(random, i % 8);
    const Ray ray = random_ray(random, 4);
    for (double distance = 0; distance < 100;) {
      const Sense sense = sense_of(surface, ray, distance);
      ASSERT_GT(sense.until, distance);
      const double length = std::min(sense.until, 100.0) - distance;
      for (const double step : {1e-8, random() * length, length - 1e-8})
        ASSERT_EQ(surface.level(ray.at(distance + step)) > 0, sense.is_positive) << i;
      distance = sense.until;
    }
  }
}

TEST(Csg, NoRayMeetsASurfaceWithinItsLeastDistance) {
  Random random{6};
  int close = 0;
  for (int i = 0; i < 40'000; ++i) {
    const Surface surface = random_surface(random, i % 8);
    const Ray ray = random_ray(random, 4);
    const double least = surface.least_distance(ray.origin);
    const double distance = sense_of(surface, ray, 0).until;
    ASSERT_LE(least, distance + 1e-9) << i;
    close += distance < 1.5 * least ? 1 : 0;
  }
  EXPECT_GT(close, 1000);
}

TEST(Csg, ABoxOnOneSideHasNoPointOnTheOther) {
  Random random{2};
  int decided = 0;
  for (int i = 0; i < 20'000; ++i) {
    const Surface surface = random_surface(random, i % 8);
    const Vector3 middle = random_vector(random, 4);
    const double half = random();
    const int side =
        surface.side_of(Box{{-half, -half, -half}, {half, half, half}}.shifted(middle));
    if (side == 0) continue;
    ++decided;
    for (int j = 0; j < 20; ++j)
      ASSERT_GT(side * surface.level(sum(middle, random_vector(random, half))), 0) << i;
  }
  EXPECT_GT(decided, 10'000);
}

TEST(Csg, RaysSeeTheCellsThatTheirExpressionsDefine) {
  Random random{3};
  for (int model = 0; model < 30; ++model) {
    Geometry geometry;
    for (int i = 0; i < 12; ++i) geometry.shapes.push_back(random_surface(random, random.below(8)));
    std::vector<std::string> bodies(6);
    for (std::string& body : bodies) body = random_expression(random, 12, 3);
    fill_with_bodies(geometry, bodies, /*are_apart=*/false);
    EXPECT_GT(check_rays(geometry, random, 4, 200), 200);
  }
}

TEST(Csg, TheSpaceAroundManyRodsHasFewTestsInEachZone) {
  Geometry geometry{};
  geometry.shapes = {Surface::plane({0, 0, 1}, -10), Surface::plane({0, 0, 1}, 10)};
  std::vector<std::string> rods;
  for (int i = 0; i < 900; ++i) {
    const int row = i / 30;
    geometry.shapes.push_back(Surface::cylinder({i % 30 - 15.0, row - 15.0, 0}, {0, 0, 1}, 0.4));
    rods.push_back("0 -1 -" + std::to_string(i + 2));
  }
  fill_with_bodies(geometry, rods, /*are_apart=*/true);
  for (const Zone& zone : geometry.tables.zones) EXPECT_LE(zone.tests.size, 4);
  for (const TreeNode& node : geometry.tables.nodes) EXPECT_LE(node.zones.size, 5);
  Random random{4};
  EXPECT_GT(check_rays(geometry, random, 15, 100), 1000);
}

TEST(Csg, ObliquePlanesBoundARegion) {
  const std::vector shapes{Surface::plane({1, 1, 0}, 3), Surface::plane({1, -1, 0}, 3),
                           Surface::plane({-1, 1, 0}, 3), Surface::plane({-1, -1, 0}, 3)};
  const Box box = bounds_of(region_of("-0 -1 -2 -3"), shapes);
  for (const double reach : {-box.low[0], -box.low[1], box.high[0], box.high[1]}) {
    EXPECT_GE(reach, 3);
    EXPECT_LT(reach, 3.01);
  }
  EXPECT_EQ(box.width(2), unbounded);
  EXPECT_EQ(bounds_of(region_of("-0 -1"), shapes).low[0], -unbounded);
}

TEST(Csg, ATileIsThatOfTheNearestCentre) {
  Random random{5};
  for (const auto kind :
       {Tiling::Kind::hexagonal_x, Tiling::Kind::hexagonal_y, Tiling::Kind::rectangular}) {
    const Tiling tiling{kind, {}, {1.25, 1.25, 2}, {0.8, 0.8, 0.5}};
    for (int i = 0; i < 300; ++i) {
      // Two of the rays run along edges of the hexagons.
      const Ray ray = i < 2 ? Ray::from({}, {1.0 * i, 1.0 - i, 0}) : random_ray(random, 5);
      int segments = 0;
      for (double distance = 0; distance < 10; ++segments) {
        ASSERT_LT(segments, 50);
        Tiling::Indices tile;
        const double end = tiling.locate(ray, distance + Tracer::coincidence, tile);
        for (const double each : {distance, end}) {
          const double own = norm(difference(ray.at(each), tiling.centre(tile)));
          for (int j = 0; j < 27; ++j) {
            const Index3 step = IndexBox{{-1, -1, -1}, {2, 2, 2}}.cell(j);
            const Vector3 other =
                tiling.centre(sum(tile, {1. * step[0], 1. * step[1], 1. * step[2]}));
            ASSERT_LE(own, norm(difference(ray.at(each), other)) + 1e-8);
          }
        }
        distance = end;
      }
    }
  }
}

TEST(Csg, AMalformedRegionIsRefused) {
  for (const char* text : {"(1", "1)", "1 |", "| 1", "~", "()", "- 1"})
    EXPECT_THROW(static_cast<void>(region_of(text)), InputError) << text;
  EXPECT_THROW(static_cast<void>(region_of(std::string(100'000, '('))), InputError);
}

}  // namespace
}  // namespace quintet::csg
