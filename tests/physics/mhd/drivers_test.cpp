#include "physics/mhd/step/drivers.hpp"

#include <gtest/gtest.h>

#include <random>

#include "mesh/blocks/block_reduction.hpp"
#include "mesh/blocks/remap.hpp"
#include "physics/mhd/step/cellwise.hpp"

namespace quintet::mhd {
namespace {

/// The reference driver: the plainest loop over the scheme, with the cell-by-cell code that
/// first-order flux correction uses.
template <bool magnetic>
struct AdvanceCell {
  Stage stage;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const Index3 cell = cell_in(stage.input.layout.cells, static_cast<int>(number));
    std::array<std::array<double, max_variables>, faces_per_block> fluxes{};
    for (int face = 0; face < faces_per_block; ++face) {
      if (!stage.input.layout.active[face / 2]) continue;
      FaceFlux<magnetic>(stage, 0, moved(cell, face / 2, face % 2), face / 2, FirstOrder::none)
          .write(fluxes[face].data(), 1);
    }
    advance_cell(stage, 0, cell, [&](int face, int v) { return fluxes[face][v]; });
  }
};

void advance_cell_by_cell(const Stage& stage, const Array1<int>& /*only_block*/) {
  const Range cells(0, stage.input.layout.cell_count());
  if (stage.gas.magnetic) {
    Kokkos::parallel_for("test::advance", cells, AdvanceCell<true>{stage});
  } else {
    Kokkos::parallel_for("test::advance", cells, AdvanceCell<false>{stage});
  }
}

/// One periodic block of random states, in which every limiter case and wave pattern occurs.
class RoughBlock {
 public:
  RoughBlock(const Index3& cells, const Gas& gas, const Method& method)
      : grid_(grid_of(cells)),
        mesh_(grid_, BlockTree({.active = grid_.active, .periodic = {true, true, true}}),
              Communicator()),
        layout_(mesh_.layout(gas.variables())),
        ghosts_("test", mesh_, gas.variables(), method.ghost_depth(), {}, prolong_linear),
        mark_ghosts_("test", mesh_, 1, 1, {}, prolong_constant),
        stage_{.gas = gas,
               .method = method,
               .scalar_limits = {3, {-2, -3, -1}, {3, 2, 4}, 2, {0b011, 0b110}},
               .dt = 0.01,
               .weight = 0.25,
               .cleaning_speed = 5,
               .damping = 0.2} {
    std::mt19937 random(3);
    const auto draw = [&] { return std::normal_distribution<>()(random); };
    std::vector<double> values(layout_.size(1));
    for (int i = 0; i < layout_.cell_count(); ++i) {
      double* first = &values[layout_.at(0, 0, cell_in(cells, i))];
      Primitive<double> w{std::exp(draw()), {2 * draw(), 2 * draw(), 2 * draw()}, std::exp(draw())};
      if (gas.magnetic) w = {w.density, w.velocity, w.pressure, {draw(), draw(), draw()}, draw()};
      write_cell(first, layout_.variable_stride, to_conserved(w, gas), gas);
      for (int v = gas.first_scalar(); v < gas.variables(); ++v)
        first[v * layout_.variable_stride] = draw();
    }
    state_ = to_device("test::state", values);
    ghosts_.fill(state_);
    std::vector<double> marks(mesh_.layout(1).size(1));
    for (double& mark : marks) mark = draw() > 1 ? static_cast<double>(random() % 8) : 0;
    marks_ = to_device("test::marks", marks);
    mark_ghosts_.fill(marks_);
    stage_.shocks = mark_ghosts_.reader(marks_);
    balance_layout_ = {
        {cells[0] + 1, cells[1] + 1, cells[2] + 1}, grid_.active, BalanceTerms::variables};
    std::vector<double> terms(balance_layout_.size(1));
    for (double& term : terms) term = 0.01 * draw();
    balance_ = to_device("test::balance", terms);
  }

  [[nodiscard]] std::vector<double> advanced_by(decltype(advance_in_pencils) driver) const {
    const Array1<double> next("test::next", state_.size());
    const Array1<int> troubled("test::troubled", 1);
    Stage stage = stage_;
    stage.blocks = mesh_.device_blocks().data();
    stage.input = ghosts_.reader(state_);
    stage.start = state_.data();
    stage.gravity = {state_.data(), mesh_.layout(/*variables=*/3)};
    stage.balance = {balance_.data(), balance_layout_};
    stage.next = next.data();
    stage.troubled = troubled.data();
    driver(stage, all_blocks(mesh_));
    return to_host(pack_blocks(mesh_, layout_, next, 0, layout_.variables));
  }

 private:
  static StructuredGrid grid_of(const Index3& cells) {
    StructuredGrid grid;
    for (int axis = 0; axis < 3; ++axis) {
      grid.active[axis] = cells[axis] > 1;
      grid.edges[axis].resize(cells[axis] + 1);
      std::iota(grid.edges[axis].begin(), grid.edges[axis].end(), 0.0);
    }
    return grid;
  }

  StructuredGrid grid_;
  BlockMesh mesh_;
  BlockLayout layout_;
  FaceGhosts ghosts_;
  FaceGhosts mark_ghosts_;
  Stage stage_;
  Array1<double> state_;
  Array1<double> marks_;
  BlockLayout balance_layout_;
  Array1<double> balance_;
};

TEST(Drivers, GiveTheSameBits) {
  const std::vector<Index3> shapes{{131, 1, 1}, {1, 70, 1},  {5, 1, 9}, {70, 67, 1},
                                   {3, 3, 3},   {17, 23, 4}, {1, 7, 37}};
  for (int choice = 0; choice < 72; ++choice) {
    const auto [reconstruction, riemann, rest] = cell_in({3, 3, 8}, choice);
    Gas gas = (rest & 1) != 0 ? Gas{.gamma = 1.4, .inverse_gamma_minus_one = 2.5}
                              : Gas{.sound_speed_squared = 2};
    gas.magnetic = (rest & 2) != 0;
    gas.scalars = 3;
    const Method method{static_cast<Reconstruction>(reconstruction), static_cast<Riemann>(riemann),
                        (rest & 4) != 0};
    const RoughBlock block(shapes[choice % shapes.size()], gas, method);
    const std::vector<double> expected = block.advanced_by(advance_cell_by_cell);
    ASSERT_TRUE(block.advanced_by(advance_in_teams) == expected) << choice;
    if (device_is_host) {
      ASSERT_TRUE(block.advanced_by(advance_in_pencils) == expected) << choice;
    }
  }
}

}  // namespace
}  // namespace quintet::mhd
