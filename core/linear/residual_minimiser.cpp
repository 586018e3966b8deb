#include "core/linear/residual_minimiser.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace quintet {

ResidualMinimiser::ResidualMinimiser(const Communicator& communicator, std::size_t size, int depth)
    : communicator_(communicator),
      steps_(uninitialised<Array2<double>>("minimiser::steps", depth, size)),
      changes_(uninitialised<Array2<double>>("minimiser::changes", depth, size)),
      depth_(depth) {}

bool ResidualMinimiser::accept() {
  count_ = std::min(count_ + 1, depth_);
  std::vector<double> overlaps = dot_rows(changes_, count_, change());
  communicator_.sum(overlaps);
  const double before = std::exchange(overlaps[next_], 0.0);
  const double after =
      before - std::inner_product(overlaps.begin(), overlaps.end(), overlaps.begin(), 0.0);
  // Below this, cancellation leaves too few digits of the new direction's length.
  constexpr double least_fraction = 1e-11;
  if (!(after > least_fraction * before)) {
    clear();
    return false;
  }
  subtract_rows(change(), 1 / std::sqrt(after), changes_, overlaps);
  subtract_rows(step(), 1 / std::sqrt(after), steps_, overlaps);
  next_ = (next_ + 1) % depth_;
  return true;
}

void ResidualMinimiser::minimise(const Vector& unknown, const Vector& residual) const {
  if (count_ == 0) return;
  std::vector<double> overlaps = dot_rows(changes_, count_, residual);
  communicator_.sum(overlaps);
  subtract_rows(residual, 1, changes_, overlaps);
  subtract_rows(unknown, 1, steps_, overlaps);
}

void ResidualMinimiser::clear() {
  count_ = 0;
  next_ = 0;
}

}  // namespace quintet
