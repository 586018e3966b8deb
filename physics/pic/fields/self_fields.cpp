#include "physics/pic/fields/self_fields.hpp"

#include <algorithm>

#include "physics/pic/diagnostics/density.hpp"
#include "physics/pic/fields/oblique_beam.hpp"
#include "physics/pic/fields/potential_boundaries.hpp"
#include "physics/pic/fields/prescribed.hpp"
#include "physics/pic/fields/profile_charge.hpp"
#include "physics/pic/fields/sum_and_filter.hpp"
#include "physics/pic/neutrality.hpp"

namespace quintet::pic {
namespace {

/// A deposited charge below this share of the largest is rounding.
constexpr double rounding_share = 1e-12;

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

void add_fields_in(const Plasma& plasma, const MovingPotential& potential, const IndexBox& cells,
                   double sign) {
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::add_self_fields", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        if (!cells.contains(blocks(block).first + cell)) return;
        for (int axis = 0; axis < 3; ++axis) {
          fields(block, variable::electric + axis, cell) +=
              sign * potential.electric(block, axis, cell);
          fields(block, variable::magnetic + axis, cell) +=
              sign * potential.magnetic(block, axis, cell);
        }
      });
}

/// The domain's layer with this index along an axis.
IndexBox domain_layer(const SolverFrame& frame, int axis, int index) {
  IndexBox layer = frame.domain;
  layer.begin[axis] = index;
  layer.end[axis] = index + 1;
  return layer;
}

bool is_periodic_across_window(const Options& options) {
  return options.window && is_periodic_across(options, options.frame.window_axis);
}

/// Collective. The mean of E along an axis, over the domain's layer with this index.
double mean_field(const Plasma& plasma, int axis, int index) {
  const IndexBox layer = domain_layer(plasma.frame, axis, index);
  return plasma.ranks().sum(
             reduce_box<Kokkos::Sum<double>>(plasma.mesh(), plasma.fields, axis, layer)) /
         static_cast<double>(layer.size());
}

/// Whether the deck has a neutral plasma, or a gas that may become one.
bool has_screening_plasma(const Plasma& plasma) {
  const Options& options = plasma.options();
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& species = options.species[i];
    const bool is_neutral = plasma.neutralisers[i] == Neutraliser::fixed_background ||
                            plasma.neutralisers[i] == Neutraliser::other_species;
    if (options.is_source(species) && species.profile.per_cell > 0 &&
        ((is_neutral && species.is_mobile) || species.field_ionization))
      return true;
  }
  return false;
}

/// The field of a sheet does not fall off, but the plasma ahead of it has long since screened that
/// field. Returns the index of the last layer ahead of a sheet that moves along `axis`, if that
/// applies.
std::optional<int> screened_layer(const Plasma& plasma, int axis, const Vector3& velocity) {
  const Options& options = plasma.options();
  if (!is_periodic_across(options, axis) || options.pml_cells(axis, 0) == 0 ||
      options.pml_cells(axis, 1) == 0 || velocity[axis] == 0 || !has_screening_plasma(plasma))
    return {};
  if (options.window) return front_plane(plasma.frame) - 1;
  return velocity[axis] > 0 ? plasma.frame.domain.end[axis] - 1 : plasma.frame.domain.begin[axis];
}

void add_uniform_field_in(const Plasma& plasma, int axis, double field, const IndexBox& cells) {
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_cell(
      "pic::add_screening_field", plasma.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        if (cells.contains(blocks(block).first + cell)) fields(block, axis, cell) += field;
      });
}

/// Adds the fields of `sign` times the `charge` density of a group, which is overwritten. Returns
/// its uniform background's.
double add_fields_of(const Plasma& plasma, const PaddedArray& charge, const ChargeGroup& group,
                     double sign = 1) {
  const Options& options = plasma.options();
  const SolverFrame& frame = plasma.frame;
  const Vector3& velocity = group.velocity;
  PoissonProblem problem = potential_problem(options, velocity);
  const IndexBox front = domain_layer(frame, frame.window_axis, front_plane(frame));
  const bool is_continued = looks_ahead(options, group.species);
  const bool passes_front =
      is_continued ||
      (options.window &&
       largest_in(plasma, charge, front) > front_share * largest_in(plasma, charge, frame.domain));
  if (!passes_front && sign == 1 && is_oblique_beam(options, velocity)) {
    add_fields_beyond_grounded(plasma, charge, velocity);
    add_fields_in(plasma, {charge, charge, frame, velocity}, problem.points, sign);
    return 0;
  }
  double mean = 0;
  if (is_continued) {
    problem = continued_problem(options, velocity);
    solve_with_profile(plasma.mesh(), problem, {options, group.species, /*sign=*/1}, frame,
                       /*with_domain=*/false, charge);
  } else {
    if (passes_front) {
      problem.points.end[frame.window_axis] = front_plane(frame) + 1;
      problem.faces[frame.window_axis][1] = PoissonFace::insulating;
    }
    mean = PoissonSolver(plasma.mesh(), charge.layout, problem).solve(charge);
  }
  const PaddedArray levelled = plasma.make_array("pic::levelled_potential", 1);
  GhostExchange ghosts = GhostExchange::all(plasma.mesh(), charge.layout, {0, 1}, ghost_depth);
  fit_to_pml(plasma, problem, {charge, levelled, frame, velocity}, ghosts);
  IndexBox cells{{}, problem.points.end};
  // From the front plane on, the mesh leaves out the fields that WindowFront stands for.
  if (passes_front || is_periodic_across_window(options))
    cells.end[frame.window_axis] = front_plane(frame);
  // A lasting current needs its true B beyond the faces. That of a passing charge would stay there.
  bool is_lasting = true;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    is_lasting = is_lasting && (velocity[axis] == 0 || options.roots.periodic[axis] ||
                                (passes_front && axis == frame.window_axis));
  }
  add_fields_in(plasma, {is_lasting ? charge : levelled, levelled, frame, velocity}, cells, sign);
  return mean;
}

/// Adds the fields of the species that nothing neutralises. Returns whether there were any.
bool add_fields_of_charges(Plasma& plasma, const std::vector<ChargeGroup>& groups) {
  if (groups.empty()) return false;
  const Options& options = plasma.options();
  const SolverFrame& frame = plasma.frame;
  ChargeDeposit deposit(plasma);
  const auto largest_charge = [&](const std::vector<int>& species) {
    return largest_in(plasma, deposit.of(species), frame.domain);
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
  const bool is_ahead = looks_ahead(options, all);
  if ((largest == 0 && !is_ahead) || !std::isfinite(largest)) return false;
  if (!is_ahead && largest_charge(all) < rounding_share * largest) {
    // A moving window may yet bring in a part of the profiles that does not cancel.
    if (options.window) return false;
    for (const int i : all) plasma.neutralisers[i] = Neutraliser::other_species;
    return false;
  }

  // The deck's initial E is taken to belong to the densest group, which comes first.
  std::ranges::stable_sort(by_size, std::greater(), [](const auto& entry) { return entry.first; });
  // If every axis but one is periodic, this is that one.
  const auto axis = static_cast<int>(std::ranges::find(options.roots.periodic, false) -
                                     options.roots.periodic.begin()) %
                    frame.dimensions;
  IndexBox cells{{}, potential_problem(options, {}).points.end};
  if (options.window) cells.end[frame.window_axis] = front_plane(frame);
  double mean = 0;
  for (const auto& [size, group] : by_size) {
    if (size == 0 && !looks_ahead(options, group->species)) continue;
    const PaddedArray& array = deposit.of(group->species);
    if (group == by_size.front().second) subtract_divergence(plasma, array);
    const std::optional<int> layer = screened_layer(plasma, axis, group->velocity);
    const double before = layer ? mean_field(plasma, axis, *layer) : 0;
    mean += add_fields_of(plasma, array, *group);
    if (layer) add_uniform_field_in(plasma, axis, before - mean_field(plasma, axis, *layer), cells);
  }
  if (is_periodic_across_window(options)) {
    plasma.field_ahead = mean_field(plasma, frame.window_axis, front_plane(frame) - 1) -
                         guide_fields(options)[frame.window_axis];
  }
  if (std::abs(mean) > rounding_share * largest) {
    for (const int i : all) plasma.neutralisers[i] = Neutraliser::uniform_background;
  }
  return true;
}

/// Adds the fields of the currents in a neutral plasma. Returns whether there were any.
bool add_fields_of_currents(const Plasma& plasma, const std::vector<ChargeGroup>& groups) {
  if (groups.empty()) return false;
  ChargeDeposit deposit(plasma);
  for (const ChargeGroup& group : groups) {
    // The fields that these charges would have at rest are cancelled by those of the other species.
    add_fields_of(plasma, deposit.of(group.species), group);
    add_fields_of(plasma, deposit.of(group.species), {.species = group.species}, /*sign=*/-1);
  }
  return true;
}

}  // namespace

bool add_self_fields(Plasma& plasma) {
  const ProfileSampler sampler(plasma.options(), plasma.mesh());
  plasma.neutralisers = find_neutralisers(sampler);
  const std::vector<ChargeGroup> currents = neutral_currents(sampler, plasma.neutralisers);
  // The charges come first, since they read the deck's initial E from the fields.
  const bool has_charges =
      add_fields_of_charges(plasma, charged_groups(sampler, plasma.neutralisers));
  return add_fields_of_currents(plasma, currents) || has_charges;
}

}  // namespace quintet::pic
