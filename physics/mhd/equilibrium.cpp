#include "physics/mhd/equilibrium.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace quintet::mhd {
namespace {

/// The five-point Gauss-Lobatto rule on [0, 1].
constexpr int lobatto_points = 5;
using LobattoValues = std::array<double, lobatto_points>;
constexpr LobattoValues lobatto_nodes{0, 0.17267316464601143, 0.5, 0.82732683535398857, 1};
constexpr LobattoValues lobatto_weights{1.0 / 20, 49.0 / 180, 16.0 / 45, 49.0 / 180, 1.0 / 20};

/// The slope at node i of the polynomial through `values`.
double slope_at_node(const LobattoValues& values, int i) {
  constexpr LobattoValues legendre{1, -3.0 / 7, 3.0 / 8, -3.0 / 7, 1};
  double slope = 0;
  for (int j = 0; j < lobatto_points; ++j) {
    if (j == i) continue;
    slope +=
        legendre[i] / legendre[j] * (values[j] - values[i]) / (lobatto_nodes[i] - lobatto_nodes[j]);
  }
  return slope;
}

bool is_random(const Expression& expression) {
  return std::ranges::count(expression.code(), Operation::random, &Instruction::operation) > 0;
}

/// The deck's initial gas on the line through a cell's centre along one axis.
class InitialLine {
 public:
  InitialLine(const Options& options, const std::array<Expression, 3>& field,
              const FieldPoint& centre, int axis)
      : options_(options), field_(field), centre_(centre), axis_(axis) {}

  /// Whether the pressures at the two ends bear the weight between them.
  [[nodiscard]] bool is_balanced(double low, double high) const {
    const double below = total_pressure(low);
    const double above = total_pressure(high);
    const double tolerance = round_off * std::max(below, above);
    const double whole = weight(low, high);
    // The errors of the many intervals around a jump add up.
    constexpr double allowance = 100;
    const auto bears = [&](double force) {
      return std::abs(above - below - force) <= allowance * tolerance;
    };
    return has_no_tension(low, high) &&
           (bears(whole) || bears(refined_weight(low, high, whole, tolerance, max_halvings)));
  }

  struct Forces {
    double net;    ///< per area, of the pressures at the two ends and the weight between them
    double gross;  ///< the greater of those two parts
    double pressure;
  };

  /// The forces to 1e-7 of the pressure, or none if the field has tension.
  [[nodiscard]] std::optional<Forces> forces(double low, double high) const {
    if (!has_no_tension(low, high)) return {};
    const double below = total_pressure(low);
    const double above = total_pressure(high);
    const double pressure = std::max(below, above);
    const double load = refined_weight(low, high, weight(low, high), 1e-7 * pressure, max_halvings);
    return Forces{load - (above - below), std::max(std::abs(load), std::abs(above - below)),
                  pressure};
  }

  /// Whether the two ends can be joined periodically.
  [[nodiscard]] bool joins(double low, double high) const {
    return std::abs(total_pressure(high) / total_pressure(low) - 1) <= round_off &&
           has_no_tension(low, high);
  }

 private:
  static constexpr double round_off = 1e-13;
  static constexpr int max_halvings = 48;

  [[nodiscard]] double at(const Expression& expression, double place) const {
    FieldPoint point = centre_;
    *std::array{&point.x, &point.y, &point.z}[axis_] = place;
    return expression(point);
  }
  [[nodiscard]] double density(double place) const {
    return at(options_.initial.values[variable::density], place);
  }

  [[nodiscard]] double total_pressure(double place) const {
    const Gas& gas = options_.gas;
    double sum = gas.is_isothermal() ? gas.sound_speed_squared * density(place)
                                     : at(options_.initial.values[variable::energy], place);
    for (int other = 0; gas.magnetic && other < 3; ++other) {
      if (other != axis_) sum += 0.5 * std::pow(at(field_[other], place), 2);
    }
    return sum;
  }

  [[nodiscard]] bool has_no_tension(double low, double high) const {
    if (!options_.gas.magnetic || (at(field_[axis_], low) == 0 && at(field_[axis_], high) == 0))
      return true;
    return std::ranges::all_of(
        field_, [&](const Expression& field) { return at(field, low) == at(field, high); });
  }

  /// The integral of rho g.
  [[nodiscard]] double weight(double low, double high) const {
    const bool is_potential = options_.gravity.size() == 1;
    const Expression& gravity = options_.gravity[is_potential ? 0 : axis_];
    LobattoValues values{};
    for (int i = 0; i < lobatto_points; ++i)
      values[i] = at(gravity, std::lerp(low, high, lobatto_nodes[i]));
    double sum = 0;
    for (int i = 0; i < lobatto_points; ++i) {
      const double fall = is_potential ? -slope_at_node(values, i) : (high - low) * values[i];
      if (fall != 0)
        sum += lobatto_weights[i] * fall * density(std::lerp(low, high, lobatto_nodes[i]));
    }
    return sum;
  }

  /// Halves an interval until its weight has converged.
  // NOLINTNEXTLINE(misc-no-recursion): `halvings` bounds the depth.
  [[nodiscard]] double refined_weight(double low, double high, double whole, double tolerance,
                                      int halvings) const {
    const double middle = 0.5 * (low + high);
    const double lower = weight(low, middle);
    const double upper = weight(middle, high);
    if (halvings == 0 || !(std::abs(lower + upper - whole) > tolerance) || --intervals_left_ < 0)
      return lower + upper;
    return refined_weight(low, middle, lower, tolerance, halvings - 1) +
           refined_weight(middle, high, upper, tolerance, halvings - 1);
  }

  const Options& options_;
  const std::array<Expression, 3>& field_;
  FieldPoint centre_;
  int axis_;
  /// This bounds the work where an expression is noisy or oscillates within the cell.
  mutable int intervals_left_ = 10 * max_halvings;
};

/// Whether `accepts(cell's number, axis, line, low, high)` holds for the line through each cell
/// along each axis, and the ends of a periodic axis join.
template <class Accept>
bool all_lines(const Options& options, const BlockMesh& mesh, const BlockInfo& block,
               const Accept& accepts) {
  const std::array field{options.initial.field(0), options.initial.field(1),
                         options.initial.field(2)};
  const std::vector<Expression>& initial = options.initial.values;
  if (std::ranges::any_of(field, is_random) || is_random(initial[variable::density]) ||
      is_random(initial[variable::energy]) || std::ranges::any_of(options.gravity, is_random))
    return false;
  for (int number = 0; number < mesh.layout(1).cell_count(); ++number) {
    const Index3 cell = cell_in(mesh.cells(), number);
    FieldPoint centre = block.point(cell, /*time=*/0, options.seed);
    centre.inputs = block.width.data();
    for (int axis = 0; axis < 3; ++axis) {
      if (!mesh.grid().active[axis]) continue;
      const InitialLine line(options, field, centre, axis);
      const double low = block.position(axis, cell[axis]);
      if (!accepts(number, axis, line, low, block.position(axis, cell[axis] + 1))) return false;
      if (options.roots.periodic[axis] && block.first[axis] + cell[axis] == 0 &&
          !line.joins(low, block.position(axis, block.level_cells[axis])))
        return false;
    }
  }
  return true;
}

}  // namespace

bool starts_in_equilibrium(const Options& options, const BlockMesh& mesh) {
  const auto is_balanced = [](int, int, const InitialLine& line, double low, double high) {
    return line.is_balanced(low, high);
  };
  return !mesh.ranks().any(!std::ranges::all_of(mesh.blocks(), [&](const BlockInfo& block) {
    return all_lines(options, mesh, block, is_balanced);
  }));
}

std::vector<Vector3> unbalanced_forces(const Options& options, const BlockMesh& mesh,
                                       const BlockInfo& block) {
  // A table's straight pieces may miss most of the force in a cell, but little of its pressure.
  constexpr double max_share_of_force = 0.9;
  constexpr double max_share_of_pressure = 0.05;
  std::vector<Vector3> result(mesh.layout(1).cell_count());
  const int last_axis = mesh.grid().active[2] ? 2 : (mesh.grid().active[1] ? 1 : 0);
  double net = 0;
  double gross = 0;
  const auto is_near = [&](int number, int axis, const InitialLine& line, double low, double high) {
    const std::optional<InitialLine::Forces> forces = line.forces(low, high);
    if (!forces || !(std::abs(forces->net) <= max_share_of_pressure * forces->pressure))
      return false;
    result[number][axis] = forces->net / (high - low);
    net = std::max(net, std::abs(forces->net));
    gross = std::max(gross, forces->gross);
    return axis < last_axis ||
           std::exchange(net, 0) <= max_share_of_force * std::exchange(gross, 0);
  };
  if (!all_lines(options, mesh, block, is_near)) return {};
  return result;
}

}  // namespace quintet::mhd
