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

/// A charge goes on beyond a moving window's front if it has this share of its peak there.
constexpr double front_share = 1e-2;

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

/// The sum, or the largest magnitude, of this rank's values of one variable in `box` of the mesh.
template <class Reducer>
double reduce_box(const BlockMesh& mesh, const PaddedArray& array, int which, const IndexBox& box) {
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const bool is_sum = std::is_same_v<Reducer, Kokkos::Sum<double>>;
  return reduce_rows<Reducer>(
      "pic::reduce_box", mesh.block_count(), {{}, mesh.cells()},
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        double found = 0;
        for (int i = 0; i < count; ++i, ++cell[0]) {
          if (!box.contains(blocks(block).first + cell)) continue;
          const double value = array(block, which, cell);
          found = is_sum ? found + value : math::max(found, math::abs(value));
        }
        return found;
      });
}

/// Collective. The largest magnitude of a charge density in `box`.
double largest_in(const Plasma& plasma, const PaddedArray& charge, const IndexBox& box) {
  return plasma.ranks().max(
      std::max(0.0, reduce_box<Kokkos::Max<double>>(plasma.mesh(), charge, 0, box)));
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

void add_fields_in(const Plasma& plasma, const MovingPotential& potential, const IndexBox& cells) {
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

/// The domain's layer with this index along the window's axis.
IndexBox window_layer(const SolverFrame& frame, int index) {
  IndexBox layer = frame.domain;
  layer.begin[frame.window_axis] = index;
  layer.end[frame.window_axis] = index + 1;
  return layer;
}

/// Whether all flux leaves along a moving window's axis, so that a field remains far ahead.
bool is_periodic_across_window(const Options& options) {
  for (int axis = 0; axis < options.frame.dimensions; ++axis) {
    if (axis != options.frame.window_axis && !options.roots.periodic[axis]) return false;
  }
  return options.window.has_value();
}

/// Adds the fields of a `charge` density, which is overwritten. Returns its uniform background's.
double add_fields_of(const Plasma& plasma, const PaddedArray& charge, const Vector3& velocity) {
  const Options& options = plasma.options();
  const SolverFrame& frame = plasma.frame;
  PoissonProblem problem = potential_problem(options, velocity);
  const bool goes_on =
      options.window && largest_in(plasma, charge, window_layer(frame, front_plane(frame))) >
                            front_share * largest_in(plasma, charge, frame.domain);
  if (goes_on) {
    problem.points.end[frame.window_axis] = front_plane(frame) + 1;
    problem.faces[frame.window_axis][1] = PoissonFace::insulating;
  }
  const double mean = PoissonSolver(plasma.mesh(), charge.layout, problem).solve(charge);
  const PaddedArray levelled = plasma.make_array("pic::levelled_potential", 1);
  copy_array(levelled.values, charge.values);
  level_across_pml(plasma, levelled, velocity);
  IndexBox cells = cells_with_fields(problem);
  // From the front plane on, the mesh leaves out the fields that WindowFront stands for.
  if (goes_on || is_periodic_across_window(options))
    cells.end[frame.window_axis] = front_plane(frame);
  // A lasting current needs its true B beyond the faces. That of a passing charge would stay there.
  bool is_lasting = true;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    is_lasting = is_lasting && (velocity[axis] == 0 || options.roots.periodic[axis] ||
                                (goes_on && axis == frame.window_axis));
  }
  add_fields_in(plasma, {is_lasting ? charge : levelled, levelled, frame, velocity}, cells);
  return mean;
}

/// Collective. The mean of E along the window's axis, just behind the front plane.
double mean_field_at_front(const Plasma& plasma) {
  const SolverFrame& frame = plasma.frame;
  const IndexBox layer = window_layer(frame, front_plane(frame) - 1);
  return plasma.ranks().sum(reduce_box<Kokkos::Sum<double>>(plasma.mesh(), plasma.fields,
                                                            frame.window_axis, layer)) /
         static_cast<double>(layer.size());
}

}  // namespace

// Any other static field would decay there, since the layer damps only one of the terms of a curl.
void level_across_pml(const Plasma& plasma, const PaddedArray& potential, const Vector3& velocity) {
  if (dot(velocity, velocity) > fast_speed * fast_speed) return;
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

IndexBox cells_with_fields(const PoissonProblem& problem) {
  IndexBox cells{{}, problem.points.end};
  for (int axis = 0; axis < 3; ++axis)
    cells.end[axis] -= problem.faces[axis][1] == PoissonFace::open ? 1 : 0;
  return cells;
}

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
  ChargeDeposit deposit(plasma);
  const auto largest_charge = [&](const std::vector<int>& species) {
    return largest_in(plasma, deposit.of(species), plasma.frame.domain);
  };
  std::vector<int> all;
  std::vector<std::pair<double, const ChargeGroup*>> by_size;
  double largest = 0;
  for (const ChargeGroup& group : groups) {
    all.insert(all.end(), group.species.begin(), group.species.end());
    by_size.emplace_back(largest_charge(group.species), &group);
  }
  for (const int i : all) largest = std::max(largest, largest_charge({i}));
  // Nothing may be loaded yet; and a charge that is not finite is reported with the first energies.
  if (largest == 0 || !std::isfinite(largest)) return false;
  if (largest_charge(all) < rounding_share * largest) {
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
    mean += add_fields_of(plasma, array, group->velocity);
  }
  if (is_periodic_across_window(plasma.options())) plasma.field_ahead = mean_field_at_front(plasma);
  if (std::abs(mean) > rounding_share * largest) {
    for (const int i : all) plasma.neutralisers[i] = Neutraliser::uniform_background;
  }
  return true;
}

}  // namespace quintet::pic
