#include "physics/pic/push/push.hpp"

#include "core/temporary.hpp"
#include "physics/pic/push/arguments.hpp"

namespace quintet::pic {
namespace {

/// This many particles amortise the cost of copying a tile's fields and currents.
constexpr int particles_per_item = 8192;
/// The node index, with either sign, that stands for the wall of a face that does not reflect.
constexpr int far_away = 1 << 30;

/// A work item is a tile, or a part of the particles of a dense one. An empty tile has none.
std::vector<WorkItem> list_work_items(const Plasma& plasma) {
  std::vector<WorkItem> items;
  for (int tile = 0; tile < plasma.tiling().size(); ++tile) {
    std::int64_t count = 0;
    for (const particles::Store& store : plasma.stores) count += store.segments()[tile].count;
    const auto parts = static_cast<int>((count + particles_per_item - 1) / particles_per_item);
    for (int part = 0; part < parts; ++part) items.push_back({tile, part, parts});
  }
  return items;
}

PushArguments make_push_arguments(const Plasma& plasma, std::int64_t step, double kick, double dt) {
  const Options& options = plasma.options();
  std::vector<PushedSpecies> species;
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& own = options.species[i];
    species.push_back({plasma.species_view(i), own.pusher, own.is_mobile, options.is_source(own)});
  }
  PushArguments args{.fields = TotalFields(plasma),
                     .current_layout = plasma.current.layout,
                     .current = plasma.current.values.data(),
                     .tiles = plasma.tiling().tiles().data(),
                     .items = temporary_copy("pic::work_items", list_work_items(plasma)),
                     .species = temporary_copy("pic::species", species),
                     .dimensions = plasma.frame.dimensions,
                     .shape = options.shape,
                     .gather = options.gather,
                     .add = DitheredSum::of_step(step),
                     .kick = kick};
  for (int axis = 0; axis < 3; ++axis) {
    args.courant[axis] = dt * plasma.frame.inverse_width(axis);
    const auto reflects = [&](int side) {
      return options.faces[axis][side].particles == FaceBoundary::Particles::reflect;
    };
    args.walls.begin[axis] = reflects(0) ? plasma.frame.domain.begin[axis] : -far_away;
    args.walls.end[axis] = reflects(1) ? plasma.frame.domain.end[axis] : far_away;
    args.has_walls = args.has_walls || reflects(0) || reflects(1);
  }
  args.energies = temporary<double>("pic::energies", std::ssize(args.items) * std::ssize(species));
  return args;
}

}  // namespace

PushKernels native_push_kernels() {
#if QUINTET_PACK_WIDTH > 1
  return {push_in_lanes<float>, push_in_lanes<double>};
#else
  return {push_in_teams<float>, push_in_teams<double>};
#endif
}

std::vector<double> push(Plasma& plasma, std::int64_t step, double kick, double dt,
                         const PushKernels& kernels) {
  std::vector<double> energies(plasma.species_count());
  const PushArguments args = make_push_arguments(plasma, step, kick, dt);
  if (args.items.size() == 0) return energies;
  if (plasma.options().precision == particles::Precision::single) {
    kernels.in_single(args);
  } else {
    kernels.in_double(args);
  }
  const std::vector<double> by_item = to_host(args.energies);
  for (std::size_t i = 0; i < by_item.size(); ++i) energies[i % energies.size()] += by_item[i];
  for (std::size_t i = 0; i < energies.size(); ++i) energies[i] *= plasma.options().species[i].mass;
  return energies;
}

}  // namespace quintet::pic
