#include "physics/mhd/gravity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/blocks/block_reduction.hpp"

namespace quintet::mhd {
namespace {

bool is_steady_potential(const Options& options) {
  return options.gravity.size() == 1 && !any_depends_on(options.gravity, Variable::t);
}

int stored_gravity_variables(const Options& options) {
  return is_steady_potential(options) ? GravityField::with_potential : 3;
}

/// The formulas for the variables of a GravityField. If the deck gives a potential, g is its
/// difference across the cell, or across half of it if the potential is steady.
std::vector<Expression> gravity_formulas(const Options& options) {
  if (options.gravity.size() != 1) return options.gravity;
  const Expression& potential = options.gravity.front();
  const bool is_steady = is_steady_potential(options);
  std::vector<Expression> formulas;
  for (int axis = 0; axis < 3; ++axis) {
    const Expression span = CellFormulas::width(axis, options.gas).times(is_steady ? 0.5 : 1);
    const Expression rise = difference_across(potential, axis, span.times(0.5));
    formulas.push_back(Expression::apply(Operation::divide, {rise, span.times(-1)}));
  }
  if (!is_steady) return formulas;
  formulas.push_back(potential);
  for (int face = 0; face < faces_per_block; ++face) {
    const Expression centre = Expression::variable(static_cast<Variable>(face / 2));
    const Expression offset = CellFormulas::width(face / 2, options.gas).times(face % 2 - 0.5);
    formulas.push_back(
        potential.substituted(centre, Expression::apply(Operation::add, {centre, offset})));
  }
  return formulas;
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

  /// Stores the potential and its rises along an axis, and returns g at the centres. That is
  /// extrapolated to fourth order from the differences across the cell and across half of it
  /// (docs/mhd-methods.md, eq. 27).
  [[nodiscard]] KOKKOS_FUNCTION Pack from_potential(const CellBatch& cells, const Batch& batch,
                                                    int axis, int i) const {
    // Where the mesh does not resolve the potential, g stays this near to its mean over the cell.
    constexpr double max_correction = 0.1;
    const auto result = [&](int v) { return cells.padded_with(0, i, load(batch.result(v) + i)); };
    const int first = GravityField::first_rise + 2 * axis;
    const Pack centre = result(GravityField::potential);
    const Pack low = result(first) - centre;
    const Pack high = result(first + 1) - centre;
    store(&values(cells.start(layout, GravityField::potential)) + i, centre);
    store(&values(cells.start(layout, first)) + i, low);
    store(&values(cells.start(layout, first + 1)) + i, high);
    const double inverse_width = 1 / blocks(cells.block).width[axis];
    const Pack mean = inverse_width * (low - high);
    const Pack limit = max_correction * inverse_width * (lanes::abs(low) + lanes::abs(high));
    const Pack correction = 4.0 / 3 * (result(axis) - mean);
    // The last term keeps a value that is not finite from being lost in the clamp.
    return mean + lanes::clamp(correction, -limit, limit) + 0.0 * correction;
  }

  KOKKOS_FUNCTION double operator()(const CellBatch& cells, Batch& batch) const {
    batch.evaluate(cells.count);
    SumsAndMax<Pack, 1> found;  // the sum is NaN if a value is not finite
    for (int axis = 0; axis < 3; ++axis) {
      const double* results = batch.result(axis);
      double* stored = &values(cells.start(layout, axis));
      const double factor = layout.active[axis] ? blocks(cells.block).inverse_width[axis] : 0;
      for (int i = 0; i < cells.count; i += pack_width) {
        const Pack g = layout.variables == GravityField::with_potential
                           ? from_potential(cells, batch, axis, i)
                           : cells.padded_with(0, i, load(results + i));
        store(stored + i, g);
        found.sums[0] += 0.0 * g;
        found.largest = lanes::max(found.largest, factor * lanes::abs(g));
      }
    }
    const auto [sums, largest] = BlockReduction<1>::join_lanes(found);
    return sums[0] == 0 ? largest : unbounded;
  }
};

/// Sums the density times the potential over a pack of cells. That of a constant g is -g . r.
struct SumPotentialEnergy {
  GravityField gravity;
  const BlockInfo* blocks;
  BlockLayout layout;
  const double* state;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int block, const Index3& cell,
                                              SumsAndMax<Pack, 1>& reduction) const {
    Pack potential{};
    if (gravity.stores_potential()) {
      potential = gravity.at<Pack>(block, GravityField::potential, cell);
    } else {
      for (int axis = 0; axis < 3; ++axis) {
        if (!layout.active[axis]) continue;
        const Pack place = (axis == 0 ? lanes::indices() : Pack{}) + (cell[axis] + 0.5);
        potential -= gravity.at(block, axis, {}) * blocks[block].position(axis, place);
      }
    }
    const Pack density = load(state + layout.at(block, variable::density, cell));
    const auto in_row = lanes::indices() < static_cast<double>(layout.cells[0] - cell[0]);
    reduction.sums[0] += in_row ? blocks[block].cell_volume() * density * potential : Pack{};
  }
};

}  // namespace

Gravity::Gravity(const Options& options, const Flow& flow)
    : options_(options),
      flow_(flow),
      layout_(flow.mesh().layout(stored_gravity_variables(options))),
      samples_(sample_count(options)) {
  if (!samples_.empty()) formulas_.emplace("mhd::gravity", gravity_formulas(options), options);
  for (int axis = 0; axis < 3 && !samples_.empty(); ++axis) {
    pulls_along_[axis] = options.gravity.size() == 1
                             ? options.gravity.front().depends_on(static_cast<Variable>(axis))
                             : options.gravity[axis] != Expression(0);
  }
  const BlockMesh& mesh = flow.mesh();
  for (Sample& sample : samples_)
    make_room(sample.values, "mhd::gravity", layout_.size(mesh.block_count()));
}

int Gravity::values_per_cell(const Options& options) {
  return stored_gravity_variables(options) * sample_count(options) +
         CellFormulas::kept_terms(gravity_formulas(options), options.gas);
}

bool Gravity::has_potential(const Options& options) {
  if (options.gravity.size() != 3) return is_steady_potential(options);
  for (int axis = 0; axis < 3; ++axis) {
    // Gas may fall for ever along an axis that is periodic or omitted.
    const bool is_endless = options.roots.periodic[axis] || !options.roots.active[axis];
    const Expression& g = options.gravity[axis];
    if (!g.is_constant() || (is_endless && g() != 0)) return false;
  }
  return true;
}

double Gravity::potential_energy() {
  if (!has_potential(options_)) return 0;
  update(/*time=*/0);
  const BlockMesh& mesh = flow_.mesh();
  BlockReduction<1> sum;
  sum.add<Pack>("mhd::potential_energy", mesh.cells(), all_blocks(mesh),
                SumPotentialEnergy{field(), mesh.device_blocks().data(), flow_.layout(),
                                   flow_.state().data()});
  return sum.total(mesh.ranks()).sums[0];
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
      flow_, all_blocks(mesh), time, WriteGravity{mesh.device_blocks(), layout_, sample.values}));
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
