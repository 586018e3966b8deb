#include "physics/mhd/inflow_scalars.hpp"

#include "core/temporary.hpp"

namespace quintet::mhd {
namespace {

struct InflowSlab {
  PrescribedGhosts ghosts;
  std::int64_t first;  ///< the number of cells in the slabs before it
};

/// One team gathers one slab.
struct GatherInflowScalars {
  Array1<InflowSlab> slabs;
  Array1<double> values;
  Array1<double> scalars;
  Gas gas;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const InflowSlab slab = slabs(team.league_rank());
    const auto cells = static_cast<int>(slab.ghosts.box.size());
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells), [&](int number) {
      const Index3 cell = slab.ghosts.box.cell(number);
      const auto value = [&](int v) { return values(slab.ghosts.indexer.at(v, cell)); };
      for (int i = 0; i < gas.scalars; ++i)
        scalars((slab.first + number) * gas.scalars + i) =
            value(gas.first_scalar() + i) / value(variable::density);
    });
  }
};

}  // namespace

std::vector<double> inflow_scalars(const Options& options, const FaceGhosts& ghosts) {
  std::vector<InflowSlab> slabs;
  std::int64_t cells = 0;
  for (const PrescribedGhosts& slab : to_host(ghosts.prescribed())) {
    if (!options.inflow[slab.face]) continue;
    slabs.push_back({slab, cells});
    cells += slab.box.size();
  }
  if (slabs.empty()) return {};
  const auto scalars = temporary<double>("mhd::inflow_scalars", cells * options.gas.scalars);
  Kokkos::parallel_for("mhd::inflow_scalars", teams(std::ssize(slabs), /*width=*/64),
                       GatherInflowScalars{temporary_copy("mhd::inflow_slabs", slabs),
                                           ghosts.values(), scalars, options.gas});
  return to_host(scalars);
}

}  // namespace quintet::mhd
