#include "physics/mhd/flow.hpp"

#include <utility>

#include "mesh/blocks/remap.hpp"

namespace quintet::mhd {
namespace {

/// 2 rho e = 2 rho E - m^2 - rho B^2 needs no division. It must stand well clear of the round-off,
/// so that the pressure is positive however it is then computed.
template <bool magnetic>
struct HasPressure {
  bool is_isothermal;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const double* first, std::int64_t stride) const {
    const Conserved<double> u = read_state<magnetic, Conserved>(first, stride);
    double twice = (2 - 1e-14) * u.energy;
    if constexpr (magnetic) twice -= dot(u.field, u.field) + u.psi * u.psi;
    return u.density > 0 && (is_isothermal || u.density * twice > dot(u.momentum, u.momentum));
  }
};

Prolonger prolonger_for(const Gas& gas) {
  return [gas](const ProlongationBatch& batch) {
    if (gas.magnetic) {
      prolong(batch, HasPressure<true>{gas.is_isothermal()});
    } else {
      prolong(batch, HasPressure<false>{gas.is_isothermal()});
    }
  };
}

}  // namespace

Flow::Flow(const Options& options, const StructuredGrid& grid, BlockTree tree,
           const Communicator& ranks)
    : options_(options),
      inflow_(options),
      mesh_(std::make_unique<BlockMesh>(grid, std::move(tree), ranks)) {
  make_room(state_, "mhd::state", layout().size(mesh_->block_count()));
  // The threads touch these pages now, so that a first step costs no more than the others.
  for (const int number : {0, 1}) Kokkos::deep_copy(spare(number), 0.0);
  plan_ghosts();
}

void Flow::change_tree(BlockTree tree, bool keep_state) {
  halo_.reset();
  scalar_halo_.reset();
  const std::unique_ptr<BlockMesh> before = std::exchange(
      mesh_, std::make_unique<BlockMesh>(mesh_->grid(), std::move(tree), mesh_->ranks()));
  if (keep_state) {
    remap(*before, state_, *mesh_, spare(0), options_.gas.variables(), options_.edges,
          prolonger_for(options_.gas));
    adopt(0);
  } else {
    make_room(state_, "mhd::state", layout().size(mesh_->block_count()));
  }
  plan_ghosts();
}

const Array1<double>& Flow::spare(int number) {
  make_room(spares_.at(number), "mhd::state", layout().size(mesh_->block_count()));
  return spares_[number];
}

Halo& Flow::scalar_halo() {
  if (!scalar_halo_) {
    scalar_halo_ =
        std::make_unique<Halo>("mhd::scalar_halo", *mesh_, 1, 1, EdgeRules{}, prolong_linearly);
  }
  return *scalar_halo_;
}

void Flow::adopt(int number) {
  std::swap(state_, spares_.at(number));
  touch();
}

void Flow::plan_ghosts() {
  halo_ = std::make_unique<Halo>("mhd::halo", *mesh_, options_.gas.variables(),
                                 options_.method.ghost_depth(), options_.edges,
                                 prolonger_for(options_.gas));
  inflow_rate_.reset();
  touch();
}

double Flow::inflow_rate_at(double time) {
  if (!inflow_.depends_on_time()) return inflow_rate();
  touch();
  return inflow_.write(*mesh_, *halo_, time);
}

void Flow::start_ghosts(const Array1<double>& cells, double time) {
  if (!inflow_rate_ || inflow_.depends_on_time())
    inflow_rate_ = inflow_.write(*mesh_, *halo_, time);
  halo_->start(cells);
}

}  // namespace quintet::mhd
