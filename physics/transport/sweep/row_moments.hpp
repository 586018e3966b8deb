#pragma once

// Between moments and directions for one row of cells on a CPU: small matrix products, blocked for
// the registers. Angular values are by (cell, direction) and tables by (moment, direction), both
// with rows of `width`; moments are by (moment, cell), `stride` apart.

#include <algorithm>
#include <cstdint>

#include "core/pack.hpp"

namespace quintet::transport {

struct RowShape {
  int cells;
  int width;
  int moments;
  std::int64_t stride;
};

namespace detail {

template <int packs>
inline void expand_block(const RowShape& shape, const double* moments, const double* table,
                         double* angular) {
  Pack sums[pack_width][packs] = {};
  for (int m = 0; m < shape.moments; ++m) {
    for (int p = 0; p < packs; ++p) {
      const Pack harmonic = load(table + m * shape.width + p * pack_width);
      for (int c = 0; c < pack_width; ++c) sums[c][p] += moments[m * shape.stride + c] * harmonic;
    }
  }
  for (int c = 0; c < pack_width; ++c) {
    for (int p = 0; p < packs; ++p) store(angular + c * shape.width + p * pack_width, sums[c][p]);
  }
}

template <int count>
inline void contract_block(const RowShape& shape, int cells, const double* angular,
                           const double* table, double* moments) {
  Pack sums[count][pack_width] = {};
  for (int n = 0; n < shape.width; n += pack_width) {
    for (int c = 0; c < pack_width; ++c) {
      const Pack psi = load(angular + std::min(c, cells - 1) * shape.width + n);
      for (int m = 0; m < count; ++m) sums[m][c] += psi * load(table + m * shape.width + n);
    }
  }
  for (int m = 0; m < count; ++m) {
    double* const target = moments + m * shape.stride;
    double lanes[pack_width];
    store(lanes, sum_lanes_of_each(sums[m]));
    if (cells == pack_width) {
      store(target, load(target) + load(lanes));
    } else {
      for (int c = 0; c < cells; ++c) target[c] += lanes[c];
    }
  }
}

}  // namespace detail

/// angular = moments x table. Both arrays are used up to a whole number of packs of cells.
inline void expand_moments(RowShape shape, const double* moments, const double* table,
                           double* angular) {
  for (int c = 0; c < shape.cells; c += pack_width) {
    double* const block = angular + c * shape.width;
    int n = 0;
    for (; n + 2 * pack_width <= shape.width; n += 2 * pack_width) {
      detail::expand_block<2>(shape, moments + c, table + n, block + n);
    }
    if (n < shape.width) detail::expand_block<1>(shape, moments + c, table + n, block + n);
  }
}

/// moments += angular x table, touching no cell beyond the row.
inline void add_moments(RowShape shape, const double* angular, const double* table,
                        double* moments) {
  for (int c = 0; c < shape.cells; c += pack_width) {
    const int cells = std::min(pack_width, shape.cells - c);
    const double* const block = angular + c * shape.width;
    int m = 0;
    for (; m + 2 <= shape.moments; m += 2) {
      detail::contract_block<2>(shape, cells, block, table + m * shape.width,
                                moments + m * shape.stride + c);
    }
    if (m < shape.moments) {
      detail::contract_block<1>(shape, cells, block, table + m * shape.width,
                                moments + m * shape.stride + c);
    }
  }
}

}  // namespace quintet::transport
