#include "mesh/blocks/poisson_stencil.hpp"

#include <algorithm>
#include <cmath>

namespace quintet {
namespace {

/// Each layer beyond an open face is this many times as wide as the one before. A control volume's
/// width is the geometric mean of its two gaps, with which such coarse layers still respond as a
/// half space does (Ingerman, Druskin and Knizhnerman 2000).
constexpr double layer_growth = 2;

/// How far the layers reach, in sizes of the box. Wider ones would slow the multigrid down.
constexpr double layer_reach = 3;
/// The gap from the last layer to the grounded wall, in sizes of the box, if the field can spread
/// in one, two or three dimensions. The fewer they are, the more slowly the wall's effect falls
/// off.
constexpr std::array wall_distances{1e4, 1e3, layer_reach};

double largest_diagonal(const PoissonProblem& problem) {
  return std::max({problem.tensor[0][0], problem.tensor[1][1], problem.tensor[2][2]});
}

/// Drops the last few bits of the tensor, so that a row of the uniform grid sums to exactly zero.
/// Under a strong anisotropy the potential is so large that the rounding would act as a source.
void round_tensor(PoissonProblem& problem) {
  constexpr int kept_bits = 47;
  const double unit = std::ldexp(1.0, std::ilogb(largest_diagonal(problem)) - kept_bits);
  for (Vector3& row : problem.tensor) {
    for (double& value : row) value = unit * std::round(value / unit);
  }
}

/// The size of the box in cells along `axis`: its longest side, shortened as the equation's
/// anisotropy shortens the range of the potential.
double box_size(const PoissonProblem& problem, int axis) {
  const IndexBox& box = problem.points;
  return std::max({box.extent(0), box.extent(1), box.extent(2)}) *
         std::sqrt(problem.tensor[axis][axis] / largest_diagonal(problem));
}

int layers_beyond(const PoissonProblem& problem, int axis) {
  const double reach = layer_reach * box_size(problem, axis);
  return static_cast<int>(std::ceil(std::log(1 + reach) / std::log(layer_growth)));
}

double wall_distance(const PoissonProblem& problem, int axis) {
  const auto spreading = std::ranges::count_if(problem.faces, [](const auto& pair) {
    return pair[0] == PoissonFace::open || pair[1] == PoissonFace::open;
  });
  return wall_distances.at(spreading - 1) * box_size(problem, axis);
}

}  // namespace

PoissonStencil::PoissonStencil(const PoissonProblem& problem)
    : problem_(problem), points_(problem.points) {
  round_tensor(problem_);
  for (int axis = 0; axis < 3; ++axis) {
    if (problem.tensor[axis][axis] == 0) problem_.faces[axis].fill(PoissonFace::insulating);
    std::array<int, 2> layers{};
    for (const int side : {0, 1}) {
      const PoissonFace face = problem_.faces[axis][side];
      if (face == PoissonFace::open || face == PoissonFace::continued)
        layers[side] = layers_beyond(problem, axis);
      if (face == PoissonFace::open || face == PoissonFace::grounded) is_floating_ = false;
    }
    lay_out(axis, layers);
  }
}

void PoissonStencil::lay_out(int axis, std::array<int, 2> layers) {
  const int first = problem_.points.begin[axis];
  const int last = problem_.points.end[axis] - 1;
  points_.begin[axis] -= layers[0];
  points_.end[axis] += layers[1];
  // The gap between point `index` and the next.
  const auto gap = [&](int index) {
    const int depth = std::max({first - 1 - index, index - last, 0});
    return layers[index < first ? 0 : 1] > 0 ? std::pow(layer_growth, depth) : 1;
  };
  // The control volumes of the layers are narrower than the mean of their gaps. The mixed terms are
  // weakened to match, so that the matrix stays definite.
  const double stretched_mixing = std::sqrt(2 * std::sqrt(layer_growth) / (1 + layer_growth));
  for (int index = points_.begin[axis]; index < points_.end[axis]; ++index) {
    const double below = gap(index - 1);
    const double above = gap(index);
    Spacing own{{1 / below, 1 / above}, std::sqrt(below * above)};
    for (const int side : {0, 1}) {
      const int link = index - 1 + side;
      own.mixing[side] = gap(link - 1) == 1 && gap(link + 1) == 1 ? 1 : stretched_mixing;
      if (index != (side == 0 ? points_.begin[axis] : points_.end[axis] - 1)) continue;
      const PoissonFace face = problem_.faces[axis][side];
      if (face == PoissonFace::insulating || face == PoissonFace::continued)
        own.inverse_gap[side] = own.mixing[side] = 0;
      if (face == PoissonFace::open) {
        own.inverse_gap[side] = 1 / (gap(link) + wall_distance(problem_, axis));
        own.mixing[side] = 0;
      }
    }
    spacings_[axis].push_back(own);
  }
}

std::optional<PoissonLayerPoint> PoissonStencil::layer_point(const Index3& point, int row) const {
  const IndexBox& box = problem_.points;
  for (int axis = 0; axis < 3; ++axis) {
    const int beyond = point[axis] - std::clamp(point[axis], box.begin[axis], box.end[axis] - 1);
    Index3 place = point;
    place[axis] -= beyond;
    if (beyond == 0 || problem_.faces[axis][beyond < 0 ? 0 : 1] != PoissonFace::continued ||
        !box.contains(place))
      continue;
    const double inward = std::pow(layer_growth, std::abs(beyond) - 1);
    const std::array gaps{static_cast<int>(inward), static_cast<int>(layer_growth * inward)};
    const auto distance = static_cast<int>((gaps[1] - 1) / (layer_growth - 1));
    place[axis] += beyond < 0 ? -distance : distance;
    return PoissonLayerPoint{place, gaps[beyond < 0 ? 1 : 0], gaps[beyond < 0 ? 0 : 1], row};
  }
  return {};
}

Index3 PoissonStencil::neighbour(Index3 point, int axis, int step) const {
  point[axis] += step;
  if (problem_.faces[axis][0] == PoissonFace::periodic)
    point[axis] = (point[axis] + points_.end[axis]) % points_.end[axis];
  return point;
}

/// The mixed derivative of axes a and b is that of linear elements on triangles. Each square of
/// points is cut along the diagonal that follows the sign of K_ab; the diagonal takes a coupling,
/// and each of the four sides gives up half of it.
double PoissonStencil::mixed_coupling(const Index3& point, int a, int side_a, int b,
                                      int side_b) const {
  return std::abs(problem_.tensor[a][b]) * spacing(3 - a - b, point).width *
         (spacing(a, point).mixing[side_a] * spacing(b, point).mixing[side_b]);
}

void PoissonStencil::row(const Index3& point, std::vector<Entry>& entries) const {
  entries.assign(1, {point, 0});
  const auto couple = [&](const Index3& other, double coupling) {
    entries.front().value += coupling;
    if (coupling != 0 && points_.contains(other)) entries.push_back({other, -coupling});
  };
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    const double area = spacing(b, point).width * spacing(c, point).width;
    for (const int side : {0, 1}) {
      double coupling = problem_.tensor[a][a] * area * spacing(a, point).inverse_gap[side];
      for (const int across : {0, 1}) {
        coupling -= 0.5 * (mixed_coupling(point, a, side, b, across) +
                           mixed_coupling(point, a, side, c, across));
      }
      const Index3 next = neighbour(point, a, 2 * side - 1);
      couple(next, coupling);
      const int side_b = problem_.tensor[a][b] > 0 ? side : 1 - side;
      couple(neighbour(next, b, 2 * side_b - 1), mixed_coupling(point, a, side, b, side_b));
    }
  }
  // A leak at one point fixes the constant. Nothing flows through it, since the source sums to
  // zero.
  if (is_floating_ && point == points_.begin) entries.front().value += largest_diagonal(problem_);
}

}  // namespace quintet
