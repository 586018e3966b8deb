#pragma once

// The hydrostatic continuation of a column of cells beyond a face of the domain
// (docs/mhd-methods.md, "Boundaries").

#include "physics/mhd/pointwise/gas.hpp"

namespace quintet::mhd {

/// The most ghost cells in a column.
inline constexpr int column_depth = 3;
/// Values in a column, starting at the face and going away from it, inwards or outwards.
using Column = std::array<double, column_depth>;

/// How each ghost cell differs from the cell that it copies: by factors in the density, the
/// pressure and the field along the face, and by a term in the normal velocity.
struct Stratification {
  Column density{1, 1, 1};
  Column pressure{1, 1, 1};
  Column field{1, 1, 1};
  Column velocity{};
};

/// The gas in the last cell before an open face. The velocity is the normal component.
struct GasAtFace {
  double density = 0;
  double pressure = 0;
  double velocity = 0;
  /// Where the field helps to bear the gas, the change in ln B^2 from cell to cell outwards.
  double field_slope = 0;
};

/// Makes the departure of the `last` cell from its `initial` state fade beyond an open face, over
/// one scale height. An atmosphere that is open at both ends would otherwise drift through the
/// mesh. `fall` is g times the cell width.
KOKKOS_INLINE_FUNCTION void fade_disturbance(const GasAtFace& last, const GasAtFace& initial,
                                             double fall, Stratification& ghosts) {
  constexpr double max_share = 0.25;  // in one cell, however few cells a scale height has
  if (!(initial.density > 0 && initial.pressure > 0)) return;
  const double temperature = last.pressure / last.density;
  const double share = math::min(math::abs(fall) / temperature, max_share);
  // A strong disturbance fades no faster than one of order one.
  const auto limited = [&](double change, double scale) {
    return share * lanes::clamp(change, -scale, scale);
  };
  const double density = limited(math::log(initial.density / last.density), 1);
  const double pressure = limited(math::log(initial.pressure / last.pressure), 1);
  const double velocity = limited(initial.velocity - last.velocity, math::sqrt(temperature));
  for (int k = 0; k < column_depth; ++k) {
    ghosts.density[k] *= math::exp((k + 1) * density);
    ghosts.pressure[k] *= math::exp((k + 1) * pressure);
    if (initial.field_slope != 0) ghosts.field[k] = math::exp(0.5 * (k + 1) * initial.field_slope);
    ghosts.velocity[k] = (k + 1) * velocity;
  }
}

/// Integrates d ln p = g dx / T out of the domain, with T = p / rho and g continued as parabolas.
/// At a wall a ghost cell copies its mirror image, and elsewhere the last cell.
class HydrostaticColumn {
 public:
  /// `fall` is the outward component of g times the cell width, in the cells inside.
  KOKKOS_INLINE_FUNCTION HydrostaticColumn(const Column& temperature, const Column& fall,
                                           bool is_wall)
      : is_wall_(is_wall), fall_curvature_(fall[0] - 2 * fall[1] + fall[2]) {
    const double near = temperature[0] - temperature[1];
    const double far = temperature[1] - temperature[2];
    // The slope at the face is limited, so that a jump nearby is not continued.
    const double slope = lanes::minmod(2 * near - far, 2 * lanes::minmod(near, far));
    curvature_ = lanes::clamp(slope - near, -math::abs(slope), math::abs(slope));
    const double fall_slope = fall[0] - fall[1] + fall_curvature_;
    for (int k = 0; k < column_depth; ++k) {
      const double source = temperature[is_wall ? k : 0];
      const double change =
          is_wall ? (2 * k + 1) * slope : (k + 1) * (slope + 0.5 * k * curvature_);
      temperature_[inside(k)] = temperature[k];
      temperature_[outside(k)] = lanes::clamp(source + change, source / max_temperature_ratio,
                                              source * max_temperature_ratio);
      fall_[inside(k)] = fall[k];
      fall_[outside(k)] = fall[k] + (2 * k + 1) * fall_slope;
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Stratification stratification() const {
    Stratification result;
    // A wall at which g vanishes may be a plane of symmetry, and stays an exact mirror.
    if (is_wall_ && math::abs(between(fall_, fall_curvature_, outside(0))) <=
                        negligible_fall * math::abs(fall_[inside(0)])) {
      return result;
    }
    double exponent = 0;
    for (int k = 0; k < column_depth; ++k) {
      exponent += step_to(outside(k));
      if (is_wall_ && k > 0) exponent += step_to(inside(k - 1));
      result.pressure[k] = math::exp(exponent);
      result.density[k] =
          result.pressure[k] * temperature_[inside(is_wall_ ? k : 0)] / temperature_[outside(k)];
    }
    return result;
  }

 private:
  /// The cells inside and outside, in the outward order.
  using Line = std::array<double, 2 * column_depth>;

  /// This bounds the ghost cells where the mesh does not resolve the atmosphere.
  static constexpr double max_temperature_ratio = 2;
  /// g at the face, as a fraction of that in the last cell, below which it counts as zero.
  static constexpr double negligible_fall = 0.1;

  static constexpr int inside(int k) { return column_depth - 1 - k; }
  static constexpr int outside(int k) { return column_depth + k; }

  /// The value midway between entries i - 1 and i of a parabola with this second difference.
  static constexpr double between(const Line& line, double curvature, int i) {
    return 0.5 * (line[i - 1] + line[i]) - 0.125 * curvature;
  }

  /// The change in ln p from entry i - 1 to entry i, by Simpson's rule.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double step_to(int i) const {
    const double temperature = math::max(between(temperature_, curvature_, i),
                                         math::min(temperature_[i - 1], temperature_[i]));
    const double middle = between(fall_, fall_curvature_, i) / temperature;
    const double ends = fall_[i - 1] / temperature_[i - 1] + fall_[i] / temperature_[i];
    const double step = (ends + 4 * middle) / 6;
    // Where a cell is more than a scale height, the ghost cells tend to plain copies again.
    return math::abs(step) <= 1 ? step : 1 / step;
  }

  bool is_wall_;
  double fall_curvature_;
  double curvature_ = 0;  ///< of the temperature
  Line temperature_{};
  Line fall_{};
};

}  // namespace quintet::mhd
