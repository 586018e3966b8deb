#include "physics/mhd/step/drivers.hpp"

#include <gtest/gtest.h>

#include <random>

#include "mesh/blocks/block_sums.hpp"
#include "mesh/blocks/remap.hpp"

namespace quintet::mhd {
namespace {

/// One periodic block of rough gas, in which every limiter and wave pattern occurs.
class RoughBlock {
 public:
  RoughBlock(const Index3& cells, const Gas& gas, const Method& method)
      : grid_(grid_of(cells)),
        mesh_(grid_, BlockTree({.active = grid_.active, .periodic = {true, true, true}}),
              Communicator()),
        layout_(mesh_.layout(gas.variables())),
        halo_("test", mesh_, gas.variables(), method.ghost_depth(), {}, prolong_linearly),
        stage_{.gas = gas,
               .method = method,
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
      first[gas.first_scalar() * layout_.variable_stride] = draw();
    }
    state_ = to_device("test::state", values);
    halo_.fill(state_);
  }

  [[nodiscard]] std::vector<double> advanced_by(decltype(advance_in_pencils) driver) const {
    const Array1<double> next("test::next", state_.size());
    const Array1<int> troubled("test::troubled", 1);
    Stage stage = stage_;
    stage.blocks = mesh_.device_blocks().data();
    stage.now = halo_.reader(state_);
    stage.start = stage.gravity = state_.data();
    stage.gravity_layout = layout_;
    stage.next = next.data();
    stage.troubled = troubled.data();
    Array1<double> scratch;
    driver(stage, all_blocks(mesh_), scratch);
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
  Halo halo_;
  Stage stage_;
  Array1<double> state_;
};

TEST(Drivers, GiveTheSameBits) {
  if (!device_is_host) GTEST_SKIP() << "the pencils run on the host";
  const std::vector<Index3> shapes{{131, 1, 1}, {1, 70, 1},  {5, 1, 9}, {70, 67, 1},
                                   {3, 3, 3},   {17, 23, 4}, {1, 7, 37}};
  for (int choice = 0; choice < 72; ++choice) {
    const auto [reconstruction, riemann, rest] = cell_in({3, 3, 8}, choice);
    Gas gas = (rest & 1) != 0 ? Gas{.gamma = 1.4, .heat_per_pressure = 2.5}
                              : Gas{.pressure_per_density = 2};
    gas.magnetic = (rest & 2) != 0;
    gas.scalars = 1;
    const Method method{static_cast<Reconstruction>(reconstruction), static_cast<Riemann>(riemann),
                        (rest & 4) != 0};
    const RoughBlock block(shapes[choice % shapes.size()], gas, method);
    ASSERT_TRUE(block.advanced_by(advance_in_pencils) == block.advanced_by(advance_whole_blocks))
        << choice;
  }
}

}  // namespace
}  // namespace quintet::mhd
