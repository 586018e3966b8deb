#include "physics/pic/fields/window_front.hpp"

#include <algorithm>

#include "physics/pic/fields/self_fields.hpp"
#include "physics/pic/neutrality.hpp"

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
  std::array<bool, 3> is_periodic;
  DeviceExpressions densities;
  Array1<double> charges;
  Array1<double> speeds;
  double time;
  PaddedArray charge;  ///< the last values, which are replaced; empty while all have been zero

  /// The mean over the centres of the cells around a node, as their particles would deposit it.
  [[nodiscard]] KOKKOS_FUNCTION double at_node(const Index3& node) const {
    const int corners = 1 << frame.dimensions;
    double sum = 0;
    for (int corner = 0; corner < corners; ++corner) {
      Index3 cell = node;
      for (int axis = 0; axis < frame.dimensions; ++axis) {
        cell[axis] -= (corner >> axis) & 1;
        if (cell[axis] < 0 && is_periodic[axis]) cell[axis] += frame.domain.end[axis];
      }
      for (int i = 0; frame.domain.contains(cell) && i < charges.extent_int(0); ++i) {
        Vector3 offset{0.5, 0.5, 0.5};
        offset[frame.window_axis] -= speeds(i) * time;
        const double density = densities[i](frame.point(cell, offset, time));
        // The loader reports an invalid density.
        if (math::isfinite(density)) sum += charges(i) * density;
      }
    }
    return sum / (corners * frame.density_unit());
  }

  KOKKOS_FUNCTION double operator()(int block, Index3 cell, int count) const {
    double change = 0;
    for (int i = 0; i < count; ++i, ++cell[0]) {
      const Index3 node = blocks(block).first + cell;
      if (node[frame.window_axis] != front_plane(frame)) break;
      const double value = at_node(node);
      const bool is_kept = charge.layout.variables > 0;
      change = math::max(change, math::abs(value - (is_kept ? charge(block, 0, cell) : 0)));
      if (is_kept) charge(block, 0, cell) = value;
    }
    return change;
  }
};

/// Adds the fields of a potential on the front plane to one layer of cells.
struct AddFrontFields {
  enum class Term : std::uint8_t { whole, electric_curl, magnetic_curl };

  MovingPotential source;
  PaddedArray fields;
  Array1<BlockInfo> blocks;
  IndexBox cells;  ///< of the mesh, which take the fields
  Term term;
  double factor;  ///< c dt / dx, for a curl

  /// The perfectly matched layers at the sides must not damp it, so it goes to the split part that
  /// the difference along the window's axis drives.
  KOKKOS_FUNCTION void add(int block, int which, const Index3& cell, double value) const {
    fields(block, which, cell) += value;
    if (fields.layout.variables > variable::count && (which + 1) % 3 == source.frame.window_axis)
      fields(block, variable::count + which, cell) += value;
  }

  KOKKOS_FUNCTION void operator()(int block, Index3 cell, int count) const {
    const int axis = source.frame.window_axis;
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    for (int i = 0; i < count; ++i, ++cell[0]) {
      if (!cells.contains(blocks(block).first + cell)) continue;
      if (term == Term::electric_curl) {
        add(block, variable::magnetic + a, cell, factor * source.electric(block, b, cell));
        add(block, variable::magnetic + b, cell, -factor * source.electric(block, a, cell));
      } else if (term == Term::magnetic_curl) {
        add(block, variable::electric + a, cell, -factor * source.magnetic(block, b, cell));
        add(block, variable::electric + b, cell, factor * source.magnetic(block, a, cell));
      } else {
        for (int c = 0; c < 3; ++c) {
          add(block, variable::electric + c, cell, source.electric(block, c, cell));
          add(block, variable::magnetic + c, cell, source.magnetic(block, c, cell));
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

void add_front_fields(const Plasma& plasma, MovingPotential source, AddFrontFields::Term term,
                      double factor) {
  const int axis = plasma.frame.window_axis;
  const int behind = term == AddFrontFields::Term::electric_curl ? 1 : 0;
  IndexBox cells{{}, front_problem(plasma.options(), source.velocity).points.end};
  cells.begin[axis] = front_plane(plasma.frame) - behind;
  cells.end[axis] = cells.begin[axis] + 1;
  const IndexBox layer = layer_of_block(plasma, cells.begin[axis]);
  // With no stride along the axis, every index there reads the front plane.
  for (PaddedLayout* layout : {&source.potential.layout, &source.levelled.layout}) {
    layout->origin += std::int64_t{layer.begin[axis] + behind} * layout->stride[axis];
    layout->stride[axis] = 0;
  }
  for_each_row(
      "pic::add_front_fields", plasma.mesh().block_count(), layer,
      AddFrontFields{source, plasma.fields, plasma.mesh().device_blocks(), cells, term, factor});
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
  for (const ChargeGroup& group : charged_groups(sampler, plasma.neutralisers)) {
    std::vector<Expression> densities;
    std::vector<double> charges;
    std::vector<double> speeds;
    for (const int i : group.species) {
      const Species& species = plasma.options().species[i];
      if (species.profile.per_cell == 0) continue;
      densities.push_back(species.profile.expressions.values[Profile::density]);
      charges.push_back(species.charge);
      speeds.push_back(species.profile.inflow_speed /
                       plasma.frame.cell_size[plasma.frame.window_axis]);
    }
    if (densities.empty()) continue;
    inflows_.push_back({.velocity = group.velocity,
                        .densities = {"pic::densities", densities},
                        .charges = to_device("pic::charges", charges),
                        .speeds = to_device("pic::speeds", speeds)});
  }
}

void WindowFront::prepare(double time, double dt) {
  for (Inflow& inflow : inflows_) {
    solve(inflow, time + dt / 2);
    const double speed = inflow.velocity[plasma_.frame.window_axis];
    plasma_.field_ahead -= inflow.mean_charge * speed * dt / plasma_.frame.time_step;
  }
}

void WindowFront::solve(Inflow& inflow, double time) {
  const BlockMesh& mesh = plasma_.mesh();
  const auto has_changed = [&] {
    return mesh.ranks().any(
        0 < reduce_rows<Kokkos::Max<double>>(
                "pic::sample_front_charge", mesh.block_count(),
                layer_of_block(plasma_, front_plane(plasma_.frame)),
                SampleFrontCharge{plasma_.frame, mesh.device_blocks(), mesh.tree().roots().periodic,
                                  inflow.densities, inflow.charges, inflow.speeds, time,
                                  inflow.charge}));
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
  inflow.mean_charge = inflow.solver->solve(inflow.potential);
  fit_to_pml(plasma_, front_problem(plasma_.options(), inflow.velocity),
             {inflow.potential, inflow.levelled, plasma_.frame, inflow.velocity}, *ghosts_);
}

void WindowFront::correct(int first_variable, double dt) const {
  using Term = AddFrontFields::Term;
  for (const Inflow& inflow : inflows_) {
    if (!inflow.solver) continue;
    add_front_fields(
        plasma_, {inflow.potential, inflow.levelled, plasma_.frame, inflow.velocity},
        first_variable == variable::magnetic ? Term::electric_curl : Term::magnetic_curl,
        dt * plasma_.frame.inverse_width(plasma_.frame.window_axis));
  }
}

double WindowFront::admit() {
  for (const Inflow& inflow : inflows_) {
    if (!inflow.solver) continue;
    add_front_fields(plasma_, {inflow.potential, inflow.levelled, plasma_.frame, inflow.velocity},
                     AddFrontFields::Term::whole, 1);
    plasma_.field_ahead +=
        inflow.mean_charge / plasma_.frame.inverse_width(plasma_.frame.window_axis);
  }
  if (plasma_.field_ahead != 0) add_uniform_field(plasma_);
  const bool has_inflow =
      std::ranges::any_of(inflows_, [](const Inflow& one) { return one.solver != nullptr; });
  return has_inflow || plasma_.field_ahead != 0 ? energy_on_front_plane(plasma_) : 0;
}

}  // namespace quintet::pic
