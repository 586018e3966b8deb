#include "io/field_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/on_root.hpp"
#include "io/files.hpp"
#include "io/grid_axes.hpp"
#include "io/hdf5/file.hpp"
#include "io/xdmf.hpp"

namespace quintet {
namespace {

/// What `value` gives for each axis that the deck has, in the order of a dataset's indices.
template <class Value>
auto by_axis(const StructuredGrid& grid, const Value& value) {
  std::vector<decltype(value(0))> values;
  for (const int axis : {2, 1, 0}) {
    if (grid.active[axis]) values.push_back(value(axis));
  }
  return values;
}

hdf5::Block block_of(const StructuredGrid& grid, const IndexBox& box) {
  if (grid.dimensions() == 0) return {{1}, {0}, {box.size()}};
  return {by_axis(grid, [&](int axis) -> std::int64_t { return grid.cells(axis); }),
          by_axis(grid, [&](int axis) -> std::int64_t { return box.begin[axis]; }),
          by_axis(grid, [&](int axis) -> std::int64_t { return box.extent(axis); })};
}

bool suits_openpmd(const StructuredGrid& grid) {
  return grid.dimensions() > 0 && is_uniform(grid, 0) && is_uniform(grid, 1) && is_uniform(grid, 2);
}

double unit_in_si(const Snapshot& snapshot, const Dimension& dimension) {
  return snapshot.units.physical ? 1 / snapshot.units.convert({1, dimension}) : 1;
}

void write_header(const hdf5::Group& file, const Snapshot& snapshot, const StructuredGrid& grid) {
  file.set_text_attribute("format", "quintet fields");
  file.set_attribute("format_version", 1);
  file.set_text_attribute("software", "Quintet");
  file.set_text_attribute("softwareVersion", snapshot.software_version);
  if (!suits_openpmd(grid)) return;
  const bool alone = snapshot.series_pattern.empty();
  file.set_text_attribute("openPMD", "1.1.0");
  file.set_attribute("openPMDextension", std::uint32_t{0});
  file.set_text_attribute("basePath", "/data/%T/");
  file.set_text_attribute("meshesPath", "meshes/");
  file.set_text_attribute("iterationEncoding", alone ? "groupBased" : "fileBased");
  file.set_text_attribute("iterationFormat", alone ? "/data/%T/" : snapshot.series_pattern);
}

void write_edges(hdf5::NewFile& file, const Snapshot& snapshot, const StructuredGrid& grid) {
  const hdf5::Group group = file.create_group("grid");
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& edges = grid.edges[axis];
    file.reserve(std::ssize(edges));
    group.write_whole<double>(axis_name(axis), {std::ssize(edges)}, edges)
        .set_text_attribute("unit", snapshot.length_unit);
  }
}

/// A record is a scalar's dataset, or the group of a field's components.
void describe_record(const hdf5::Object& record, const Field& field, const Snapshot& snapshot,
                     const StructuredGrid& grid) {
  std::vector<double> powers(field.dimension.powers.begin(), field.dimension.powers.end());
  powers.resize(7);  // openPMD also counts moles and candelas
  record.set_text_attribute("unit", field.unit.empty() ? "1" : field.unit);
  record.set_attribute_list("unitDimension", powers);
  record.set_attribute("timeOffset", 0.0);
  record.set_text_attribute("geometry", "cartesian");
  record.set_text_attribute("dataOrder", "C");
  record.set_text_attribute_list("axisLabels", by_axis(grid, axis_name));
  if (!suits_openpmd(grid)) return;
  record.set_attribute_list("gridSpacing",
                            by_axis(grid, [&](int axis) { return grid.width(axis, 0); }));
  record.set_attribute_list("gridGlobalOffset",
                            by_axis(grid, [&](int axis) { return grid.edges[axis].front(); }));
  record.set_attribute("gridUnitSI", unit_in_si(snapshot, dimensions::length));
}

void write_field(const hdf5::Group& meshes, const Field& field, const Snapshot& snapshot,
                 const Coarsener& cells) {
  const StructuredGrid& grid = cells.grid();
  // One row at a time, so that the host never holds a copy of all the groups.
  const auto write_row = [&](const hdf5::Group& parent, const std::string& name, int row) {
    hdf5::Dataset dataset = parent.write<double>(name, block_of(grid, cells.local()),
                                                 cells.average(field.row_on_host(row)));
    dataset.set_attribute("unitSI", unit_in_si(snapshot, field.dimension));
    dataset.set_attribute_list("position",
                               by_axis(grid, [&](int axis) { return field.centring[axis]; }));
    return dataset;
  };
  if (field.components.empty()) {
    describe_record(write_row(meshes, field.name, 0), field, snapshot, grid);
    return;
  }
  const hdf5::Group record = meshes.create_group(field.name);
  describe_record(record, field, snapshot, grid);
  for (int row = 0; row < field.rows(); ++row) write_row(record, field.components[row], row);
}

std::vector<xdmf::Array> arrays_of(std::span<const Field> fields, std::int64_t step) {
  std::vector<xdmf::Array> arrays;
  for (const Field& field : fields) {
    for (int row = 0; row < field.rows(); ++row) {
      const std::string component = field.components.empty() ? "" : "/" + field.components[row];
      arrays.push_back(
          {field.row_name(row), fmt::format("/data/{}/meshes/{}{}", step, field.name, component)});
    }
  }
  return arrays;
}

}  // namespace

void write_field_file(const std::filesystem::path& path, const Snapshot& snapshot,
                      std::span<const Field> fields, const Coarsener& cells,
                      const Communicator& ranks) {
  const StructuredGrid& grid = cells.grid();
  hdf5::NewFile file(path, ranks);
  write_header(file, snapshot, grid);
  write_edges(file, snapshot, grid);
  {
    const hdf5::Group step = file.create_group("data").create_group(std::to_string(snapshot.step));
    step.set_attribute("time", snapshot.time);
    step.set_attribute("dt", snapshot.dt);
    step.set_attribute("timeUnitSI", unit_in_si(snapshot, dimensions::time));
    const hdf5::Group meshes = step.create_group("meshes");
    for (const Field& field : fields) {
      file.reserve(field.rows() * grid.all().size(), field.rows());
      write_field(meshes, field, snapshot, cells);
    }
  }
  file.commit();

  on_root(ranks, [&] {
    const double time =
        snapshot.time_dependent ? snapshot.time : static_cast<double>(snapshot.step);
    write_file(std::filesystem::path(path).replace_extension(".xdmf"),
               xdmf::snapshot(path.filename(), grid, arrays_of(fields, snapshot.step), time));
  });
}

}  // namespace quintet
