#include "physics/mhd/gas_prolongation.hpp"

namespace quintet::mhd {
namespace {

/// Tests a prolonged cell (one interpolated from a coarser level) for a positive density and
/// pressure. The internal energy, in the form 2 rho e = 2 rho E - m^2 - rho (B^2 + psi^2) with the
/// momentum m, needs no division. It must be well above the round-off, so that the pressure is
/// positive however it is later computed.
template <bool magnetic>
struct HasPositivePressure {
  bool is_isothermal;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const double* first, std::int64_t stride) const {
    const Conserved<double> u = read_state<magnetic, Conserved>(first, stride);
    // The 1e-14 is the margin for round-off.
    double twice = (2 - 1e-14) * u.energy;
    if constexpr (magnetic) twice -= dot(u.field, u.field) + u.psi * u.psi;
    return u.density > 0 && (is_isothermal || u.density * twice > dot(u.momentum, u.momentum));
  }
};

template <Slopes slopes>
void prolong_fluid(const ProlongationBatch& batch, const Gas& gas) {
  if (gas.magnetic) {
    prolong<slopes>(batch, HasPositivePressure<true>{gas.is_isothermal()});
  } else {
    prolong<slopes>(batch, HasPositivePressure<false>{gas.is_isothermal()});
  }
}

/// Shares a parent's scalars among its children, whose densities are known. The slopes are those of
/// the amounts per mass, as only these have bounds and fixed sums.
struct ProlongScalars {
  ProlongationBatch batch;
  int first_scalar;
  ScalarLimits limits;

  using Scalars = std::array<double, max_scalars>;

  /// The change of each scalar from the parent's centre to that of a child, along one axis.
  [[nodiscard]] KOKKOS_FUNCTION Scalars changes(const double* parent, const BoxIndexer& coarse,
                                                int axis, const Scalars& means) const {
    const int step = coarse.stride[axis];
    Scalars values{};
    for (int i = 0; i < limits.count; ++i) {
      const double* amount = parent + (first_scalar + i) * coarse.variable_stride;
      values[i] = means[i] + lanes::minmod(means[i] - amount[-step] / parent[-step],
                                           amount[step] / parent[step] - means[i]);
    }
    ScalarLimiter<double>{limits, means.data(), 1, values.data(), 1, /*reach=*/1}.apply();
    for (int i = 0; i < limits.count; ++i) values[i] = 0.25 * (values[i] - means[i]);
    return values;
  }

  KOKKOS_FUNCTION void split(const Prolongation& box, const Index3& cell) const {
    const double* parent = batch.coarse + box.coarse.at(0, cell);
    double* first = batch.fine + box.fine.at(0, {2 * cell[0], 2 * cell[1], 2 * cell[2]});
    Scalars means{};
    for (int i = 0; i < limits.count; ++i)
      means[i] = parent[(first_scalar + i) * box.coarse.variable_stride] / *parent;
    std::array<Scalars, 3> change{};
    Index3 halves{1, 1, 1};
    Vector3 centre{};  // of mass, where the children lie at -1 and 1
    for (int axis = 0; axis < 3; ++axis) {
      if (!batch.active[axis]) continue;
      halves[axis] = 2;
      change[axis] = changes(parent, box.coarse, axis, means);
      centre[axis] = (first[box.fine.stride[axis]] - *first) / (2 * *parent);
    }
    for (int number = 0; number < halves[0] * halves[1] * halves[2]; ++number) {
      const Index3 half = cell_in(halves, number);
      double* child = first + (box.fine.at(0, half) - box.fine.at(0, {}));
      for (int i = 0; i < limits.count; ++i) {
        double value = 0;
        for (int axis = 0; axis < 3; ++axis)
          value += (2 * half[axis] - 1 - centre[axis]) * change[axis][i];
        child[(first_scalar + i) * box.fine.variable_stride] = *child * (means[i] + value);
      }
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Prolongation box = batch.boxes(team.league_rank());
    const int cells = box.extent[0] * box.extent[1] * box.extent[2];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells),
                         [&](int number) { split(box, cell_in(box.extent, number)); });
  }
};

}  // namespace

ProlongationOperator prolongation_for(const Options& options, const ScalarLimits& limits) {
  // In an atmosphere, the error of a minmod slope would drive a steady flow between the levels.
  return [gas = options.gas, is_stratified = !options.gravity.empty(),
          &limits](const ProlongationBatch& batch) {
    ProlongationBatch fluid = batch;
    fluid.variables = gas.first_scalar();
    if (is_stratified) {
      prolong_fluid<Slopes::centred>(fluid, gas);
    } else {
      prolong_fluid<Slopes::minmod>(fluid, gas);
    }
    if (gas.scalars == 0 || batch.boxes.size() == 0) return;
    Kokkos::parallel_for("mhd::prolong_scalars",
                         teams(static_cast<std::int64_t>(batch.boxes.size()), /*width=*/64),
                         ProlongScalars{batch, gas.first_scalar(), limits});
  };
}

}  // namespace quintet::mhd
