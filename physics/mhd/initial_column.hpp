#pragma once

#include <algorithm>
#include <cmath>

#include "physics/mhd/options.hpp"
#include "physics/mhd/pointwise/hydrostatic.hpp"

namespace quintet::mhd {

/// The vertical balance between the centres of the last two cells before a face. Each member is a
/// rise in pressure going inwards.
struct Support {
  double weight = 0;  ///< the rise that hydrostatic balance needs
  double gas = 0;
  double field = 0;  ///< of the components along the face
};

/// The deck's initial gas beside the faces of the domain, evaluated on the host. `last` is the
/// centre of a cell that touches `face` (2 * axis + side), and `width` is its size.
class InitialColumns {
 public:
  explicit InitialColumns(const Options& options);

  /// The run must have gravity.
  [[nodiscard]] Support support(int face, const FieldPoint& last, const Vector3& width) const;
  [[nodiscard]] GasAtFace last_cell(int face, const FieldPoint& last, const Vector3& width) const;

 private:
  /// The point that lies `cells` widths further from a face, with the widths as its inputs.
  [[nodiscard]] static FieldPoint inwards_from(FieldPoint point, int face, double cells,
                                               const Vector3& width) {
    *std::array{&point.x, &point.y, &point.z}[face / 2] +=
        (face % 2 == 0 ? cells : -cells) * width[face / 2];
    point.inputs = width.data();
    return point;
  }

  [[nodiscard]] double magnetic_pressure(int axis, const FieldPoint& point) const;

  const Options& options_;
  Expression pressure_;
  std::array<Expression, 3> field_;
};

inline InitialColumns::InitialColumns(const Options& options)
    : options_(options),
      pressure_(options.gas.is_isothermal() ? options.initial.values[variable::density].times(
                                                  options.gas.sound_speed_squared)
                                            : options.initial.values[variable::energy]),
      field_{options.initial.field(0), options.initial.field(1), options.initial.field(2)} {}

inline double InitialColumns::magnetic_pressure(int axis, const FieldPoint& point) const {
  return 0.5 *
         (std::pow(field_[(axis + 1) % 3](point), 2) + std::pow(field_[(axis + 2) % 3](point), 2));
}

inline Support InitialColumns::support(int face, const FieldPoint& last,
                                       const Vector3& width) const {
  const int axis = face / 2;
  const FieldPoint outer = inwards_from(last, face, 0, width);
  const FieldPoint middle = inwards_from(last, face, 0.5, width);
  const FieldPoint inner = inwards_from(last, face, 1, width);
  const std::vector<Expression>& gravity = options_.gravity;
  const double fall = gravity.size() == 1
                          ? gravity[0](outer) - gravity[0](inner)
                          : (face % 2 == 0 ? 1 : -1) * width[axis] * gravity[axis](middle);
  return {.weight = fall * options_.initial.values[variable::density](middle),
          .gas = pressure_(inner) - pressure_(outer),
          .field = magnetic_pressure(axis, inner) - magnetic_pressure(axis, outer)};
}

inline GasAtFace InitialColumns::last_cell(int face, const FieldPoint& last,
                                           const Vector3& width) const {
  const std::vector<Expression>& values = options_.initial.values;
  GasAtFace gas{values[variable::density](last), pressure_(last),
                values[variable::momentum + face / 2](last)};
  if (!options_.gas.magnetic) return gas;
  // The field's pressure may be balanced by its own tension instead, and then bears nothing.
  const auto [weight, by_gas, by_field] = support(face, last, width);
  if (!(std::abs(by_gas + by_field - weight) < std::abs(by_gas - weight))) return gas;
  const double outer = magnetic_pressure(face / 2, inwards_from(last, face, 0, width));
  gas.field_slope = std::clamp(std::log(outer / (outer + by_field)), -1.0, 1.0);
  return gas;
}

}  // namespace quintet::mhd
