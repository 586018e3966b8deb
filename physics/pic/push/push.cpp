#include "physics/pic/push/push.hpp"

#include "core/temporary.hpp"
#include "physics/pic/push/task.hpp"

namespace quintet::pic {
namespace {

/// A job this long hides the cost of its tile's fields and currents.
constexpr int job_particles = 8192;
constexpr int far_away = 1 << 30;

std::vector<Job> list_jobs(const Plasma& plasma) {
  std::vector<Job> jobs;
  for (int tile = 0; tile < plasma.tiling().size(); ++tile) {
    std::int64_t count = 0;
    for (const particles::Store& store : plasma.stores) count += store.segments()[tile].count;
    const auto parts = static_cast<int>((count + job_particles - 1) / job_particles);
    for (int part = 0; part < parts; ++part) jobs.push_back({tile, part, parts});
  }
  return jobs;
}

PushTask make_task(const Plasma& plasma, double kick, double dt) {
  const Options& options = plasma.options();
  std::vector<Pushed> species;
  for (int i = 0; i < plasma.species_count(); ++i) {
    const Species& own = options.species[i];
    species.push_back({plasma.population(i), own.pusher, own.is_mobile, options.is_source(own)});
  }
  PushTask task{.fields = FeltFields(plasma),
                .current_layout = plasma.current.layout,
                .current = plasma.current.values.data(),
                .tiles = plasma.tiling().tiles().data(),
                .jobs = temporary_copy("pic::jobs", list_jobs(plasma)),
                .species = temporary_copy("pic::species", species),
                .dimensions = plasma.frame.dimensions,
                .shape = options.shape,
                .gather = options.gather,
                .kick = kick};
  for (int axis = 0; axis < 3; ++axis) {
    task.reach[axis] = dt * plasma.frame.inverse_width(axis);
    const auto reflects = [&](int side) {
      return options.faces[axis][side].particles == Face::Particles::reflect;
    };
    task.walls.begin[axis] = reflects(0) ? plasma.frame.live.begin[axis] : -far_away;
    task.walls.end[axis] = reflects(1) ? plasma.frame.live.end[axis] : far_away;
    task.has_walls = task.has_walls || reflects(0) || reflects(1);
  }
  task.energies = temporary<double>("pic::energies", std::ssize(task.jobs) * std::ssize(species));
  return task;
}

template <class Real>
void run(const PushTask& task, Loops loops) {
  if constexpr (pack_width > 1) {
    if (loops == Loops::lanes) return push_in_lanes<Real>(task);
  }
  push_in_teams<Real>(task);
}

}  // namespace

std::vector<double> push(Plasma& plasma, double kick, double dt, Loops loops) {
  std::vector<double> energies(plasma.species_count());
  const PushTask task = make_task(plasma, kick, dt);
  if (task.jobs.size() == 0) return energies;
  if (plasma.options().precision == particles::Precision::single) {
    run<float>(task, loops);
  } else {
    run<double>(task, loops);
  }
  const std::vector<double> by_job = to_host(task.energies);
  for (std::size_t i = 0; i < by_job.size(); ++i) energies[i % energies.size()] += by_job[i];
  for (std::size_t i = 0; i < energies.size(); ++i) energies[i] *= plasma.options().species[i].mass;
  return energies;
}

}  // namespace quintet::pic
