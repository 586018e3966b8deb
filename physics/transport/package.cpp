#include "physics/transport/package.hpp"

#include "physics/transport/run/fields.hpp"
#include "physics/transport/run/steady_run.hpp"
#include "physics/transport/run/transient_run.hpp"

namespace quintet::transport {
namespace {

/// The doubles that the sweep's faces take, and those in the state's lagged faces.
std::pair<double, double> face_values(const Shapes& shapes, int groups) {
  const SweepGrid& grid = shapes.grid;
  const Schedule schedule(grid, groups, Device().concurrency());
  double swept = 0;
  double lagged = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double cells =
        1.0 * grid.local.extent((axis + 1) % 3) * grid.local.extent((axis + 2) % 3);
    const int messages = grid.ranks[axis] > 1 ? 5 * schedule.batch : 0;
    swept += cells * shapes.angle_layout.width * (schedule.face_slots(grid, axis) + messages);
    for (int side = 0; side < 2; ++side) {
      if (!grid.lagged_at_edge(axis, side)) continue;
      lagged += cells * groups * shapes.angle_layout.padded_directions() *
                shapes.angle_layout.octants / 2;
    }
  }
  return {swept, lagged};
}

Estimate estimate(const Model& model, const Options& options, const Decomposition& decomposition) {
  const Shapes shapes(model, decomposition, options);
  const AngleLayout& angles = shapes.angle_layout;
  const IndexBox& box = decomposition.local();
  const double cells = 1.0 * box.extent(0) * box.extent(1) * box.extent(2);
  const double groups = model.groups;
  const double moments = shapes.harmonics.count();
  const double directions = 1.0 * angles.padded_directions() * angles.octants;
  const auto [faces, lagged] = face_values(shapes, model.groups);

  const double vectors = 2 + (options.source_iteration ? 0 : 2 * options.krylov_vectors);
  const double rows = StateLayout::rows_of(model.groups, shapes.harmonics.count());
  double values = vectors * (cells * rows * moments + lagged) + faces + 3 * directions * moments;
  values += cells * groups * (moments * (options.first_collision ? 3 : 1) + 6);  // sources, outputs
  values += 20 * cells;                                                          // mixing, tallies
  if (options.diffusion_acceleration) {
    values += cells * ((groups + 1) * (2 * shapes.grid.dimensions + 5) + 30);
  }
  if (options.mode == Mode::transient) {
    const auto families = static_cast<double>(Precursors::families(model.materials).size());
    values += cells * ((groups + 2) * directions + 2 * families);
  }
  const double real_directions = 1.0 * angles.directions * angles.octants;
  const IndexBox all = model.grid.all();
  return {{{"groups", groups},
           {"directions", real_directions},
           {"moments", moments},
           {"unknowns", groups * real_directions * all.extent(0) * all.extent(1) * all.extent(2)}},
          values * sizeof(double)};
}

Plan plan(const deck::Value& deck, const Model& model) {
  const Options options = read_options(deck["transport"], model);
  // With many groups to fill the pipeline, pencils save less than the smaller faces of blocks do.
  return {.time_dependent = options.mode == Mode::transient,
          .split = model.groups >= 16 ? Split::blocks : Split::pencils,
          .fields = field_names(model),
          .estimate = [&model,
                       options](const Decomposition& cut) { return estimate(model, options, cut); },
          .make = [options](const Setting& setting) -> std::unique_ptr<Package> {
            if (options.mode == Mode::transient)
              return std::make_unique<TransientRun>(setting, options);
            return std::make_unique<SteadyRun>(setting, options);
          }};
}

}  // namespace

PackageType package_type() {
  return {.name = "transport",
          .description = "Multigroup discrete-ordinates (S_N) neutron transport.",
          .section = options_schema(),
          .units = UnitSystem::neutron(),
          .restart_keys = {"tolerance", "max_sweeps", "krylov_vectors"},
          .plan = plan};
}

}  // namespace quintet::transport
