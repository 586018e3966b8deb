#include "physics/coupling/streaming_importance.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/coupling/duct_map.hpp"
#include "physics/coupling/duct_search.hpp"
#include "physics/coupling/importance_spreading.hpp"
#include "physics/coupling/line_tracer.hpp"

namespace quintet::coupling {
namespace {

/// Each pass carries the importance back through one more leg of a bent duct.
constexpr int max_passes = 6;
/// The passes end early once no importance has risen by this factor.
constexpr double significant_rise = 2;

/// The number of lines that sample one duct in one pass. A slit, whose widths differ by over
/// `slit_aspect`, needs more than a hole. No duct gets more than its share of `lines_in_pass` plus
/// `least_lines`.
constexpr int lines_of_hole = 3000;
constexpr int lines_of_slit = 12'000;
constexpr double slit_aspect = 4;
constexpr int lines_in_pass = 100'000;
constexpr int least_lines = 300;

/// A line ends after so many mean free paths of the most penetrating neutrons, or, between mirrors,
/// after so many diagonals of the domain.
constexpr double max_optical_depth = 25;
constexpr double max_diagonals = 3;
/// A line counts as passing right through a duct if it stays inside for this share of its length.
constexpr double through_share = 0.9;
/// The bounds on the steepest slope of the lines to a duct's axis. Discrete ordinates and diffusion
/// carry the steeper directions well enough.
constexpr std::array steepest_slopes{0.3, 2.0};

/// Whether two images of a duct coincide: they are parallel, and offset by under 1% of the length
/// and of the narrower half width. The fit of a slit's wider side is loose, so 70% is allowed
/// there.
bool coincide(const mc::Duct& image, const mc::Duct& other) {
  const Vector3 offset = difference(image.entrance, other.entrance);
  return norm(difference(image.along, other.along)) < 1e-6 &&
         std::abs(dot(image.across[1], other.across[1])) > 1 - 1e-9 &&
         std::abs(dot(offset, image.along)) < 0.01 * image.length &&
         std::abs(dot(offset, image.across[0])) < 0.7 * image.half_widths[0] &&
         std::abs(dot(offset, image.across[1])) < 0.01 * image.half_widths[1];
}

/// The index in `result.views` of the duct's image under x -> flips * x + shifts, which is added if
/// it is new. Images that coincide, as those of a duct that a mirror halves do, share an index.
int view_of(const Vector3& flips, const Vector3& shifts, DuctResult& result) {
  constexpr int max_views = 32;  // further images count as the duct itself
  mc::Duct image = result.views.front().duct;
  for (int axis = 0; axis < 3; ++axis) {
    for (Vector3* vector : {&image.entrance, &image.along, &image.across[0], &image.across[1]})
      (*vector)[axis] *= flips[axis];
    image.shifts[axis] = -flips[axis] * shifts[axis];
  }
  image.entrance = sum(image.entrance, shifts);
  image.flips = flips;
  const auto same = std::ranges::find_if(
      result.views, [&](const DuctResult::View& view) { return coincide(image, view.duct); });
  const auto index = static_cast<int>(same - result.views.begin());
  if (index == max_views) return 0;
  if (same == result.views.end()) result.views.push_back({image});
  return index;
}

/// Integrates the importance of flying along a duct, over lines through the exact geometry.
class DuctLines {
 public:
  DuctLines(const Model& model, const mc::ImportanceMap& map)
      : model_(&model), map_(&map), bounds_(meshed_bounds(model)), limit_(meshed_diagonal(model)) {
    for (int axis = 0; axis < 3; ++axis)
      grid_.axes[axis].edges = host_table_view(map.mesh.edges[axis]);
    for (const Material& material : model.materials) {
      for (int bin = 0; bin < map.bins; ++bin) totals_.push_back(material.total[map.group_of(bin)]);
      least_totals_.push_back(std::ranges::min(material.total));
    }
  }

  /// `importance` is the best estimate so far, and `lines` the number to sample. The excess times
  /// the total cross section is added to `collisions`.
  DuctResult integrate(const mc::Duct& duct, const std::vector<double>& importance, int lines,
                       std::vector<double>& collisions) {
    Random random = Random::keyed(1, 0, 0);
    DuctResult result{.views = {{duct}}, .exit_importance = std::vector<double>(map_->bins)};
    const Box sampled_box = part_in_domain(duct);
    double through = 0;
    for (int i = 0; i < lines; ++i) {
      Vector3 place{};
      double measure = 1 / (4 * std::numbers::pi * lines);
      for (int axis = 0; axis < 3; ++axis) {
        place[axis] = sampled_box.low[axis] + sampled_box.width(axis) * random();
        measure *= sampled_box.width(axis);
      }
      const Vector3 heading = sample_heading(duct, random, measure);
      const Box box{{0, -duct.half_widths[0], -duct.half_widths[1]},
                    {duct.length, duct.half_widths[0], duct.half_widths[1]}};
      const RayInterval chord = Ray::from(place, heading).intersect_box(box);
      measure /= chord.exit - chord.enter;
      const Vector3 point = sum(duct.entrance, in_space(duct, place));
      if (!bounds_.contains(point)) continue;
      const std::size_t behind = trace(point, in_space(duct, heading), chord.exit, result);
      const bool is_through = (chord.exit - chord.enter) * heading[0] > through_share * duct.length;
      through += is_through ? measure : 0;
      score(importance, measure, is_through ? behind : steps_.size(), result, collisions);
    }
    for (double& value : result.exit_importance) value = through > 0 ? value / through : 0;
    return result;
  }

 private:
  /// A part of a line in one material and one cell.
  struct Step {
    int cell = 0;
    int material = 0;
    double length = 0;
    double volume = 0;  ///< of the cell
    int view = 0;       ///< -1 beyond the duct's exit
  };

  static Vector3 in_space(const mc::Duct& duct, const Vector3& own) {
    return advance_point(advance_point(scaled(duct.along, own[0]), duct.across[0], own[1]),
                         duct.across[1], own[2]);
  }

  /// The duct's box in its own axes, without what lies beyond a mirror; 1 cm along a uniform axis.
  [[nodiscard]] Box part_in_domain(const mc::Duct& duct) const {
    Box box{{}, {duct.length, 0, 0}};
    const Vector3 middle = advance_point(duct.entrance, duct.along, 0.5 * duct.length);
    for (int i = 0; i < 2; ++i) {
      const RayInterval inside = Ray::from(middle, duct.across[i]).intersect_box(bounds_);
      const bool is_uniform = inside.exit - inside.enter > 1e3 * limit_;
      box.low[i + 1] = is_uniform ? -0.5 : std::max(inside.enter, -duct.half_widths[i]);
      box.high[i + 1] = is_uniform ? 0.5 : std::min(inside.exit, duct.half_widths[i]);
    }
    return box;
  }

  /// Samples a direction in the duct's axes, and divides `measure` by its density. Each slope is
  /// uniform up to that of the duct's diagonal, and uniform in its logarithm beyond.
  static Vector3 sample_heading(const mc::Duct& duct, Random& random, double& measure) {
    Vector3 heading{1, 0, 0};
    for (int i = 0; i < 2; ++i) {
      const double steepest =
          std::clamp(2 * duct.half_widths[i] / duct.length, steepest_slopes[0], steepest_slopes[1]);
      const double scale = std::min(duct.half_widths[i] / duct.length, steepest);
      const double range = std::asinh(steepest / scale);
      const double angle = range * random_cosine(random);
      heading[i + 1] = scale * std::sinh(angle);
      measure *= 2 * range * scale * std::cosh(angle);
    }
    measure /= std::pow(norm(heading), 3);
    return scaled(heading, 1 / norm(heading));
  }

  /// Fills `steps_` with the line through a point, from its far end backwards. It leaves the duct
  /// after `exit`. Returns the index of the first step behind the point.
  std::size_t trace(const Vector3& point, const Vector3& direction, double exit,
                    DuctResult& result) {
    steps_.clear();
    append_line(point, direction, exit, result);
    std::ranges::reverse(steps_);
    const std::size_t behind = steps_.size();
    append_line(point, scaled(direction, -1), unbounded, result);
    return behind;
  }

  void append_line(const Vector3& point, const Vector3& direction, double exit,
                   DuctResult& result) {
    LineTracer line(*model_, point, direction);
    double optical_depth = 0;
    double flown = 0;
    for (auto piece = line.next(); piece && flown < max_diagonals * limit_; piece = line.next()) {
      Vector3 flips{};
      Vector3 shifts{};
      for (int axis = 0; axis < 3; ++axis) {
        flips[axis] = piece->ray.direction[axis] == direction[axis] ? 1 : -1;
        shifts[axis] =
            piece->ray.origin[axis] - flips[axis] * (point[axis] + flown * direction[axis]);
      }
      const double total = least_totals_[piece->material];
      const double reach = total > 0 ? (max_optical_depth - optical_depth) / total : unbounded;
      append_steps(*piece, std::min(piece->length, reach),
                   flown < exit * (1 - 1e-6) ? view_of(flips, shifts, result) : -1);
      if (reach <= piece->length) return;
      optical_depth += total * piece->length;
      flown += piece->length;
    }
  }

  /// Cuts the first `length` of a piece at the cells of the map.
  void append_steps(const LineTracer::Piece& piece, double length, int view) {
    Index3 cell = grid_.cell_at(piece.ray.origin);
    for (double start = 0; start < length;) {
      const double end = std::min(grid_.follow(piece.ray, start + 1e-9 * limit_, cell), length);
      steps_.push_back(
          {grid_.number(cell), piece.material, end - start, map_->mesh.volume(cell), view});
      start = end;
    }
  }

  /// Adds to each cell of a line the excess of the importance of flying along it over the cell's
  /// own. The former is taken as the greatest product of importance and transmission ahead.
  void score(const std::vector<double>& importance, double measure, std::size_t exit_step,
             DuctResult& result, std::vector<double>& collisions) const {
    const int bins = map_->bins;
    std::vector<double> ahead(bins);
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      std::vector<double>* excess = nullptr;
      for (int bin = 0; bin < bins; ++bin) {
        if (i == exit_step) result.exit_importance[bin] += measure * ahead[bin];
        const double depth = totals_[step.material * bins + bin] * step.length;
        const double own = importance[std::int64_t{step.cell} * bins + bin];
        const double lost = depth > 0 && ahead[bin] > own ? -std::expm1(-depth) : 0;
        const double mean = ahead[bin] * (lost > 0 ? lost / depth : 1);
        ahead[bin] = std::max(ahead[bin] * (1 - lost), own);
        if (!(mean > own) || step.view < 0) continue;
        if (excess == nullptr)
          excess = &result.views[step.view].excess.try_emplace(step.cell, bins).first->second;
        const double gain = measure / step.volume * (mean - own);
        (*excess)[bin] += gain * step.length;
        collisions[std::int64_t{step.cell} * bins + bin] += gain * depth;
      }
    }
  }

  const Model* model_;
  const mc::ImportanceMap* map_;
  TrackingGrid grid_;  ///< the map's mesh, in host memory
  Box bounds_;
  double limit_;
  std::vector<double> totals_;        ///< by material and energy bin
  std::vector<double> least_totals_;  ///< by material
  std::vector<Step> steps_;
};

void add_excess(const DuctResult& result, std::vector<double>& sums) {
  for (const DuctResult::View& view : result.views) {
    for (const auto& [cell, excess] : view.excess) {
      for (std::size_t bin = 0; bin < excess.size(); ++bin)
        sums[cell * excess.size() + bin] += excess[bin];
    }
  }
}

std::vector<mc::Duct> in_both_senses(const std::vector<mc::Duct>& ducts) {
  std::vector<mc::Duct> both = ducts;
  for (mc::Duct duct : ducts) {
    duct.entrance = advance_point(duct.entrance, duct.along, duct.length);
    duct.along = scaled(duct.along, -1);
    both.push_back(duct);
  }
  return both;
}

}  // namespace

void add_streaming(const Model& model, Solution solution, mc::ImportanceMap& map) {
  std::vector<mc::Duct> ducts = find_ducts(model);
  const int passes = std::clamp(static_cast<int>(ducts.size()), 1, max_passes);
  if (solution == Solution::adjoint)
    std::ranges::copy(ducts_around_tally(model, ducts), std::back_inserter(ducts));
  ducts = in_both_senses(ducts);
  if (ducts.empty()) return;
  const int count = static_cast<int>(ducts.size());
  DuctLines lines(model, map);
  const ImportanceSpreading spreading(model, solution, map);
  std::vector<DuctResult> results(ducts.size());
  std::vector<double> importance = map.values;
  for (int pass = 0; pass < passes + (count > 2 ? 1 : 0); ++pass) {
    std::vector<double> collisions(importance.size());
    for (int i = 0; i < count; ++i) {
      const bool is_slit = ducts[i].half_widths[0] > slit_aspect * ducts[i].half_widths[1];
      const int wanted =
          std::min(is_slit ? lines_of_slit : lines_of_hole, lines_in_pass / count + least_lines);
      results[i] = lines.integrate(ducts[i], importance, wanted, collisions);
    }
    std::vector<double> excess = spreading.scattered(collisions);
    for (const DuctResult& result : results) add_excess(result, excess);
    bool has_risen = false;
    for (std::size_t i = 0; i < excess.size(); ++i) {
      has_risen = has_risen || map.values[i] + excess[i] > significant_rise * importance[i];
      importance[i] = std::max(importance[i], map.values[i] + excess[i]);
    }
    if (!has_risen) break;
  }
  // The streaming part counts as isotropic in the windows, since aiming takes care of its
  // direction.
  for (std::size_t i = 0; i < map.directions.size(); ++i) {
    if (importance[i / 3] > 0) map.directions[i] *= map.values[i / 3] / importance[i / 3];
  }
  map.values = std::move(importance);
  map.ducts = map_ducts(results, map);
}

}  // namespace quintet::coupling
