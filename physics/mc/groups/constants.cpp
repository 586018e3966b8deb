#include "physics/mc/groups/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "io/hdf5/file.hpp"

namespace quintet::mc {
namespace {

/// Whole rows are stored, so that the file has the same shapes on every rank.
void write_scattering(const hdf5::Group& parent, const Collapsed& set) {
  const int groups = set.material.groups();
  std::vector<double> moments;
  std::vector<double> multiplicity;
  for (int from = 0; from < groups; ++from) {
    for (int to = 0; to < groups; ++to) {
      for (const GroupMatrix& matrix : set.material.scatter) moments.push_back(matrix[from][to]);
      multiplicity.push_back(set.multiplicity[from][to]);
    }
  }
  const hdf5::Group data = parent.create_group("scatter_data");
  data.write_whole<int>("g_min", {groups}, std::vector(groups, 1));
  data.write_whole<int>("g_max", {groups}, std::vector(groups, groups));
  data.write_whole<double>("scatter_matrix", {std::ssize(moments)}, moments);
  data.write_whole<double>("multiplicity_matrix", {std::ssize(multiplicity)}, multiplicity);
}

void write_set(hdf5::NewFile& file, const Collapsed& set) {
  const Material& material = set.material;
  const std::int64_t groups = material.groups();
  file.reserve(groups * (9 + groups * (material.scatter_order() + 2)), 12);
  std::string name = material.name;
  std::ranges::replace(name, '/', '_');
  const hdf5::Group group = file.create_group(name);
  group.set_attribute("fissionable", material.is_fissile() ? 1 : 0);
  group.set_attribute("order", material.scatter_order());
  group.set_text_attribute("representation", "isotropic");
  group.set_text_attribute("scatter_format", "legendre");
  group.set_text_attribute("scatter_shape", "[G][G'][Order]");
  const std::string label = fmt::format("{:.0f}K", material.temperature);
  group.create_group("kTs").write_whole<double>(
      label, {}, std::array{material.temperature * si::boltzmann / si::elementary_charge});
  const hdf5::Group data = group.create_group(label);
  const auto write = [&](const char* key, const GroupVector& values) {
    data.write_whole<double>(key, {groups}, values);
  };
  write("total", material.total);
  write("absorption", material.absorption);
  write("inverse-velocity", material.inverse_speed);
  write_scattering(data, set);
  if (!material.is_fissile()) return;
  write("fission", material.fission);
  write("nu-fission", material.nu_fission);
  write("kappa-fission", material.kappa_fission);
  write("chi", material.chi);
}

}  // namespace

Collapsed collapse(const std::vector<double>& sums, const GroupLayout& layout,
                   const std::vector<double>& edges, int index) {
  const int groups = layout.bins;
  Collapsed result{empty_material("", groups), GroupMatrix(groups, GroupVector(groups, 1))};
  Material& material = result.material;
  material.group_edges = {edges.rbegin(), edges.rend()};
  material.scatter.resize(layout.order + 1, GroupMatrix(groups, GroupVector(groups)));
  material.inverse_speed = material.kappa_fission = GroupVector(groups);
  for (int from = 0; from < groups; ++from) {
    const int bin = groups - 1 - from;
    const double* rates = &sums[layout.rate(index, bin, 0)];
    if (rates[GroupLayout::flux] == 0) continue;
    const auto mean = [&](int which) { return rates[which] / rates[GroupLayout::flux]; };
    material.total[from] = mean(GroupLayout::total);
    material.absorption[from] = mean(GroupLayout::absorption);
    material.fission[from] = mean(GroupLayout::fission);
    material.prompt_nu_fission[from] = mean(GroupLayout::nu_fission);
    material.kappa_fission[from] = mean(GroupLayout::heating);
    material.inverse_speed[from] = mean(GroupLayout::slowness);

    // The sampled scatterings only share out what is not absorbed, so the balance has no noise.
    double events = 0;
    for (int to = 0; to < groups; ++to)
      events += sums[layout.transfer(index, bin, to) + GroupLayout::events];
    const double scale = (material.total[from] - material.absorption[from]) / events;
    for (int to = 0; to < groups; ++to) {
      const double* transfer = &sums[layout.transfer(index, bin, groups - 1 - to)];
      material.prompt_chi[to] += transfer[GroupLayout::births];
      if (transfer[GroupLayout::events] == 0) continue;
      result.multiplicity[from][to] =
          transfer[GroupLayout::moments] / transfer[GroupLayout::events];
      for (int l = 0; l <= layout.order; ++l)
        material.scatter[l][from][to] = scale * transfer[GroupLayout::moments + l];
    }
  }
  if (total_of(material.prompt_chi) == 0) material.prompt_nu_fission = GroupVector(groups);
  material.prompt_chi = normalised(material.prompt_chi);
  sum_prompt_and_delayed(material);
  return result;
}

std::vector<int> fill_gaps(std::vector<double>& sums, const std::vector<double>& stand_in,
                           const GroupLayout& layout) {
  std::vector<int> gaps(layout.materials);
  for (int material = 0; material < layout.materials; ++material) {
    for (int bin = 0; bin < layout.bins; ++bin) {
      const std::int64_t first = layout.rate(material, bin, GroupLayout::flux);
      if (sums[first] > 0) continue;
      ++gaps[material];
      for (std::int64_t i = first; i < layout.rate(material, bin + 1, 0); ++i)
        sums[i] = 1e-100 * stand_in[i];
    }
  }
  return gaps;
}

void write_library(const std::filesystem::path& path, const std::vector<Collapsed>& sets,
                   const Communicator& ranks) {
  const GroupVector& edges = sets.front().material.group_edges;
  hdf5::NewFile file(path, ranks);
  file.set_text_attribute("filetype", "mgxs");
  file.set_attribute_list("version", std::vector{1, 0});
  file.set_attribute("energy_groups", sets.front().material.groups());
  file.set_attribute("delayed_groups", 0);
  file.set_attribute_list("group structure", GroupVector(edges.rbegin(), edges.rend()));
  for (const Collapsed& set : sets) write_set(file, set);
  file.commit();
}

}  // namespace quintet::mc
