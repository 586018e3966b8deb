// Writes the .athdf file through which yt and athena_read.py read a field file. The names of the
// attributes and datasets are those of Athena++'s HDF5 output.

#include "io/athdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "io/hdf5/file.hpp"

namespace quintet {
namespace {

/// Translates a field's name to Athena++'s, from which yt derives the other fields of a gas.
std::string yt_name(const std::string& name) {
  static const std::map<std::string, std::string> names{
      {"density", "rho"},           {"pressure", "press"},       {"velocity_x", "vel1"},
      {"velocity_y", "vel2"},       {"velocity_z", "vel3"},      {"magnetic_field_x", "Bcc1"},
      {"magnetic_field_y", "Bcc2"}, {"magnetic_field_z", "Bcc3"}};
  const auto found = names.find(name);
  return found == names.end() ? name : found->second;
}

/// The centres of the cells along `axis`, as [block, cell].
std::vector<double> block_centres(const BlockTable& blocks, int axis) {
  const std::vector<double>& edges = blocks.edges[axis];
  std::vector<double> centres;
  for (std::int64_t edge = 0; edge < std::ssize(edges); ++edge) {
    const bool begins_block = edge % (blocks.cells[axis] + 1) == 0;
    if (!begins_block) centres.push_back(std::midpoint(edges[edge - 1], edges[edge]));
  }
  return centres;
}

}  // namespace

void write_athdf_index(const std::filesystem::path& fields, const BlockTable& blocks,
                       std::span<const xdmf::Array> arrays, std::int64_t step, double time) {
  hdf5::NewFile file(std::filesystem::path(fields).replace_extension(".athdf"),
                     Communicator(MPI_COMM_SELF));
  const std::int64_t count = blocks.size();
  file.set_text_attribute("Coordinates", "cartesian");
  file.set_attribute("NumCycles", step);
  file.set_attribute("Time", time);
  file.set_attribute("NumMeshBlocks", count);
  file.set_attribute("MaxLevel", std::ranges::max(blocks.levels));
  file.set_attribute_list("MeshBlockSize", std::vector(blocks.cells.begin(), blocks.cells.end()));
  file.set_attribute_list("RootGridSize",
                          std::vector(blocks.root_cells.begin(), blocks.root_cells.end()));
  // Each block has a level and three indices, and along each axis its centres and one more edge.
  file.reserve(count * (4 + 2 * (blocks.cells[0] + blocks.cells[1] + blocks.cells[2]) + 3),
               /*datasets=*/11);
  file.write_whole<int>("Levels", {count}, blocks.levels);
  file.write_whole<int>("LogicalLocations", {count, 3}, blocks.places);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& edges = blocks.edges[axis];
    // The third number is the ratio of the widths of neighbouring cells.
    file.set_attribute_list(fmt::format("RootGridX{}", axis + 1),
                            std::vector{blocks.bounds.low[axis], blocks.bounds.high[axis], 1.0});
    file.write_whole<double>(fmt::format("x{}f", axis + 1), {count, blocks.cells[axis] + 1}, edges);
    file.write_whole<double>(fmt::format("x{}v", axis + 1), {count, blocks.cells[axis]},
                             block_centres(blocks, axis));
  }

  std::vector<std::string> names;
  std::vector<std::string> sources;
  for (const xdmf::Array& array : arrays) {
    names.push_back(yt_name(array.name));
    sources.push_back(array.dataset);
  }
  file.set_text_attribute_list("DatasetNames", {"prim"});
  file.set_attribute_list("NumVariables", std::vector{static_cast<int>(names.size())});
  file.set_text_attribute_list("VariableNames", names);
  file.create_virtual_stack("prim", {count, blocks.cells[2], blocks.cells[1], blocks.cells[0]},
                            fields.filename(), sources);
  file.commit();
}

}  // namespace quintet
