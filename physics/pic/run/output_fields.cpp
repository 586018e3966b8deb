#include "physics/pic/diagnostics/density.hpp"
#include "physics/pic/fields/centring.hpp"
#include "physics/pic/fields/sum_and_filter.hpp"
#include "physics/pic/run/output.hpp"

// Converts E, B, J and the densities for the output files.

namespace quintet::pic {
namespace {

namespace is = dimensions;

constexpr Dimension electric_field_dimension = is::magnetic_field * is::speed;
constexpr Dimension current_density_dimension = is::current / is::area;
constexpr Dimension charge_density_dimension = is::current * is::time / is::volume;

/// Copies one scalar or vector field to the deck's cells in `box`, permuted to the deck's axes and
/// multiplied by `unit`.
Array2<double> on_deck_cells(const Plasma& plasma, const PaddedArray& array,
                             VariableRange variables, const IndexBox& box, double unit) {
  const SolverFrame frame = plasma.frame;
  const IndexBox own{frame.from_deck(box.begin) + frame.domain.begin,
                     frame.from_deck(box.end) + frame.domain.begin};
  const std::int64_t cells = box.size();
  const auto gathered = uninitialised<Array1<double>>("pic::gathered", variables.count * cells);
  gather_cells(plasma.mesh(), array, variables, own,
               {0, cells, frame.from_deck(BoxIndexer::dense(0, box).stride)}, gathered);
  const auto values = uninitialised<Array2<double>>("pic::output_values", variables.count, cells);
  const int rows = variables.count;
  Kokkos::parallel_for(
      "pic::output_field", Range(0, cells), KOKKOS_LAMBDA(std::int64_t cell) {
        for (int row = 0; row < rows; ++row)
          values(rows == 1 ? 0 : frame.deck_axis(row), cell) = unit * gathered(row * cells + cell);
      });
  return values;
}

/// Fills in the values of output fields on the deck's cells in `box`. `unit` is the SI value of the
/// solver's unit.
struct FieldOutput {
  const Plasma& plasma;
  const IndexBox& box;
  Placement placement;

  /// `offsets` are the places in the cell of the variables from `first` on, along the solver's
  /// axes.
  [[nodiscard]] Array2<double> values(const PaddedArray& array, int first,
                                      const std::vector<Vector3>& offsets, double unit) const {
    const auto count = static_cast<int>(offsets.size());
    if (placement == Placement::staggered)
      return on_deck_cells(plasma, array, {first, count}, box, unit);
    return on_deck_cells(plasma, at_cell_centres(plasma, array, first, offsets), {0, count}, box,
                         unit);
  }

  [[nodiscard]] Field vector(Field field, const PaddedArray& array, int first, double unit) const {
    const std::vector offsets{yee_offset(first), yee_offset(first + 1), yee_offset(first + 2)};
    field.values = values(array, first, offsets, unit);
    field.components = vector_components();
    if (placement == Placement::staggered) field.centring = offsets;
    return field;
  }

  /// Deposits the number density of one species, or with -1 the charge density of all but test
  /// species.
  [[nodiscard]] Field density(Field field, int species, double unit) const {
    const Options& options = plasma.options();
    PaddedArray array = plasma.make_array("pic::density", 1);
    for (int i = 0; i < plasma.species_count(); ++i) {
      if (i == species) deposit_density(plasma, i, Density::number, array);
      if (species < 0 && !options.species[i].is_test)
        deposit_density(plasma, i, Density::charge, array);
    }
    SumAndFilter(plasma, /*variables=*/1, species < 0 ? options.smoothing : 0).run(array);
    const std::vector<Vector3> corner(1);
    field.values = values(array, /*first=*/0, corner, unit);
    if (placement == Placement::staggered) field.centring = corner;
    return field;
  }
};

}  // namespace

std::vector<FieldDeclaration> declare_fields(const Options& options) {
  std::vector<FieldDeclaration> fields{
      {"electric_field", electric_field_dimension, vector_components()},
      {"magnetic_field", is::magnetic_field, vector_components()},
      {"current_density", current_density_dimension, vector_components()},
      {"charge_density", charge_density_dimension}};
  for (const Species& species : options.species)
    fields.push_back({species.name + "_density", is::none / is::volume});
  return fields;
}

EdPicAttributes ed_pic_attributes(const Options& options) {
  // These follow the order of FaceBoundary::Fields and FaceBoundary::Particles.
  constexpr std::array fields{"periodic", "open", "reflecting"};
  constexpr std::array particles{"periodic", "absorbing", "reflecting"};
  EdPicAttributes methods{
      .field_solver = "Yee",
      .smoothing_passes = options.smoothing,
      .shape = options.shape,
      .interpolation = options.gather.is_linear ? "uniform" : "energyConserving"};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      const FaceBoundary& face = options.faces[options.frame.solver_axis(axis)][side];
      methods.field_boundaries[axis][side] = fields.at(static_cast<int>(face.fields));
      methods.particle_boundaries[axis][side] = particles.at(static_cast<int>(face.particles));
    }
  }
  return methods;
}

std::vector<Field> output_fields(const Plasma& plasma, const std::vector<std::string>& names,
                                 const IndexBox& box, double lag, Placement placement) {
  const SolverFrame& frame = plasma.frame;
  const FieldOutput output{plasma, box, placement};
  const double charge_unit = si::elementary_charge * frame.density_unit();
  const auto is_wanted = [&](const std::string& name) {
    return std::ranges::count(names, name) > 0;
  };
  std::vector<Field> fields;
  if (is_wanted("electric_field")) {
    fields.push_back(output.vector({.name = "electric_field",
                                    .unit = "V/m",
                                    .dimension = electric_field_dimension,
                                    .standard_name = "E"},
                                   plasma.fields, variable::electric, frame.electric_unit()));
  }
  if (is_wanted("magnetic_field")) {
    fields.push_back(output.vector({.name = "magnetic_field",
                                    .unit = "T",
                                    .dimension = is::magnetic_field,
                                    .standard_name = "B"},
                                   plasma.fields, variable::magnetic, frame.magnetic_unit()));
  }
  if (is_wanted("current_density")) {
    fields.push_back(output.vector({.name = "current_density",
                                    .unit = "A/m2",
                                    .dimension = current_density_dimension,
                                    .time_offset = -lag,
                                    .standard_name = "J"},
                                   plasma.current, /*first=*/0, charge_unit * si::light_speed));
  }
  if (is_wanted("charge_density")) {
    fields.push_back(output.density({.name = "charge_density",
                                     .unit = "C/m3",
                                     .dimension = charge_density_dimension,
                                     .standard_name = "rho"},
                                    /*species=*/-1, charge_unit));
  }
  for (int i = 0; i < plasma.species_count(); ++i) {
    const std::string name = plasma.options().species[i].name + "_density";
    if (is_wanted(name))
      fields.push_back(
          output.density({name, "1/m3", is::none / is::volume}, i, frame.density_unit()));
  }
  return fields;
}

}  // namespace quintet::pic
