#include "physics/mhd/step/stepper.hpp"

#include <span>

#include "core/temporary.hpp"
#include "physics/mhd/step/drivers.hpp"
#include "physics/mhd/step/reflux.hpp"

namespace quintet::mhd {
namespace {

/// A stage of the schemes of Shu and Osher (1988).
struct Coefficients {
  double time;    ///< of its input, as a share of the step
  double weight;  ///< as in Stage
  double share;   ///< of a change to its output that reaches the end of the step
  double fall;    ///< as in Stage
};

constexpr std::array<Coefficients, 2> second_order{{{0, 1, 0.5, 0.5}, {1, 0.5, 1, -0.5}}};
constexpr std::array<Coefficients, 3> third_order{
    {{0, 1, 1.0 / 6, 0.5}, {1, 0.25, 2.0 / 3, -1}, {0.5, 2.0 / 3, 1, 0.125}}};

/// A cell that falls back can upset its neighbours in turn. That dies out within a few rounds.
constexpr int most_fallback_rounds = 16;

}  // namespace

Stepper::Stepper(const Options& options, Flow& flow)
    : options_(options),
      flow_(flow),
      registers_(flow.mesh(), options.gas.variables()),
      gravity_(options, flow.mesh()),
      troubled_("mhd::troubled", flow.mesh().block_count()) {}

Repairs Stepper::step(double time, double dt, double cleaning_speed, const Floors& floors) {
  const BlockMesh& mesh = flow_.mesh();
  Stage stage{.gas = options_.gas,
              .method = options_.method,
              .floors = floors,
              .dt = dt,
              .cleaning_speed = cleaning_speed,
              .damping = options_.damping,
              .blocks = mesh.device_blocks().data(),
              .start = flow_.state().data(),
              .gravity = gravity_.values(),
              .gravity_layout = mesh.layout(3),
              .faces = registers_.layout(),
              .recorded = registers_.recorded().data(),
              .troubled = troubled_.data()};
  const auto driver = gpu_loops ? advance_in_teams : advance_in_pencils;
  const std::span<const Coefficients> scheme =
      options_.stages == 2 ? std::span<const Coefficients>(second_order) : third_order;
  Repairs repairs;
  for (int i = 0; i < options_.stages; ++i) {
    const double now = time + scheme[i].time * dt;
    stage.weight = scheme[i].weight;
    stage.fall = scheme[i].fall;
    stage.next = flow_.spare(i % 2).data();
    gravity_.update(now);
    flow_.with_ghosts(i == 0 ? flow_.state() : flow_.spare((i - 1) % 2), now,
                      [&](const BlockReader& reader, const Array1<int>& blocks) {
                        stage.now = reader;
                        driver(stage, blocks);
                      });
    correct_fluxes(stage, registers_);
    repairs.add(keep_positive(stage), scheme[i].share);
  }
  flow_.adopt((options_.stages - 1) % 2);
  return repairs;
}

Repairs Stepper::keep_positive(const Stage& stage) {
  const BlockMesh& mesh = flow_.mesh();
  Array1<int> troubled = list_troubled();
  if (!mesh.ranks().any(troubled.size() > 0)) return {};
  if (!fallback_) fallback_.emplace(mesh);
  fallback_->begin_stage();
  Repairs repairs;
  for (int round = 0; round < most_fallback_rounds; ++round) {
    const std::int64_t marked = fallback_->run_round(stage, troubled);
    if (marked == 0) break;
    repairs.fallback_cells += static_cast<double>(marked);
    correct_fluxes(stage, registers_);
    troubled = list_troubled();
  }
  fill_array(troubled_, 0);
  repairs.add(raise_to_floors(stage, mesh, troubled));
  return repairs;
}

Array1<int> Stepper::list_troubled() const {
  const std::vector<int> flags = to_host(troubled_);
  std::vector<int> blocks;
  for (int block = 0; block < std::ssize(flags); ++block) {
    if (flags[block] != 0) blocks.push_back(block);
  }
  return blocks.empty() ? Array1<int>() : temporary_copy("mhd::troubled_blocks", blocks);
}

}  // namespace quintet::mhd
