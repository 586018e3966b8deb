#pragma once

#include <array>
#include <memory>
#include <optional>

#include "mesh/blocks/face_ghosts.hpp"
#include "physics/mhd/boundary_ghosts.hpp"
#include "physics/mhd/options.hpp"
#include "physics/mhd/prescribed.hpp"
#include "physics/mhd/scalar_survey.hpp"

namespace quintet::mhd {

class Gravity;

/// The state of the simulation: the conserved variables on their block mesh, with their ghost
/// cells. Every method that changes it is collective.
class Flow {
 public:
  /// Allocates the state without setting it. `options` and `grid` must outlive the flow.
  Flow(const Options& options, const StructuredGrid& grid, BlockTree tree,
       const Communicator& ranks);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  ~Flow();

  /// Regrids to another tree. If `keep_state` is true the state is remapped, and no leaf may change
  /// by more than one level.
  void change_tree(BlockTree tree, bool keep_state);

  [[nodiscard]] const BlockMesh& mesh() const { return *mesh_; }
  /// Counts the changes of the mesh.
  [[nodiscard]] std::int64_t mesh_number() const { return mesh_number_; }
  [[nodiscard]] BlockLayout layout() const { return mesh_->layout(options_.gas.variables()); }
  [[nodiscard]] const Array1<double>& state() const { return state_; }
  /// The bounds and fixed sums of the scalars. The flow itself adds the inflow to them.
  [[nodiscard]] ScalarSurvey& scalars() { return scalars_; }
  /// Both hold until the mesh changes.
  [[nodiscard]] Gravity& gravity() { return *gravity_; }
  [[nodiscard]] const BoundaryFluxes& boundary_fluxes() const { return boundaries_->fluxes(); }
  /// Work array 0 or 1, of the same size as the state. Any caller may overwrite them.
  [[nodiscard]] const Array1<double>& work_array(int number);
  /// Makes a work array the state, and the old state a work array.
  void swap_state_with(int number);
  /// Must be called after the state has been written in place.
  void invalidate_ghosts() { ghosts_of_ = nullptr; }

  /// Fills the ghost cells of `cells` for `time`, and calls `work(reader, blocks)` twice: for the
  /// blocks that need no other rank, while the messages travel, and then for the rest.
  template <class Work>
  void with_ghosts(const Array1<double>& cells, double time, const Work& work) {
    const bool is_current = ghosts_of_ == cells.data();
    if (!is_current) start_ghosts(cells, time);
    work(ghosts_->reader(cells), ghosts_->inner_blocks());
    if (!is_current) ghosts_->finish();
    work(ghosts_->reader(cells), ghosts_->outer_blocks());
    ghosts_of_ = cells.data() == state_.data() ? cells.data() : nullptr;
  }
  /// A reader of `cells`, with the ghost cells of the last call of with_ghosts().
  [[nodiscard]] BlockReader reader(const Array1<double>& cells) const {
    return ghosts_->reader(cells);
  }
  /// A ghost exchange, one cell deep, for any field of one variable.
  [[nodiscard]] FaceGhosts& single_variable_ghosts();
  /// The largest crossing rate, (|v| + fast speed) / cell width, in the inflowing gas.
  [[nodiscard]] double inflow_rate() const { return inflow_rate_.value_or(0); }
  /// That crossing rate at another time. It may overwrite the inflow's ghost cells.
  [[nodiscard]] double inflow_rate_at(double time);

 private:
  void start_ghosts(const Array1<double>& cells, double time);
  void plan_ghosts();

  const Options& options_;
  Inflow inflow_;
  ScalarSurvey scalars_;
  std::unique_ptr<BlockMesh> mesh_;
  std::int64_t mesh_number_ = 0;
  std::unique_ptr<FaceGhosts> ghosts_;
  std::unique_ptr<BoundaryGhosts> boundaries_;
  std::unique_ptr<Gravity> gravity_;
  std::unique_ptr<FaceGhosts> single_variable_ghosts_;  ///< made when first needed
  Array1<double> state_;
  std::array<Array1<double>, 2> work_arrays_;
  const double* ghosts_of_ = nullptr;  ///< the state's address while its ghost cells are valid
  std::optional<double> inflow_rate_;  ///< empty until the inflow's ghost cells are written
};

}  // namespace quintet::mhd
