#pragma once

// Operations on this rank's part of distributed vectors. Sums are local, unless a function takes
// the communicator.

#include <optional>
#include <vector>

#include "core/communicator.hpp"
#include "core/kokkos.hpp"

namespace quintet {

using Vector = Array1<double>;

/// Row `index` of `rows`. It does not keep them alive.
inline Vector row(const Array2<double>& rows, int index) {
  return Vector(rows.data() + index * rows.extent(1), rows.extent(1));
}

/// x = 0. Kokkos 3 would do this on one thread.
void clear(const Vector& x);

/// result = a x + b y, over the length of `result`, which may be either operand.
void combine(const Vector& result, double a, const Vector& x, double b, const Vector& y);

/// x . y, over the length of `x`.
double dot(const Vector& x, const Vector& y);

/// The products of `x` with the first `count` rows, in one pass over `x`. The leading terms of
/// each sum are multiplied by `weights`, as many as there are.
std::vector<double> dot_rows(const Array2<double>& rows, int count, const Vector& x,
                             const Vector& weights = {});

/// x = scale (x - sum of coefficients[i] rows[i]), in one pass. `x` may be a row whose coefficient
/// is 0.
void subtract_rows(const Vector& x, double scale, const Array2<double>& rows,
                   const std::vector<double>& coefficients);

/// What project_out() did, as the arguments of subtract_rows().
struct Projection {
  double scale;
  std::vector<double> overlaps;
};

/// Makes row `index` a unit vector at right angles to the rest of the first `count` rows, which are
/// orthonormal. Nothing is done or returned if it lies in their span.
std::optional<Projection> project_out(const Communicator& communicator, const Array2<double>& rows,
                                      int count, int index, const Vector& weights = {});

}  // namespace quintet
