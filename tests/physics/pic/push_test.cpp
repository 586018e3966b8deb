#include "physics/pic/push/push.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "io/deck/deck.hpp"
#include "physics/common/particles/selection.hpp"
#include "physics/pic/fields/maxwell.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/loader.hpp"
#include "physics/pic/push/arguments.hpp"

namespace quintet::pic {
namespace {

/// A deck with dense and sparse tiles, whole and cut short, in random fields between walls.
std::string deck_text(int dimensions, int shape, const char* precision, const char* gather) {
  constexpr std::array axes{"x: {edges: [0, 37 um], cells: 37}",
                            ", y: {edges: [0, 8 um], cells: 9}",
                            ", z: {edges: [0, 6 um], cells: 5}"};
  std::string mesh;
  for (int axis = 0; axis < dimensions; ++axis) mesh += axes.at(axis);
  return fmt::format(R"(
physics: pic
mesh: {{{}}}
boundaries: {{x: reflect}}
time: {{steps: 1}}
pic:
  shape: {}
  precision: {}
  gather: {}
  initial: {{electric_field: [1e11 * random(), 1e11 * random(), 1e11 * random()], magnetic_field: [300 * random(), 300 * random(), 300 * random()]}}
  external: {{magnetic_field: [1e7 * x, 0, 50]}}
  species:
    a: {{particle: electron, number_density: "x < 9 um || random() < 0.03 ? 1e24 : 0", per_cell: 5, temperature: 1 MeV}}
    b: {{particle: positron, number_density: "x > 35 um ? 1e24 : 0", per_cell: 3, temperature: 1 MeV, pusher: vay}}
)",
                     mesh, shape, precision, gather);
}

/// Returns the energies, the currents, and the particles in the order of their ids.
std::vector<std::vector<double>> after_a_push(const Options& options, const PushKernels& kernels) {
  Plasma plasma(options, Communicator(), {});
  MaxwellSolver(plasma).start();
  PrescribedFields(options.external, plasma).write(0, plasma.external);
  Loader(options).load_initial(plasma);
  std::vector<std::vector<double>> found{push(plasma, 0, 1, 1, kernels),
                                         to_host(plasma.current.values)};
  for (const particles::Store& store : plasma.stores) {
    const particles::ParticleArrays arrays = store.arrays();
    std::vector<particles::Particle> all =
        particles::SelectedParticles(store).fetch<particles::Particle>(
            KOKKOS_LAMBDA(int /*tile*/, std::int64_t slot) { return arrays.read(slot, {}); });
    std::ranges::sort(all, {}, &particles::Particle::id);
    std::vector<double>& values = found.emplace_back();
    for (const particles::Particle& one : all) {
      for (int axis = 0; axis < 3; ++axis)
        values.insert(values.end(), {one.cell[axis] + one.offset[axis], one.momentum[axis]});
    }
  }
  return found;
}

void expect_agreement(const std::string& text, double tolerance) {
  std::vector<schema::Key> keys = model_support().sections;
  keys.push_back(schema::required("physics", schema::text(), ""));
  keys.push_back(schema::required("pic", options_schema(), ""));
  const deck::Value deck =
      deck::check(deck::read_text(text, "deck.yaml"), schema::map(keys), UnitSystem::si());
  const Model model = read_model(deck, model_support());
  const Options options = read_options(deck, model);
  const auto lanes = after_a_push(options, native_push_kernels());
  const auto teams = after_a_push(options, {push_in_teams<float>, push_in_teams<double>});
  for (std::size_t part = 0; part < lanes.size(); ++part) {
    double largest = 0;
    double error = 0;
    for (std::size_t i = 0; i < lanes[part].size(); ++i) {
      largest = std::max(largest, std::abs(teams[part].at(i)));
      error = std::max(error, std::abs(lanes[part][i] - teams[part].at(i)));
    }
    EXPECT_LT(error, tolerance * largest) << "part " << part << " of" << text;
  }
}

TEST(Push, LanesAndTeamsAgree) {
  for (int dimensions = 1; dimensions <= 3; ++dimensions) {
    for (int shape = 1; shape <= 3; ++shape) {
      expect_agreement(deck_text(dimensions, shape, "double", "energy_conserving"), 1e-13);
      expect_agreement(deck_text(dimensions, shape, "double", "trilinear"), 1e-13);
      expect_agreement(deck_text(dimensions, shape, "single", "energy_conserving"), 1e-5);
    }
  }
}

}  // namespace
}  // namespace quintet::pic
