// The reader of the dataset `source_bank`, which OpenMC's source files and statepoints share.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/hdf5/file.hpp"
#include "physics/common/read/source_laws.hpp"

namespace quintet::read {
namespace {

std::vector<SourceSite> read_source_bank(const hdf5::Dataset& bank) {
  const std::vector<double> particles = bank.read_member({"particle"});
  const auto others = std::ranges::count_if(particles, [](double code) { return code != 0; });
  if (others > 0) {
    throw Error(
        fmt::format("{} of its {} sites are not neutrons, which alone are followed; write "
                    "a file without them",
                    others, particles.size()));
  }
  std::vector<SourceSite> sites(particles.size());
  const auto fill = [&](const std::vector<std::string>& path, const auto& place) {
    const std::vector<double> column = bank.read_member(path);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (!std::isfinite(column[i]))
        throw Error(fmt::format("`{}` of site {} is not a finite number", path.front(), i));
      place(sites[i]) = column[i];
    }
  };
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, static_cast<char>('x' + axis));
    fill({"r", name}, [&](SourceSite& site) -> double& { return site.position[axis]; });
    fill({"u", name}, [&](SourceSite& site) -> double& { return site.direction[axis]; });
  }
  fill({"E"}, [](SourceSite& site) -> double& { return site.energy; });
  fill({"wgt"}, [](SourceSite& site) -> double& { return site.weight; });
  // Older files have no times.
  if (bank.has_member("time"))
    fill({"time"}, [](SourceSite& site) -> double& { return site.time; });
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const double length = norm(sites[i].direction);
    if (!(length > 0 && length < unbounded))
      throw Error(fmt::format("site {} has no direction", i));
    if (sites[i].weight < 0) throw Error(fmt::format("site {} has a negative weight", i));
    sites[i].direction = scaled(sites[i].direction, 1 / length);
  }
  return sites;
}

}  // namespace

std::vector<SourceSite> site_file(const deck::Value& file, bool& has_groups) {
  if (const std::string name = file.file().filename();
      name.ends_with(".mcpl") || name.ends_with(".mcpl.gz"))
    file.fail("MCPL files are not supported; have OpenMC write its sites as HDF5");
  try {
    const hdf5::File root = hdf5::File::open(file.file());
    if (!root.has("source_bank")) {
      throw Error(
          "it has no `source_bank`; give OpenMC's source.h5 or surface_source.h5, or the "
          "statepoint of an eigenvalue run");
    }
    has_groups =
        root.has("energy_mode") && root.dataset("energy_mode").read_text() == "multi-group";
    std::vector<SourceSite> sites = read_source_bank(root.dataset("source_bank"));
    if (sites.empty()) throw Error("it holds no sites");
    return sites;
  } catch (const Error& error) {
    file.fail(error.what());
  }
}

}  // namespace quintet::read
