#pragma once

#include <vector>

#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// A scalar flux at points, linear between the centres of cells. Beyond the last centre it goes on
/// as a line towards an open boundary, and as an even parabola towards a mirror.
class PointInterpolation {
 public:
  PointInterpolation(const Discretisation& space, const std::vector<Vector3>& points);

  /// As [point * groups + group], from a flux by (group, cell). Collective.
  std::vector<double> operator()(const Array2<double>& flux) const;

 private:
  Communicator communicator_;
  Array1<std::int64_t> cells_;  ///< eight per point
  Vector weights_;              ///< zero for the cells of other ranks
};

}  // namespace quintet::transport
