#include "physics/pic/fields/self_fields.hpp"

#include <algorithm>

#include "physics/pic/diagnostics/density.hpp"
#include "physics/pic/fields/moving_potential.hpp"
#include "physics/pic/fields/sum_and_filter.hpp"

namespace quintet::pic {
namespace {

/// A deposited charge below this share of the largest is rounding.
constexpr double rounding_share = 1e-12;

/// Above this speed, over c, a perfectly matched layer carries a charge's true field along with a
/// smaller error than level_across_pml() makes.
constexpr double fast_speed = 0.6;

/// Deposits charge densities as the current is deposited, so that Gauss's law goes on holding.
class ChargeDeposit {
 public:
  explicit ChargeDeposit(const Plasma& plasma)
      : plasma_(plasma),
        charge_(plasma.make_array("pic::charge", 1)),
        sum_and_filter_(plasma, /*variables=*/1, plasma.options().smoothing) {}

  /// The result is valid until the next call.
  const PaddedArray& of(const std::vector<int>& species) {
    fill_array(charge_.values, 0.0);
    for (const int i : species) deposit_density(plasma_, i, Density::charge, charge_);
    sum_and_filter_.run(charge_);
    return charge_;
  }

 private:
  const Plasma& plasma_;
  PaddedArray charge_;
  SumAndFilter sum_and_filter_;
};

/// Collective. The largest magnitude in an array of one variable.
double largest_at_nodes(const BlockMesh& mesh, const PaddedArray& array) {
  const double own = reduce_rows<Kokkos::Max<double>>(
      "pic::largest_charge", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        double largest = 0;
        for (int i = 0; i < count; ++i, ++cell[0])
          largest = math::max(largest, math::abs(array(block, 0, cell)));
        return largest;
      });
  return mesh.ranks().max(std::max(0.0, own));
}

/// Takes from `charge` the part whose field the deck's initial E already is.
void subtract_divergence(const Plasma& plasma, const PaddedArray& charge) {
  const SolverFrame frame = plasma.frame;
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::subtract_divergence", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        if (!frame.domain.contains(blocks(block).first + cell)) return;
        for (int axis = 0; axis < frame.dimensions; ++axis) {
          charge(block, 0, cell) -=
              frame.inverse_width(axis) *
              (fields(block, axis, cell) - fields(block, axis, moved(cell, axis, -1)));
        }
      });
}

/// Continues the potential on each open face unchanged through the perfectly matched layer. Any
/// other static field would decay there, since the layer damps only one of the two terms of a curl.
void level_across_pml(const Plasma& plasma, const PaddedArray& potential) {
  const BlockMesh& mesh = plasma.mesh();
  const Options& options = plasma.options();
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  GhostExchange ghosts = GhostExchange::all(mesh, potential.layout, {0, 1}, ghost_depth);
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis) {
    const int thickness = std::max(options.pml_cells(axis, 0), options.pml_cells(axis, 1));
    for (int depth = 1; depth <= thickness; ++depth) {
      const int low = plasma.frame.domain.begin[axis] - depth;
      const int high =
          depth < options.pml_cells(axis, 1) ? plasma.frame.domain.end[axis] + depth : -1;
      for_each_cell(
          "pic::level_across_pml", mesh, KOKKOS_LAMBDA(int block, const Index3& cell) {
            const int node = blocks(block).first[axis] + cell[axis];
            if (node == low || node == high)
              potential(block, 0, cell) =
                  potential(block, 0, moved(cell, axis, node == low ? 1 : -1));
          });
      ghosts.run(potential);
    }
  }
}

/// Adds the fields of a potential that is known on the nodes of `problem`.
void add_fields_of(const Plasma& plasma, const MovingPotential& potential,
                   const PoissonProblem& problem) {
  IndexBox cells{{}, problem.points.end};
  // The potential is not kept beyond an open face, so the last cell of a PML stays empty.
  for (int axis = 0; axis < plasma.frame.dimensions; ++axis)
    cells.end[axis] -= problem.faces[axis][1] == PoissonFace::open ? 1 : 0;
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::add_self_fields", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        if (!cells.contains(blocks(block).first + cell)) return;
        for (int axis = 0; axis < 3; ++axis) {
          fields(block, variable::electric + axis, cell) += potential.electric(block, axis, cell);
          fields(block, variable::magnetic + axis, cell) += potential.magnetic(block, axis, cell);
        }
      });
}

}  // namespace

PoissonProblem potential_problem(const Options& options, const Vector3& velocity) {
  const SolverFrame& frame = options.frame;
  PoissonProblem problem{.points = {{}, frame.domain.end}};
  for (int a = 0; a < frame.dimensions; ++a) {
    for (const int side : {0, 1}) {
      // In the order of FaceBoundary::Fields.
      constexpr std::array kinds{PoissonFace::periodic, PoissonFace::open, PoissonFace::grounded};
      problem.faces[a][side] = kinds.at(static_cast<std::size_t>(options.faces[a][side].fields));
    }
    problem.points.begin[a] = problem.faces[a][0] == PoissonFace::grounded ? 1 : 0;
    problem.points.end[a] += options.pml_cells(a, 1);
    for (int b = 0; b < frame.dimensions; ++b) {
      problem.tensor[a][b] =
          contraction(velocity, a, b) * (frame.inverse_width(a) * frame.inverse_width(b));
    }
  }
  return problem;
}

bool add_self_fields(Plasma& plasma) {
  plasma.neutralisers = find_neutralisers(plasma);
  const std::vector<ChargeGroup> groups = charged_groups(plasma);
  if (groups.empty()) return false;
  const BlockMesh& mesh = plasma.mesh();
  ChargeDeposit deposit(plasma);
  std::vector<int> all;
  std::vector<std::pair<double, const ChargeGroup*>> by_size;
  double largest = 0;
  for (const ChargeGroup& group : groups) {
    all.insert(all.end(), group.species.begin(), group.species.end());
    by_size.emplace_back(largest_at_nodes(mesh, deposit.of(group.species)), &group);
  }
  for (const int i : all) largest = std::max(largest, largest_at_nodes(mesh, deposit.of({i})));
  // Nothing may be loaded yet; and a charge that is not finite is reported with the first energies.
  if (largest == 0 || !std::isfinite(largest)) return false;
  if (largest_at_nodes(mesh, deposit.of(all)) < rounding_share * largest) {
    for (const int i : all) plasma.neutralisers[i] = Neutraliser::other_species;
    return false;
  }

  // The deck's initial E is taken to belong to the densest group, which comes first.
  std::ranges::stable_sort(by_size, std::greater(), [](const auto& entry) { return entry.first; });
  double mean = 0;
  for (const auto& [size, group] : by_size) {
    if (size == 0) continue;
    const PaddedArray& array = deposit.of(group->species);
    if (group == by_size.front().second) subtract_divergence(plasma, array);
    const PoissonProblem problem = potential_problem(plasma.options(), group->velocity);
    mean += PoissonSolver(mesh, array.layout, problem).solve(array);
    if (dot(group->velocity, group->velocity) < fast_speed * fast_speed)
      level_across_pml(plasma, array);
    add_fields_of(plasma, {array, plasma.frame, group->velocity}, problem);
  }
  if (std::abs(mean) > rounding_share * largest) {
    for (const int i : all) plasma.neutralisers[i] = Neutraliser::uniform_background;
  }
  return true;
}

}  // namespace quintet::pic
