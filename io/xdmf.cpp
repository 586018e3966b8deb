// Writes XDMF, the XML that tells ParaView and VisIt where the mesh and the fields lie in an HDF5
// file. There is a write_snapshot() for each kind of mesh: a rectilinear grid, refined blocks and
// unstructured elements.

#include "io/xdmf.hpp"

#include <fmt/format.h>

#include <fstream>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "io/escape.hpp"
#include "io/files.hpp"
#include "io/grid_axes.hpp"
#include "io/hdf5/file.hpp"

namespace quintet::xdmf {
namespace {

constexpr std::string_view preamble =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by Quintet -->\n";

constexpr const char* spatial_collection =
    R"(Name="mesh" GridType="Collection" CollectionType="Spatial")";
constexpr std::string_view closing = "  </Grid>\n </Domain>\n</Xdmf>\n";

std::string opening(const std::string& grid_attributes) {
  return fmt::format(R"({}<Xdmf Version="2.0" xmlns:xi="http://www.w3.org/2001/XInclude">
 <Domain>
  <Grid {}>
)",
                     preamble, grid_attributes);
}

std::string document(const std::string& grid_attributes, const std::string& body) {
  return opening(grid_attributes).append(body).append(closing);
}

std::filesystem::path index_of(std::filesystem::path hdf5_file) {
  return hdf5_file.replace_extension(".xdmf");
}

std::string data_item(const std::string& extents, const std::string& format,
                      const std::string& source) {
  return fmt::format(
      "    <DataItem Dimensions=\"{}\" NumberType=\"Float\" Precision=\"8\" {}>{}</DataItem>\n",
      extents, format, escape_markup(source));
}

/// Makes the DataItem element of a dataset with these extents. Indices 0 to 2 are the cell edges
/// along x, y and z, and the arrays follow.
using ItemMaker = std::function<std::string(std::size_t index, const std::string& extents)>;

/// The topology, geometry and cell-centred attributes of a rectilinear mesh.
std::string box_of_cells(const Index3& cells, std::span<const Array> arrays,
                         const ItemMaker& item) {
  const auto extents = [&](int extra) {
    return fmt::format("{} {} {}", cells[2] + extra, cells[1] + extra, cells[0] + extra);
  };
  std::string body = fmt::format(
      "   <Topology TopologyType=\"3DRectMesh\" Dimensions=\"{}\"/>\n"
      "   <Geometry GeometryType=\"VXVYVZ\">\n",
      extents(1));
  for (int axis = 0; axis < 3; ++axis) body += item(axis, std::to_string(cells[axis] + 1));
  body += "   </Geometry>\n";
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    body += fmt::format(
        "   <Attribute Name=\"{}\" AttributeType=\"Scalar\" Center=\"Cell\">\n{}   </Attribute>\n",
        escape_markup(arrays[i].name), item(3 + i, extents(0)));
  }
  return body;
}

/// The paths of the datasets, in the order of ItemMaker's index.
std::vector<std::string> datasets_of(const std::string& edge_group, std::span<const Array> arrays) {
  std::vector<std::string> datasets{edge_group + "x", edge_group + "y", edge_group + "z"};
  for (const Array& array : arrays) datasets.push_back(array.dataset);
  return datasets;
}

/// The Attribute elements of arrays with a value at each of `count` points.
std::string by_point(std::span<const Array> arrays, std::int64_t count, const std::string& file) {
  std::string body;
  for (const Array& array : arrays) {
    body += fmt::format(
        "   <Attribute Name=\"{}\" AttributeType=\"Scalar\" Center=\"Node\">\n{}   </Attribute>\n",
        escape_markup(array.name),
        data_item(std::to_string(count), R"(Format="HDF")", file + ":" + array.dataset));
  }
  return body;
}

std::string points(const PointCloud& cloud, const std::string& file) {
  const auto item = [&](const std::string& dataset) {
    return data_item(std::to_string(cloud.count), R"(Format="HDF")", file + ":" + dataset);
  };
  std::string body = fmt::format(
      "  <Grid Name=\"{}\" GridType=\"Uniform\">\n"
      "   <Topology TopologyType=\"Polyvertex\" NumberOfElements=\"{}\" NodesPerElement=\"1\"/>\n"
      "   <Geometry GeometryType=\"X_Y_Z\">\n",
      escape_markup(cloud.name), cloud.count);
  for (int axis = 0; axis < 3; ++axis) body += item(cloud.positions + "/" + axis_name(axis));
  body += "   </Geometry>\n";
  body += by_point(cloud.arrays, cloud.count, file);
  return body + "  </Grid>\n";
}

std::string time_item(double time) {
  return fmt::format("   <Time Value=\"{}\"/>\n", time);
}

}  // namespace

/// Describes one rectilinear grid with values in its cells, and any clouds of particles.
void write_snapshot(const std::filesystem::path& hdf5_file, const StructuredGrid& grid,
                    std::span<const Array> arrays, double time,
                    std::span<const PointCloud> clouds) {
  const std::vector<std::string> datasets = datasets_of("/grid/", arrays);
  const auto item = [&](std::size_t index, const std::string& extents) {
    return data_item(extents, R"(Format="HDF")",
                     hdf5_file.filename().string() + ":" + datasets[index]);
  };
  const std::string mesh = box_of_cells(grid.all().end, arrays, item);
  if (clouds.empty()) {
    write_file(index_of(hdf5_file),
               document(R"(Name="mesh" GridType="Uniform")", time_item(time) + mesh));
    return;
  }
  std::string body = time_item(time);
  if (!arrays.empty())
    body += "  <Grid Name=\"fields\" GridType=\"Uniform\">\n" + mesh + "  </Grid>\n";
  for (const PointCloud& cloud : clouds) {
    if (cloud.count > 0) body += points(cloud, hdf5_file.filename());
  }
  write_file(index_of(hdf5_file), document(spatial_collection, body));
}

/// Describes each block of a refined mesh as a grid of its own. A block is a part of each dataset,
/// and ParaView's XDMF readers have no common way to name such a part. So the HDF5 file is read as
/// raw bytes (Binary) from an offset (Seek). The file must be complete, and its datasets must be
/// contiguous, uncompressed doubles in the byte order of the machine that reads them.
void write_snapshot(const std::filesystem::path& hdf5_file, const BlockTable& blocks,
                    std::span<const Array> arrays, double time) {
  const hdf5::File file = hdf5::File::open(hdf5_file);
  std::vector<std::int64_t> offsets;
  for (const std::string& dataset : datasets_of("/blocks/", arrays)) {
    offsets.push_back(file.dataset(dataset).file_offset());
  }
  const std::int64_t cells = IndexBox{{}, blocks.cells}.size();
  // A block takes over 2 kB of text, so that of a large mesh is written in parts.
  constexpr std::size_t part_bytes = 1'000'000;
  const std::filesystem::path index_file = index_of(hdf5_file);
  write_part(index_file, opening(spatial_collection) + time_item(time), /*is_first=*/true);
  std::string body;
  for (std::int64_t block = 0; block < blocks.size(); ++block) {
    if (body.size() > part_bytes) {
      write_part(index_file, body, /*is_first=*/false);
      body.clear();
    }
    const auto item = [&](std::size_t index, const std::string& extents) {
      const std::int64_t count = index < 3 ? blocks.cells[index] + 1 : cells;
      const std::int64_t seek = offsets[index] + block * count * std::int64_t{sizeof(double)};
      return data_item(extents, fmt::format(R"(Format="Binary" Seek="{}")", seek),
                       hdf5_file.filename());
    };
    body += fmt::format("  <Grid Name=\"block {}, level {}\" GridType=\"Uniform\">\n{}  </Grid>\n",
                        block, blocks.levels[block], box_of_cells(blocks.cells, arrays, item));
  }
  write_part(index_file, body.append(closing), /*is_first=*/false);
  rename_into_place(index_file);
}

/// Describes an unstructured mesh with values at its nodes. To be drawn, each high-order element is
/// subdivided at its nodes into linear cells, the pieces. The dataset /mesh/pieces lists their
/// shapes and nodes, and `pieces` holds only the sizes.
void write_snapshot(const std::filesystem::path& hdf5_file, const LinearCells& pieces,
                    std::span<const Array> arrays, double time) {
  const std::string file = hdf5_file.filename().string();
  const std::string mesh = fmt::format(
      "   <Topology TopologyType=\"Mixed\" NumberOfElements=\"{}\">\n"
      "    <DataItem Dimensions=\"{}\" NumberType=\"Int\" Precision=\"8\" Format=\"HDF\">"
      "{}:/mesh/pieces</DataItem>\n   </Topology>\n"
      "   <Geometry GeometryType=\"XYZ\">\n{}   </Geometry>\n",
      pieces.count, pieces.topology_size, escape_markup(file),
      data_item(fmt::format("{} 3", pieces.nodes), R"(Format="HDF")", file + ":/mesh/nodes"));
  write_file(index_of(hdf5_file),
             document(R"(Name="mesh" GridType="Uniform")",
                      time_item(time) + mesh + by_point(arrays, pieces.nodes, file)));
}

std::string series(std::span<const std::filesystem::path> files) {
  std::string body;
  for (const std::filesystem::path& file : files) {
    body += fmt::format("   <xi:include href=\"{}\" xpointer=\"xpointer(/Xdmf/Domain/Grid)\"/>\n",
                        escape_markup(file.filename().string()));
  }
  return document(R"(Name="series" GridType="Collection" CollectionType="Temporal")", body);
}

bool is_written_by_quintet(const std::filesystem::path& file) {
  std::string start(preamble.size(), ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == preamble;
}

}  // namespace quintet::xdmf
