#include "physics/pic/fields/window_front.hpp"

#include <algorithm>

#include "physics/pic/fields/self_fields.hpp"

namespace quintet::pic {
namespace {

/// The cells of a block in the layer with this index along the window's axis, if it has them.
IndexBox layer_of_block(const Plasma& plasma, int index) {
  const int axis = plasma.frame.window_axis;
  IndexBox layer{{}, plasma.mesh().cells()};
  layer.begin[axis] = index % layer.end[axis];
  layer.end[axis] = layer.begin[axis] + 1;
  return layer;
}

/// Samples the charge density on the front plane, and returns its largest change in a row.
struct SampleFrontCharge {
  SolverFrame frame;
  Array1<BlockInfo> blocks;
  ProfileCharge profile;
  double time;
  PaddedArray charge;  ///< the last values, which are replaced; empty while all have been zero

  KOKKOS_FUNCTION double operator()(int block, Index3 cell, int count) const {
    double change = 0;
    for (int i = 0; i < count; ++i, ++cell[0]) {
      const Index3 node = blocks(block).first + cell;
      if (node[frame.window_axis] != front_plane(frame)) break;
      const double value = profile.at_node(frame, node, time);
      const bool is_kept = charge.layout.variables > 0;
      change = math::max(change, math::abs(value - (is_kept ? charge(block, 0, cell) : 0)));
      if (is_kept) charge(block, 0, cell) = value;
    }
    return change;
  }
};

/// Adds the fields of a potential on the front plane to one layer of cells.
struct AddFrontFields {
  MovingPotential source;
  PaddedArray fields;
  Array1<BlockInfo> blocks;
  IndexBox cells;  ///< of the mesh, which take the fields
  FrontTerm term;
  double factor;  ///< with c dt / dx, for a curl
  bool is_slab;   ///< whether the source takes the indices of the whole mesh

  /// The perfectly matched layers at the sides must not damp it, so it goes to the split part that
  /// the difference along the window's axis drives. The component along that axis has no such part.
  KOKKOS_FUNCTION void add(int block, int which, const Index3& cell, double value) const {
    fields(block, which, cell) += value;
    const IndexBox& domain = source.frame.domain;
    const int first = (which + 1) % 3;
    const int index = blocks(block).first[first] + cell[first];
    const bool is_first = which % 3 == source.frame.window_axis
                              ? index >= domain.begin[first] && index < domain.end[first]
                              : first == source.frame.window_axis;
    if (fields.layout.variables > variable::count && is_first)
      fields(block, variable::count + which, cell) += value;
  }

  KOKKOS_FUNCTION void operator()(int block, Index3 cell, int count) const {
    const int axis = source.frame.window_axis;
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    for (int i = 0; i < count; ++i, ++cell[0]) {
      const Index3 at = blocks(block).first + cell;
      if (!cells.contains(at)) continue;
      // A curl takes the fields on the other side of the plane.
      const int across = term == FrontTerm::whole ? 0 : (term == FrontTerm::electric_curl ? 1 : -1);
      const Index3 from = moved(is_slab ? at : cell, axis, across);
      if (term == FrontTerm::electric_curl) {
        add(block, variable::magnetic + a, cell, factor * source.electric(block, b, from));
        add(block, variable::magnetic + b, cell, -factor * source.electric(block, a, from));
      } else if (term == FrontTerm::magnetic_curl) {
        add(block, variable::electric + a, cell, -factor * source.magnetic(block, b, from));
        add(block, variable::electric + b, cell, factor * source.magnetic(block, a, from));
      } else {
        for (int c = 0; c < 3; ++c) {
          add(block, variable::electric + c, cell, factor * source.electric(block, c, from));
          add(block, variable::magnetic + c, cell, factor * source.magnetic(block, c, from));
        }
      }
    }
  }
};

PoissonProblem front_problem(const Options& options, const Vector3& velocity) {
  const int axis = options.frame.window_axis;
  PoissonProblem problem = potential_problem(options, velocity);
  problem.points.begin[axis] = front_plane(options.frame);
  problem.points.end[axis] = problem.points.begin[axis] + 1;
  problem.faces[axis].fill(PoissonFace::insulating);
  return problem;
}

void add_front_fields(const Plasma& plasma, MovingPotential source, FrontTerm term, double factor,
                      bool is_slab) {
  const int axis = plasma.frame.window_axis;
  const int behind = term == FrontTerm::electric_curl ? 1 : 0;
  IndexBox cells{{}, front_problem(plasma.options(), source.velocity).points.end};
  cells.begin[axis] = front_plane(plasma.frame) - behind;
  cells.end[axis] = cells.begin[axis] + 1;
  const IndexBox layer = layer_of_block(plasma, cells.begin[axis]);
  if (!is_slab) {
    // With no stride along the axis, every index there reads the front plane.
    for (PaddedLayout* layout : {&source.potential.layout, &source.levelled.layout}) {
      layout->origin += std::int64_t{layer.begin[axis] + behind} * layout->stride[axis];
      layout->stride[axis] = 0;
    }
  }
  for_each_row("pic::add_front_fields", plasma.mesh().block_count(), layer,
               AddFrontFields{source, plasma.fields, plasma.mesh().device_blocks(), cells, term,
                              factor, is_slab});
}

void add_uniform_field(const Plasma& plasma) {
  const int axis = plasma.frame.window_axis;
  const int plane = front_plane(plasma.frame);
  const double field = plasma.field_ahead;
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_row(
      "pic::add_uniform_field", plasma.mesh().block_count(), layer_of_block(plasma, plane),
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        if (blocks(block).first[axis] + cell[axis] != plane) return;
        for (int i = 0; i < count; ++i, ++cell[0]) fields(block, axis, cell) += field;
      });
}

/// From the front plane on, the current belongs to the incident field, and so must not drive the
/// fields of the mesh a second time.
void clear_current_ahead(const Plasma& plasma) {
  const int axis = plasma.frame.window_axis;
  const int plane = front_plane(plasma.frame);
  const PaddedArray& current = plasma.current;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  for_each_row(
      "pic::clear_current_ahead", plasma.mesh().block_count(), {{}, plasma.mesh().cells()},
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        const int skipped = plane - blocks(block).first[axis] - cell[axis];
        if (axis != 0 && skipped > 0) return;
        for (int i = axis == 0 ? math::max(skipped, 0) : 0; i < count; ++i) {
          for (int c = 0; c < 3; ++c) current(block, c, moved(cell, 0, i)) = 0;
        }
      });
}

double energy_on_front_plane(const Plasma& plasma) {
  const int axis = plasma.frame.window_axis;
  const int plane = front_plane(plasma.frame);
  const PaddedArray& fields = plasma.fields;
  const Array1<BlockInfo>& blocks = plasma.mesh().device_blocks();
  return reduce_rows<Kokkos::Sum<double>>(
      "pic::energy_on_front_plane", plasma.mesh().block_count(), layer_of_block(plasma, plane),
      KOKKOS_LAMBDA(int block, Index3 cell, int count) {
        double sum = 0;
        if (blocks(block).first[axis] + cell[axis] != plane) return sum;
        for (int i = 0; i < count; ++i, ++cell[0]) {
          for (int which = 0; which < variable::count; ++which)
            sum += fields(block, which, cell) * fields(block, which, cell) / 2;
        }
        return sum;
      });
}

}  // namespace

WindowFront::WindowFront(Plasma& plasma) : plasma_(plasma) {
  const ProfileSampler sampler(plasma.options(), plasma.mesh());
  for (const ChargeGroup& group : charged_groups(sampler, plasma.neutralisers))
    add_inflow(group, /*sign=*/1, /*is_neutralised=*/false);
  // The fields that a neutral current's charges would have at rest are cancelled by other species.
  for (const ChargeGroup& group : neutral_currents(sampler, plasma.neutralisers)) {
    add_inflow(group, /*sign=*/1, /*is_neutralised=*/true);
    add_inflow({.species = group.species}, /*sign=*/-1, /*is_neutralised=*/true);
  }
}

void WindowFront::add_inflow(const ChargeGroup& group, double sign, bool is_neutralised) {
  const Options& options = plasma_.options();
  const auto has_profile = [&](int i) { return options.species[i].profile.per_cell > 0; };
  if (std::ranges::none_of(group.species, has_profile)) return;
  inflows_.push_back({.velocity = group.velocity,
                      .profile = {options, group.species, sign},
                      .is_neutralised = is_neutralised});
  has_current_ahead_ = has_current_ahead_ ||
                       (group.velocity != Vector3{} && has_charge_ahead(options, group.species));
  // One plane gives the exact fields of a column, at less cost.
  const auto along = static_cast<Variable>(options.frame.deck_axis(options.frame.window_axis));
  const auto varies = [&](int i) {
    return has_profile(i) &&
           options.species[i].profile.expressions.values[Profile::density].depends_on(along);
  };
  if (std::ranges::any_of(group.species, varies) && looks_ahead(options, group.species))
    inflows_.back().ahead.emplace(plasma_, group.velocity);
}

void WindowFront::prepare(double time, double dt) {
  const SolverFrame& frame = plasma_.frame;
  const MovingWindow& window = plasma_.options().window.value();
  const double travel =
      std::max(0.0, time - window.start) * window.speed / frame.cell_size[frame.window_axis];
  if (has_current_ahead_) clear_current_ahead(plasma_);
  for (Inflow& inflow : inflows_) {
    if (inflow.ahead) {
      // The window's shift would go back and forth against a profile that moves along with it.
      const auto passed = static_cast<int>(std::floor(travel - inflow.profile.speed * time));
      inflow.ahead->reach(inflow.profile, front_plane(frame) + passed);
      continue;
    }
    solve(inflow, time + dt / 2);
    const double speed = inflow.velocity[frame.window_axis];
    plasma_.field_ahead -= inflow.mean_charge * speed * dt / frame.time_step;
  }
}

void WindowFront::solve(Inflow& inflow, double time) {
  const BlockMesh& mesh = plasma_.mesh();
  const auto has_changed = [&] {
    return mesh.ranks().any(0 < reduce_rows<Kokkos::Max<double>>(
                                    "pic::sample_front_charge", mesh.block_count(),
                                    layer_of_block(plasma_, front_plane(plasma_.frame)),
                                    SampleFrontCharge{plasma_.frame, mesh.device_blocks(),
                                                      inflow.profile, time, inflow.charge}));
  };
  if (!has_changed()) return;
  if (!inflow.solver) {
    inflow.charge = plasma_.make_array("pic::front_charge", 1);
    inflow.potential = plasma_.make_array("pic::front_potential", 1);
    inflow.levelled = plasma_.make_array("pic::levelled_potential", 1);
    inflow.solver = std::make_unique<PoissonSolver>(
        mesh, inflow.potential.layout, front_problem(plasma_.options(), inflow.velocity));
    if (!ghosts_) {
      ghosts_ = std::make_unique<GhostExchange>(
          GhostExchange::all(mesh, inflow.potential.layout, {0, 1}, ghost_depth));
    }
    has_changed();
  }
  copy_array(inflow.potential.values, inflow.charge.values);
  const double mean = inflow.solver->solve(inflow.potential);
  inflow.mean_charge = inflow.is_neutralised ? 0 : mean;
  fit_to_pml(plasma_, front_problem(plasma_.options(), inflow.velocity),
             {inflow.potential, inflow.levelled, plasma_.frame, inflow.velocity}, *ghosts_);
}

void WindowFront::add(const Inflow& inflow, FrontTerm term, double time, double factor) const {
  if (inflow.solver) {
    add_front_fields(plasma_, {inflow.potential, inflow.levelled, plasma_.frame, inflow.velocity},
                     term, factor, /*is_slab=*/false);
  }
  if (!inflow.ahead) return;
  // A profile that has moved by part of a cell is interpolated between its two nearest places.
  const double shift = plasma_.frame.window_shift - inflow.profile.speed * time;
  const auto below = static_cast<int>(std::floor(shift));
  for (const int place : {below, below + 1}) {
    if (const double share = 1 - std::abs(shift - place); share > 0)
      add_front_fields(plasma_, inflow.ahead->shifted(place), term, share * factor,
                       /*is_slab=*/true);
  }
}

void WindowFront::correct(int first_variable, double time, double dt) const {
  const SolverFrame& frame = plasma_.frame;
  for (const Inflow& inflow : inflows_) {
    add(inflow,
        first_variable == variable::magnetic ? FrontTerm::electric_curl : FrontTerm::magnetic_curl,
        time * frame.time_step, dt * frame.inverse_width(frame.window_axis));
  }
}

double WindowFront::admit(double time) {
  for (const Inflow& inflow : inflows_) {
    add(inflow, FrontTerm::whole, time, 1);
    plasma_.field_ahead +=
        inflow.mean_charge / plasma_.frame.inverse_width(plasma_.frame.window_axis);
  }
  if (plasma_.field_ahead != 0) add_uniform_field(plasma_);
  const bool has_inflow =
      std::ranges::any_of(inflows_, [](const Inflow& one) { return one.solver || one.ahead; });
  return has_inflow || plasma_.field_ahead != 0 ? energy_on_front_plane(plasma_) : 0;
}

}  // namespace quintet::pic
