#include "physics/mhd/run/fields.hpp"

#include "mesh/blocks/remap.hpp"

namespace quintet::mhd {
namespace {

void write_primitives(const Flow& flow, const Gas& gas, const Array1<double>& primitives) {
  const BlockReader reader = flow.reader(flow.state());
  for_each_cell(
      "mhd::primitives", flow.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        const BlockReader::CellRef u = reader.inside(block, cell);
        double* w = &primitives(reader.layout.at(block, 0, cell));
        write_cell(w, u.variable_stride, read_primitive(u.address, u.variable_stride, gas), gas);
        for (int v = gas.first_scalar(); v < gas.variables(); ++v) {
          w[v * u.variable_stride] = u[v] / u[variable::density];
        }
      });
}

Array2<double> levels_of(const BlockMesh& mesh) {
  const int count = mesh.cells_per_block();
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const auto levels = uninitialised<Array2<double>>("mhd::levels", 1, blocks.size() * count);
  Kokkos::parallel_for(
      "mhd::levels", Range(0, static_cast<std::int64_t>(levels.size())),
      KOKKOS_LAMBDA(std::int64_t cell) {
        const std::int64_t block = cell / count;
        levels(0, cell) = blocks(block).level;
      });
  return levels;
}

}  // namespace

std::vector<FieldDeclaration> declare_fields(const Options& options, const Model& model) {
  std::vector<FieldDeclaration> fields{{"density", dimensions::density},
                                       {"pressure", dimensions::pressure},
                                       {"velocity", dimensions::speed, vector_components()}};
  if (options.gas.magnetic)
    fields.push_back({"magnetic_field", dimensions::magnetic_field, vector_components()});
  for (const std::string& name : options.scalar_names) fields.push_back({name});
  if (model.blocks.levels > 0) fields.push_back({"level", dimensions::none});
  fields.push_back(
      {.name = "temperature", .dimension = dimensions::speed.power(2), .is_default = false});
  return fields;
}

Field temperature_field(const std::vector<Field>& fields) {
  const Array2<const double> density = std::ranges::find(fields, "density", &Field::name)->values;
  const Array2<const double> pressure = std::ranges::find(fields, "pressure", &Field::name)->values;
  const auto values = uninitialised<Array2<double>>("mhd::temperature", 1, density.size());
  Kokkos::parallel_for(
      "mhd::temperature", Range(0, static_cast<std::int64_t>(values.size())),
      KOKKOS_LAMBDA(std::int64_t cell) { values(0, cell) = pressure(0, cell) / density(0, cell); });
  return {"temperature", "", dimensions::speed.power(2), values};
}

std::vector<Field> output_fields(Flow& flow, const Options& options, BoxGather* gather) {
  const Gas& gas = options.gas;
  const BlockMesh& mesh = flow.mesh();
  const bool is_refined = gather == nullptr;
  write_primitives(flow, gas, flow.work_array(0));
  const Array2<double> all =
      is_refined ? pack_blocks(mesh, flow.layout(), flow.work_array(0), 0, gas.variables())
                 : gather->run(flow.work_array(0));
  std::vector<Field> fields;
  const auto add = [&](const std::string& name, const Dimension& dimension, int first, int count) {
    fields.push_back(
        {name, "", dimension, Kokkos::subview(all, std::pair(first, first + count), Kokkos::ALL)});
    if (count == 3) fields.back().components = vector_components();
  };
  add("density", dimensions::density, variable::density, 1);
  add("pressure", dimensions::pressure, variable::energy, 1);
  add("velocity", dimensions::speed, variable::momentum, 3);
  if (gas.magnetic) add("magnetic_field", dimensions::magnetic_field, variable::field, 3);
  for (int i = 0; i < gas.scalars; ++i)
    add(options.scalar_names[i], dimensions::none, gas.first_scalar() + i, 1);
  if (is_refined) fields.push_back({"level", "", dimensions::none, levels_of(mesh)});
  return fields;
}

}  // namespace quintet::mhd
