// The CPU driver's SIMD loops: conversion to primitive variables, reconstruction, flattening and
// the Riemann solvers. A Pack holds consecutive cells along x. The loops work in whole packs, so
// rows and buffers must be padded. Arguments named `shared` are copied to locals, which the stores
// in a loop cannot alias.

#include "physics/mhd/step/pencil_loops.hpp"

#include <algorithm>
#include <cassert>

#include "physics/mhd/pointwise/shocks.hpp"

namespace quintet::mhd {
namespace {

template <bool magnetic>
void convert_rows(const BlockReader::CellRef& from, int rows, int width, double* to,
                  int variable_stride, int row_stride, const Gas& shared) {
  const Gas gas = shared;
  const std::int64_t stride = from.variable_stride;
  const double* source = from.address;
  for (int row = 0; row < rows; ++row, source += from.row_stride, to += row_stride) {
    for (int i = 0; i < width; i += pack_width) {
      const Conserved<Pack> u = read_state<magnetic, Conserved, Pack>(source + i, stride);
      write_state<magnetic>(to + i, variable_stride, to_primitive<magnetic>(u, gas));
      for (std::int64_t v = fluid_variables(magnetic); v < gas.variables(); ++v) {
        store(to + i + v * variable_stride, load(source + i + v * stride) * (1.0 / u.density));
      }
    }
  }
}

Stencil<Pack> load_stencil(const std::array<const double*, 5>& cells, std::int64_t at) {
  return {load(cells[0] + at), load(cells[1] + at), load(cells[2] + at), load(cells[3] + at),
          load(cells[4] + at)};
}

/// Blends the edge states of one pack of cells towards the minmod line, in place.
void flatten(const Pencils& pencils, const Gas& gas, std::int64_t cell, Pack coefficient,
             double* lower, double* upper) {
  for (int v = 0; v < gas.variables(); ++v, lower += buffer_stride, upper += buffer_stride) {
    const std::int64_t source = from_face_frame(v, pencils.axis, gas.magnetic);
    const EdgeStates<Pack> edges = flattened(
        {load(lower), load(upper)},
        load_stencil(pencils.cells, source * pencils.variable_stride + cell), coefficient);
    store(lower, edges.lower);
    store(upper, edges.upper);
  }
}

template <bool magnetic>
void flattening_pass(const Pencils& pencils, bool in_shocks, const Gas& gas, double* lower,
                     double* upper) {
  const auto cells = pencils.cells;
  std::array<std::int64_t, fluid_variables(magnetic)> offsets{};
  for (int v = 0; v < fluid_variables(magnetic); ++v) {
    offsets[v] = std::int64_t{from_face_frame(v, pencils.axis, magnetic)} * pencils.variable_stride;
  }
  for (int row = 0; row < pencils.rows; ++row) {
    for (int i = 0; i < pencils.width; i += pack_width) {
      const int cell = row * pencils.row_stride + i;
      const int edge = row * pencils.edge_stride + i;
      const auto edges = [&](int v) {
        return EdgeStates<Pack>{load(lower + v * buffer_stride + edge),
                                load(upper + v * buffer_stride + edge)};
      };
      const auto stencil = [&](int v) { return load_stencil(cells, offsets[v] + cell); };
      const auto flattening = find_flattening<magnetic, Pack>(stencil, edges, in_shocks);
      // The lanes past the end of a row may hold cells of the next row, so they are masked.
      const auto in_row = lanes::indices() < static_cast<double>(pencils.width - i);
      if (!any_negative(in_row ? lanes::min(flattening.shock, flattening.undershoot) : Pack{}))
        continue;
      flatten(pencils, gas, cell,
              in_row ? flattening.coefficient(total_pressures<magnetic>(stencil)) : Pack{},
              lower + edge, upper + edge);
    }
  }
}

template <class Scheme>
void reconstruct_rows(const Pencils& shared, const Method& method, const Gas& gas, double* lower,
                      double* upper) {
  const Pencils pencils = shared;
  for (int v = 0; v < gas.variables(); ++v) {
    std::int64_t cell =
        std::int64_t{from_face_frame(v, pencils.axis, gas.magnetic)} * pencils.variable_stride;
    std::int64_t edge = std::int64_t{v} * buffer_stride;
    for (int row = 0; row < pencils.rows; ++row) {
      for (std::int64_t i = 0; i < pencils.width; i += pack_width) {
        const EdgeStates<Pack> edges = Scheme::edges(load_stencil(pencils.cells, cell + i));
        store(lower + edge + i, edges.lower);
        store(upper + edge + i, edges.upper);
      }
      cell += pencils.row_stride;
      edge += pencils.edge_stride;
    }
  }
  if (!method.needs_flattening_pass()) return;
  (gas.magnetic ? flattening_pass<true> : flattening_pass<false>)(pencils, method.flattening, gas,
                                                                  lower, upper);
}

template <class Solver>
void solve_faces(const double* left, const double* right, int count, const Gas& shared,
                 double cleaning_speed, double* flux) {
  assert(count <= buffer_stride);
  constexpr bool magnetic = Solver::magnetic;
  const Gas gas = shared;
  const auto side = [](const double* edges, std::int64_t pack) {
    return read_state<magnetic, Primitive, Pack>(edges + pack * pack_width, buffer_stride);
  };
  const int packs = (count + pack_width - 1) / pack_width;
  std::array<WaveSpeeds<Pack>, buffer_stride / pack_width> waves;
  std::array<typename Solver::template Fan<Pack>, buffer_stride / pack_width> fans;
  for (int i = 0; i < packs; ++i)
    waves[i] = outer_waves<magnetic>(side(left, i), side(right, i), gas);
  for (int i = 0; i < packs; ++i)
    fans[i] = Solver::fan(side(left, i), side(right, i), waves[i], gas);
  for (std::int64_t i = 0; i < packs; ++i) {
    const Primitive<Pack> l = side(left, i);
    const Primitive<Pack> r = side(right, i);
    Conserved<Pack> result = Solver::flux(l, r, waves[i], fans[i], gas);
    if constexpr (magnetic) add_glm_flux(result, l, r, waves[i].normal_field, cleaning_speed);
    write_state<magnetic>(flux + i * pack_width, buffer_stride, result);
  }
  for (int v = gas.first_scalar(); v < gas.variables(); ++v) {
    for (int i = 0; i < count; i += pack_width) {
      const int at = v * buffer_stride + i;
      store(flux + at, scalar_flux(load(flux + i), load(left + at), load(right + at)));
    }
  }
}

struct ChooseReconstruction {
  template <class Scheme>
  constexpr auto operator()(Scheme /*scheme*/) const {
    return &reconstruct_rows<Scheme>;
  }
};

struct ChooseSolver {
  template <class Solver>
  constexpr auto operator()(Solver /*solver*/) const {
    return &solve_faces<Solver>;
  }
};

}  // namespace

void limit_scalars(const Pencils& pencils, const Gas& gas, const ScalarLimits& limits,
                   double dt_over_width, double* lower, double* upper) {
  const std::int64_t first = gas.first_scalar();
  const std::int64_t stride = pencils.variable_stride;
  std::array<double, std::size_t{max_scalars} * pack_width> limited;
  for (std::int64_t row = 0; row < pencils.rows; ++row) {
    for (int i = 0; i < pencils.width; i += pack_width) {
      const double* cell = pencils.cells[2] + row * pencils.row_stride + i;
      const auto reach =
          scalar_reach<Pack>(cell + variable::momentum * stride, stride, dt_over_width);
      // A row's last pack may reach into the next row, whose edges must stay as they are.
      const auto in_row = lanes::indices() < static_cast<double>(pencils.width - i);
      for (double* side : {lower, upper}) {
        double* edges = side + first * buffer_stride + row * pencils.edge_stride + i;
        for (std::int64_t s = 0; s < limits.count; ++s)
          store(&limited[s * pack_width], load(edges + s * buffer_stride));
        ScalarLimiter<Pack>{limits, cell + first * stride, stride, limited.data(), pack_width,
                            reach}
            .apply();
        for (std::int64_t s = 0; s < limits.count; ++s, edges += buffer_stride)
          store(edges, in_row ? load(&limited[s * pack_width]) : load(edges));
      }
    }
  }
}

void solve_in_shocks(const ShockFaces& faces, const double* left, const double* right,
                     const Gas& gas, double cleaning_speed, double* flux) {
  const auto solve = gas.magnetic ? solve_faces<Hll<true>> : solve_faces<Hll<false>>;
  const auto [marks, block, first, rows, width, stride, axis] = faces;
  std::array<double, std::size_t{buffer_stride} * max_variables> hll;
  std::array<double, batch_cells + 2> line;
  const int count = axis == 0 ? width + 1 : width;
  for (int row = 0; row < rows; ++row) {
    const Index3 cell = moved(first, 1, row);
    const double* low = marks.at(block, moved(cell, axis, -1)).address;
    const double* high = marks.at(block, cell).address;
    if (axis == 0) {
      line[0] = *low;
      std::copy_n(high, width, &line[1]);
      line[count] = marks.at(block, moved(cell, 0, width))[0];
      low = line.data();
      high = low + 1;
    }
    const auto takes_hll = [&](int i) { return crosses_shock_front(low[i], high[i], faces.axis); };
    int found = 0;
    for (int i = 0; i < count; ++i) found += takes_hll(i) ? 1 : 0;
    for (int i = 0; found > 0; ++i) {
      if (!takes_hll(i)) continue;
      const int at = row * stride + i;
      solve(left + at, right + at, pack_width, gas, cleaning_speed, hll.data());
      for (int lane = 0; lane < std::min(pack_width, count - i); ++lane) {
        if (!takes_hll(i + lane)) continue;
        --found;
        for (int v = 0; v < gas.variables(); ++v)
          flux[v * buffer_stride + at + lane] = hll[v * buffer_stride + lane];
      }
      i += pack_width - 1;
    }
  }
}

PencilLoops::PencilLoops(const Method& method, const Gas& gas)
    : convert(gas.magnetic ? convert_rows<true> : convert_rows<false>),
      reconstruct(with_reconstruction(method, ChooseReconstruction{})),
      solve(gas.magnetic ? with_riemann<true>(method, gas, ChooseSolver{})
                         : with_riemann<false>(method, gas, ChooseSolver{})) {}

}  // namespace quintet::mhd
