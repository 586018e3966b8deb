#pragma once

#include <optional>
#include <vector>

#include "physics/common/model.hpp"
#include "physics/common/monte_carlo/direction.hpp"
#include "physics/mc/source/importance_map.hpp"

namespace quintet::coupling {

/// A material is a wall to one whose cross section is this many times smaller.
inline constexpr double wall_contrast = 4;
/// A gap is a duct if it is this many times longer than it is narrow.
inline constexpr double min_aspect = 5;

/// Fits a box to the gap in which a point lies (docs/coupling-methods.md, Streaming).
class GapProbe {
 public:
  /// `totals` has each material's least total cross section in 1/cm, and `own` is that of the gap.
  GapProbe(const Model& model, const std::vector<double>& totals, double own);

  /// The ducts through a point: none, one, or for a slit two at right angles.
  [[nodiscard]] std::vector<mc::Duct> ducts_at(const Vector3& point, Random& random) const;

 private:
  struct Wall {
    double distance = unbounded;
    Vector3 normal{};
    double total = 0;

    bool operator<(const Wall& other) const { return distance < other.distance; }
  };

  /// The first wall in a direction. It is infinitely far if the line leaves the model.
  [[nodiscard]] Wall wall(const Vector3& point, const Vector3& direction) const;
  /// How far a line is free of walls within the domain's box.
  [[nodiscard]] double clear_length(const Vector3& point, const Vector3& direction) const;
  /// The direction of the longest chord through a point, by a random search that narrows.
  [[nodiscard]] Vector3 longest_chord(const Vector3& point, Random& random) const;
  /// The box along `axis` whose sides are the walls around a point, times `slack`. It ends where
  /// the axis is blocked, or where the narrow way has opened out.
  [[nodiscard]] std::optional<mc::Duct> fit(const Vector3& point, const Vector3& axis,
                                            const Vector3& narrow, double slack) const;
  /// A box that is fitted at a bend or a crossing is as wide as the other leg is long, and would
  /// hide that leg. This gives a point of median width on its axis, if that is much narrower.
  [[nodiscard]] std::optional<Vector3> point_past_junction(const mc::Duct& duct) const;
  /// How far the gap stays narrow. A side opening, such as a bend or a crossing, does not end it.
  [[nodiscard]] double walled_length(const Vector3& middle, const Vector3& direction,
                                     const mc::Duct& duct) const;

  const Model* model_;
  const std::vector<double>* totals_;
  Box bounds_;
  double limit_;      ///< cm; nothing further away counts
  double threshold_;  ///< the cross section above which a material is a wall
  double own_;        ///< the cross section of the gap
};

}  // namespace quintet::coupling
