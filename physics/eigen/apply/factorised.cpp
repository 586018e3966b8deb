#include "physics/eigen/apply/factorised.hpp"

#include <algorithm>

#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {
namespace {

/// Vectors are taken together where the remainders are too small to fill tiles.
int width_for(double dimension) {
  return dimension < 1e6 ? 8 : 1;
}

}  // namespace

double Factorised::work_bytes(double dimension, double window_size, double sent) {
  return sizeof(float) * (window_size * width_for(dimension) * (1.0 + worker_count()) + sent);
}

Factorised::Factorised(const Communicator& world, const Configurations& configurations,
                       const Basis& basis, const std::vector<GroupMatrices>& forces)
    : width_(width_for(basis.dimension)) {
  std::vector<Hand> hands;
  Lines lines(configurations.census(), basis);
  if (world.size() == 1) lines.add_all();
  for (const GroupMatrices& force : forces) {
    for (const Term& term : force.terms) {
      const Hand& hand =
          hands.emplace_back(configurations.census(), term, world.rank(), world.size());
      if (world.size() > 1) hand.add_lines(configurations, lines);
    }
  }
  const Patches& patches = patches_.emplace(world, lines);
  input_ = uninitialised<Array1<float>>("eigen::input", window_size() * width_);
  outputs_ = uninitialised<Array2<float>>("eigen::outputs", worker_count(), input_.size());
  Kokkos::deep_copy(outputs_, 0);

  auto hand = hands.begin();
  for (const GroupMatrices& force : forces) {
    matrices_.emplace_back(
        Kokkos::create_mirror_view_and_copy(Device::memory_space(), force.values));
    for (const std::vector<std::int64_t>& starts : force.starts) {
      std::vector<const float*> channels;
      channels.reserve(starts.size());
      for (const std::int64_t start : starts) channels.push_back(matrices_.back().data() + start);
      schedule_.add(configurations, *hand++, patches, channels);
    }
  }
  schedule_.finish();
}

void Factorised::apply(const Rows& x, const Rows& y) {
  const Window& window = patches_->window();
  for (int v = 0; v < count_of(y); ++v) clear(row(y, v));
  for (int first = 0; first < count_of(x); first += width_) {
    const int count = std::min(width_, count_of(x) - first);
    for (int v = 0; v < count; ++v)
      window.gather(row(x, first + v), input_.data() + v * window.size());
    schedule_.run({input_.data(), outputs_, window.size(), count});
    for (int v = 0; v < count; ++v) window.add_back(outputs_, v * window.size(), row(y, first + v));
  }
}

}  // namespace quintet::eigen
