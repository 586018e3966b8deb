#include "physics/imc/run/fields.hpp"

namespace quintet::imc {

std::vector<FormulaInput> quantity_inputs() {
  std::vector<FormulaInput> inputs;
  inputs.reserve(CellQuantities::count);
  for (int i = 0; i < CellQuantities::count; ++i)
    inputs.push_back({CellQuantities::names[i], CellQuantities::kinds[i]});
  return inputs;
}

std::vector<FieldDeclaration> declare_fields(const Options& options) {
  std::vector<FieldDeclaration> fields;
  for (const auto& [name, dimension] : quantity_inputs()) fields.push_back({name, dimension});
  fields.push_back({"material", dimensions::none});
  if (options.groups() > 1)
    fields.push_back({"group_energy", dimensions::pressure, group_components(options.groups())});
  return fields;
}

std::vector<Field> make_fields(const CellQuantities& quantities, const Model& model,
                               const IndexBox& cells) {
  const auto first = static_cast<int>(model.grid.all().number(cells.begin));
  const int groups = quantities.radiation.layout.groups;
  const auto array = [&](int rows) { return Array2<double>("imc::field", rows, cells.size()); };
  std::vector<Field> fields;
  for (int quantity = 0; quantity < CellQuantities::count; ++quantity) {
    const Array2<double> values = array(1);
    Kokkos::parallel_for(
        "imc::output_fields", Range(0, cells.size()), KOKKOS_LAMBDA(std::int64_t i) {
          values(0, i) = quantities.evaluate(first + static_cast<int>(i), 0, groups)[quantity];
        });
    fields.push_back({CellQuantities::names[quantity], CellQuantities::units[quantity],
                      CellQuantities::kinds[quantity], values});
  }

  std::vector<double> materials(cells.size());
  for (std::int64_t i = 0; i < cells.size(); ++i)
    materials[i] = model.geometry.locate(cell_bounds(model.grid, cells.cell(i)).centre()).material;
  const Array2<double> indices = array(1);
  copy_to_device(indices, materials);
  fields.push_back({"material", "", dimensions::none, indices});
  for (const Material& material : model.materials)
    fields.back().categories.push_back(material.name);
  if (groups == 1) return fields;

  const Array2<double> spectra = array(groups);
  Kokkos::parallel_for(
      "imc::output_groups", Range(0, cells.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const RadiationTallies& radiation = quantities.radiation;
        for (int group = 0; group < groups; ++group)
          spectra(group, i) = radiation.scores(radiation.layout.track_length(first + i, group)) /
                              quantities.materials.volume(first + i);
      });
  fields.push_back({"group_energy", "erg/cm3", dimensions::pressure, spectra});
  fields.back().components = group_components(groups);
  return fields;
}

}  // namespace quintet::imc
