#include "physics/mhd/gravity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/blocks/block_reduction.hpp"

namespace quintet::mhd {
namespace {

/// The components of g. If the deck gives a potential, they are its differences across the cell.
std::vector<Expression> acceleration_formulas(const Options& options) {
  if (options.gravity.size() != 1) return options.gravity;
  std::vector<Expression> components;
  for (int axis = 0; axis < 3; ++axis) {
    const Expression width = CellFormulas::width(axis, options.gas);
    const Expression rise = difference_across(options.gravity.front(), axis, width.times(0.5));
    components.push_back(Expression::apply(Operation::divide, {rise, width.times(-1)}));
  }
  return components;
}

/// Both the choice of a step and its stages need g at its start, middle and end, and the end is the
/// next step's start. With three samples, a step therefore takes two evaluations.
int sample_count(const Options& options) {
  if (options.gravity.empty()) return 0;
  return any_depends_on(options.gravity, Variable::t) ? 3 : 1;
}

/// Writes g, and returns the largest |g| / width, or infinity if any g is not finite.
struct WriteGravity {
  Array1<BlockInfo> blocks;
  BlockLayout layout;
  Array1<double> values;

  KOKKOS_FUNCTION double operator()(const CellBatch& cells, Batch& batch) const {
    batch.evaluate(cells.count);
    SumsAndMax<Pack, 1> found;  // the sum is NaN if a value is not finite
    for (int axis = 0; axis < 3; ++axis) {
      const double* results = batch.result(axis);
      double* stored = &values(cells.start(layout, axis));
      const double factor = layout.active[axis] ? blocks(cells.block).inverse_width[axis] : 0;
      for (int i = 0; i < cells.count; i += pack_width) {
        const Pack g = cells.padded_with(0, i, load(results + i));
        store(stored + i, g);
        found.sums[0] += 0.0 * g;
        found.largest = lanes::max(found.largest, factor * lanes::abs(g));
      }
    }
    const auto [sums, largest] = BlockReduction<1>::join_lanes(found);
    return sums[0] == 0 ? largest : unbounded;
  }
};

}  // namespace

Gravity::Gravity(const Options& options, const Flow& flow)
    : options_(options), flow_(flow), samples_(sample_count(options)) {
  if (!samples_.empty()) formulas_.emplace("mhd::gravity", acceleration_formulas(options), options);
  const BlockMesh& mesh = flow.mesh();
  for (Sample& sample : samples_)
    make_room(sample.values, "mhd::gravity", mesh.layout(/*variables=*/3).size(mesh.block_count()));
}

int Gravity::values_per_cell(const Options& options) {
  return 3 * sample_count(options) +
         CellFormulas::kept_terms(acceleration_formulas(options), options.gas);
}

void Gravity::update(double time) {
  if (samples_.empty()) return;
  auto found = std::ranges::find_if(samples_, [&](const Sample& sample) {
    return sample.time && (samples_.size() == 1 || *sample.time == time);
  });
  if (found == samples_.end()) evaluate(*--found, time);
  std::rotate(samples_.begin(), found, found + 1);
}

void Gravity::evaluate(Sample& sample, double time) {
  const BlockMesh& mesh = flow_.mesh();
  sample.time.reset();
  const double largest = mesh.ranks().max(formulas_.value().for_each_batch(
      flow_, all_blocks(mesh), time,
      WriteGravity{mesh.device_blocks(), mesh.layout(/*variables=*/3), sample.values}));
  if (!std::isfinite(largest)) {
    throw InputError(options_.gravity_location,
                     fmt::format("mhd.gravity: is not finite in some cells at t = {:g}; look for a "
                                 "function outside its domain, or soften a point mass, as in "
                                 "-1 / sqrt(x^2 + y^2 + 0.01)",
                                 time));
  }
  sample.rate = std::sqrt(largest);
  sample.time = time;
}

}  // namespace quintet::mhd
