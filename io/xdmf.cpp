#include "io/xdmf.hpp"

#include <fmt/format.h>

#include <fstream>
#include <string_view>

#include "io/escape.hpp"
#include "io/grid_axes.hpp"

namespace quintet::xdmf {
namespace {

constexpr std::string_view preamble =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by Quintet -->\n";

std::string document(const std::string& grid_attributes, const std::string& body) {
  return fmt::format(R"({}<Xdmf Version="2.0" xmlns:xi="http://www.w3.org/2001/XInclude">
 <Domain>
  <Grid {}>
{}  </Grid>
 </Domain>
</Xdmf>
)",
                     preamble, grid_attributes, body);
}

std::string data_item(const std::string& extents, const std::string& file,
                      const std::string& dataset) {
  return fmt::format(
      "    <DataItem Dimensions=\"{}\" NumberType=\"Float\" Precision=\"8\" Format=\"HDF\">"
      "{}:{}</DataItem>\n",
      extents, escape_markup(file), escape_markup(dataset));
}

/// The number of cells along z, y and x, each with `extra` added.
std::string extents(const StructuredGrid& grid, int extra) {
  return fmt::format("{} {} {}", grid.cells(2) + extra, grid.cells(1) + extra,
                     grid.cells(0) + extra);
}

}  // namespace

std::string snapshot(const std::string& hdf5_file, const StructuredGrid& grid,
                     std::span<const Array> arrays, double time) {
  std::string body = fmt::format(
      "   <Time Value=\"{}\"/>\n"
      "   <Topology TopologyType=\"3DRectMesh\" Dimensions=\"{}\"/>\n"
      "   <Geometry GeometryType=\"VXVYVZ\">\n",
      time, extents(grid, 1));
  for (int axis = 0; axis < 3; ++axis) {
    body += data_item(std::to_string(grid.cells(axis) + 1), hdf5_file, "/grid/" + axis_name(axis));
  }
  body += "   </Geometry>\n";
  for (const Array& array : arrays) {
    body += fmt::format(
        "   <Attribute Name=\"{}\" AttributeType=\"Scalar\" Center=\"Cell\">\n{}   </Attribute>\n",
        escape_markup(array.name), data_item(extents(grid, 0), hdf5_file, array.dataset));
  }
  return document(R"(Name="mesh" GridType="Uniform")", body);
}

std::string snapshot(const std::string& hdf5_file, const BlockTable& blocks,
                     std::span<const Array> arrays, double time) {
  return hdf5_file + std::to_string(blocks.size() + arrays.size() + time);
}

std::string series(std::span<const std::filesystem::path> files) {
  std::string body;
  for (const std::filesystem::path& file : files) {
    body += fmt::format("   <xi:include href=\"{}\" xpointer=\"xpointer(/Xdmf/Domain/Grid)\"/>\n",
                        escape_markup(file.filename().string()));
  }
  return document(R"(Name="series" GridType="Collection" CollectionType="Temporal")", body);
}

bool is_ours(const std::filesystem::path& file) {
  std::string start(preamble.size(), ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == preamble;
}

}  // namespace quintet::xdmf
