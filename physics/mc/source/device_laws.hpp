#pragma once

#include <numbers>

#include "physics/common/source_laws.hpp"
#include "physics/mc/neutron/spectra.hpp"
#include "physics/mc/tables/distribution.hpp"

// The samplers of a source's distributions: of one variable, of direction and of position.
// device_tables.hpp makes them.
namespace quintet::mc {

/// The device's form of a Distribution.
struct DeviceDistribution {
  using Kind = Distribution::Kind;

  struct Part {
    Kind kind = Kind::lines;
    TabularDistribution table;  ///< for a power law it has only its two ends
    double a = 0;
    double b = 0;
    double probability = 1;  ///< of the part, over that of the values that the cut keeps

    KOKKOS_INLINE_FUNCTION double operator()(Random& random) const {
      if (kind == Kind::watt) return sample_watt(a, b, unbounded, random);
      if (kind == Kind::normal) {
        // This is the method of Box and Muller.
        const double radius = math::sqrt(-2 * math::log(random()));
        return a + b * radius * azimuth_from_uniform(random()).cosine;
      }
      if (kind != Kind::power_law) return table(random).value;
      const double from = table.points[0].value;
      const double to = table.points[1].value;
      if (a == -1) return from * math::pow(to / from, random());
      const double scale = a > -1 ? to : from;
      const double integral = interpolate_linearly(math::pow(from / scale, a + 1),
                                                   math::pow(to / scale, a + 1), random());
      return clamp(scale * math::pow(integral, 1 / (a + 1)), from, to);
    }

    /// Only an angle needs it, so it is not given for lines or for Watt's spectrum.
    [[nodiscard]] KOKKOS_INLINE_FUNCTION double density(double x) const {
      if (kind == Kind::normal) {
        return math::exp(-0.5 * (x - a) * (x - a) / (b * b)) * std::numbers::inv_sqrtpi /
               (std::numbers::sqrt2 * b);
      }
      const double from = table.points[0].value;
      const double to = table.points.back().value;
      if (x < from || x > to) return 0;
      if (kind == Kind::power_law) {
        if (a == -1) return 1 / (x * math::log(to / from));
        return (a + 1) * math::pow(x / to, a) / (to * (1 - math::pow(from / to, a + 1)));
      }
      int i = 0;
      for (int last = table.points.size - 2; i < last;) {
        const int middle = (i + last + 1) / 2;
        if (table.points[middle].value <= x) {
          i = middle;
        } else {
          last = middle - 1;
        }
      }
      const TabularDistribution::Point& low = table.points[i];
      const TabularDistribution::Point& high = table.points[i + 1];
      const double width = high.value - low.value;
      const double mean = (table.cdf[i + 1] - table.cdf[i]) / width;
      if (!table.is_linear || mean == 0) return mean;
      return 2 * mean * interpolate_linearly(low.density, high.density, (x - low.value) / width) /
             (low.density + high.density);
    }
  };

  TableView<Part> parts;
  TableView<double> sums;  ///< the cumulative weights of the parts
  double low = -unbounded;
  double high = unbounded;

  /// The reader has made sure that the cut keeps enough for the rejection to end soon.
  KOKKOS_INLINE_FUNCTION double operator()(Random& random) const {
    while (true) {
      const double value = parts[parts.size > 1 ? sample_cumulative(sums, random) : 0](random);
      if (!(value <= low || value >= high)) return value;
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double density(double x) const {
    double total = 0;
    if (x <= low || x >= high) return 0;
    for (const Part& part : parts) total += part.probability * part.density(x);
    return total;
  }
};

/// The vector with the components `across` (at the azimuth `phi`) and `along` the frame's axis.
KOKKOS_INLINE_FUNCTION Vector3 from_frame(const Frame& frame, double across, double phi,
                                          double along) {
  const Vector3 vector = advance_point(scaled(frame[2], along), frame[0], across * math::cos(phi));
  return advance_point(vector, frame[1], across * math::sin(phi));
}

KOKKOS_INLINE_FUNCTION double sine_of(double cosine) {
  return math::sqrt(math::max((1 - cosine) * (1 + cosine), 0.));
}

/// The device's form of a DirectionLaw.
struct DeviceDirection {
  Frame frame{};
  DeviceDistribution mu;
  DeviceDistribution phi;
  bool has_density = true;

  KOKKOS_INLINE_FUNCTION Vector3 operator()(Random& random) const {
    const double cosine = mu(random);
    return from_frame(frame, sine_of(cosine), phi(random), cosine);
  }

  /// The probability per steradian. It is 0 for a beam, in which no point detector may lie.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double density(const Vector3& direction) const {
    if (!has_density) return 0;
    constexpr double turn = 2 * std::numbers::pi;
    // The offset keeps a direction along the frame's vectors off the ends of the distributions.
    constexpr double offset = 1e-14;
    const double angle = math::atan2(dot(direction, frame[1]), dot(direction, frame[0])) + offset;
    double azimuthal = 0;
    // The deck's bounds keep the azimuth within a few turns.
    for (int turns = -3; turns <= 4; ++turns) azimuthal += phi.density(angle + turns * turn);
    return azimuthal * mu.density(clamp(dot(direction, frame[2]), offset - 1, 1 - offset));
  }
};

/// The device's form of a PositionLaw.
struct DevicePosition {
  SourceCoordinates system = SourceCoordinates::cartesian;
  Vector3 centre{};
  Frame frame{};
  std::array<DeviceDistribution, 3> coordinates;
  std::array<TableView<double>, 3> edges;
  TableView<Vector3> points;
  TableView<double> sums;  ///< the cumulative weights of the points or the cells; else empty

  KOKKOS_INLINE_FUNCTION Vector3 operator()(Random& random) const {
    Vector3 at{};
    if (sums.empty()) {
      for (int i = 0; i < 3; ++i) at[i] = coordinates[i](random);
    } else {
      const int index = sample_cumulative(sums, random);
      at = points.empty() ? sample_cell(index, random) : points[index];
    }
    if (system == SourceCoordinates::cylindrical) at = from_frame(frame, at[0], at[1], at[2]);
    if (system == SourceCoordinates::spherical)
      at = from_frame(frame, at[0] * sine_of(at[1]), at[2], at[0] * at[1]);
    return sum(centre, at);
  }

 private:
  /// Samples coordinates that are uniform in the volume of a cell.
  KOKKOS_INLINE_FUNCTION Vector3 sample_cell(int index, Random& random) const {
    Vector3 at{};
    for (int i = 2; i >= 0; --i) {
      const int count = edges[i].size - 1;
      const double low = edges[i][index % count];
      const double high = edges[i][index % count + 1];
      index /= count;
      if (i > 0 || system == SourceCoordinates::cartesian) {
        at[i] = interpolate_linearly(low, high, random());
        continue;
      }
      const double power = system == SourceCoordinates::spherical ? 3 : 2;
      at[i] = math::pow(
          interpolate_linearly(math::pow(low, power), math::pow(high, power), random()), 1 / power);
    }
    return at;
  }
};

}  // namespace quintet::mc
