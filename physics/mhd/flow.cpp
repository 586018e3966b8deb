#include "physics/mhd/flow.hpp"

#include <utility>

#include "mesh/blocks/remap.hpp"
#include "physics/mhd/gas_prolongation.hpp"
#include "physics/mhd/gravity.hpp"

namespace quintet::mhd {

Flow::Flow(const Options& options, const StructuredGrid& grid, BlockTree tree,
           const Communicator& ranks)
    : options_(options),
      inflow_(options),
      scalars_(options),
      mesh_(std::make_unique<BlockMesh>(grid, std::move(tree), ranks)) {
  make_room(state_, "mhd::state", layout().size(mesh_->block_count()));
  // The threads touch these pages now, so that the first step costs no more than the others.
  for (const int number : {0, 1}) fill_array(work_array(number), 0.0);
  plan_ghosts();
}

Flow::~Flow() = default;

void Flow::change_tree(BlockTree tree, bool keep_state) {
  ++mesh_number_;
  ghosts_.reset();
  gravity_.reset();
  single_variable_ghosts_.reset();
  const std::unique_ptr<BlockMesh> before = std::exchange(
      mesh_, std::make_unique<BlockMesh>(mesh_->grid(), std::move(tree), mesh_->ranks()));
  if (keep_state) {
    remap(*before, state_, *mesh_, work_array(0), options_.gas.variables(), options_.boundary_rules,
          prolongation_for(options_, scalars_.limits()));
    swap_state_with(0);
  } else {
    make_room(state_, "mhd::state", layout().size(mesh_->block_count()));
  }
  plan_ghosts();
}

const Array1<double>& Flow::work_array(int number) {
  make_room(work_arrays_.at(number), "mhd::state", layout().size(mesh_->block_count()));
  return work_arrays_[number];
}

FaceGhosts& Flow::single_variable_ghosts() {
  if (!single_variable_ghosts_) {
    single_variable_ghosts_ =
        std::make_unique<FaceGhosts>("mhd::single_variable_ghosts", *mesh_, /*variables=*/1,
                                     /*depth=*/1, BoundaryRules{}, prolong_linear);
  }
  return *single_variable_ghosts_;
}

void Flow::swap_state_with(int number) {
  std::swap(state_, work_arrays_.at(number));
  invalidate_ghosts();
}

void Flow::plan_ghosts() {
  ghosts_ = std::make_unique<FaceGhosts>("mhd::ghosts", *mesh_, options_.gas.variables(),
                                         options_.method.ghost_depth(), options_.boundary_rules,
                                         prolongation_for(options_, scalars_.limits()));
  boundaries_ = std::make_unique<BoundaryGhosts>(options_, *mesh_);
  gravity_ = std::make_unique<Gravity>(options_, *this);
  inflow_rate_.reset();
  inflow_.forget_mesh();
  invalidate_ghosts();
}

double Flow::inflow_rate_at(double time) {
  if (!inflow_.depends_on_time()) return inflow_rate();
  invalidate_ghosts();
  return inflow_.write(*mesh_, *ghosts_, time);
}

void Flow::start_ghosts(const Array1<double>& cells, double time) {
  if (const bool is_new = !inflow_rate_; is_new || inflow_.depends_on_time()) {
    inflow_rate_ = inflow_.write(*mesh_, *ghosts_, time);
    scalars_.add_inflow(*mesh_, *ghosts_, is_new);
  }
  if (boundaries_->is_needed()) gravity_->update(time);
  ghosts_->start(cells);
  boundaries_->write(*ghosts_, cells, gravity_->field());
}

}  // namespace quintet::mhd
