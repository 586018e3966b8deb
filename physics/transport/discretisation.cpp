#include "physics/transport/discretisation.hpp"

#include "core/pack.hpp"

namespace quintet::transport {
namespace {

/// In an infinite medium no direction differs from another.
std::vector<Direction> directions_for(const SweepGrid& grid, const Options& options) {
  return first_octant(grid.infinite ? QuadratureOptions{.order = 2} : options.quadrature,
                      grid.dimensions);
}

}  // namespace

Shapes::Shapes(const Model& model, const Decomposition& decomposition, const Options& options)
    : grid(model, decomposition),
      harmonics{grid.dimensions, grid.infinite ? 0 : options.scattering_order},
      directions(directions_for(grid, options)),
      angle_layout(static_cast<int>(directions.size()), grid.dimensions),
      layout(grid, angle_layout, model.groups, harmonics.count()) {}

Discretisation::Discretisation(const Model& model, const Decomposition& decomposition,
                               const Communicator& ranks, const Options& options,
                               const CellPieces& pieces)
    : Shapes(model, decomposition, options),
      communicator(ranks),
      partition(decomposition),
      angles(directions, angle_layout, harmonics),
      medium(model.materials, pieces, layout.stride()),
      total(medium.mix("transport::total", &Material::total)) {
  if (grid.infinite && options.mode != Mode::transient) {
    // Libraries have unused groups with no cross section, where the flux would be 0 / 0.
    std::vector<double> values = to_host(total);
    std::ranges::replace(values, 0.0, 1.0);
    copy_to_device(total, values);
  }
  std::vector<double> cell_volumes = grid.volumes();
  cell_volumes.resize(layout.stride());
  volumes = to_device("transport::volumes", cell_volumes);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    areas[axis] = to_device("transport::areas", grid.face_areas(axis));
  }
}

FaceValues Discretisation::open_faces(const std::string& label) const {
  FaceValues values;
  for (int face = 0; face < 6; ++face) {
    if (!grid.at_edge(face / 2, face % 2) || !grid.open(face / 2, face % 2)) continue;
    values[face] = Array2<double>(label, layout.groups(), grid.face_cells(face / 2));
  }
  return values;
}

std::array<double, 6> Discretisation::face_integrals(const FaceValues& density,
                                                     const FaceValues* factor) const {
  std::array<double, 6> sums{};
  for (int face = 0; face < 6; ++face) {
    const Array2<double>& first = density[face];
    const Array2<double> second = factor != nullptr ? (*factor)[face] : Array2<double>();
    if (first.size() == 0) continue;
    const Vector area = areas[face / 2];
    Kokkos::parallel_reduce(
        "transport::face_integral", Range(0, area.size()),
        KOKKOS_LAMBDA(std::int64_t cell, double& sum) {
          for (int g = 0; g < first.extent_int(0); ++g) {
            sum += area(cell) * first(g, cell) * (second.size() > 0 ? second(g, cell) : 1);
          }
        },
        sums[2 * grid.deck_axis[face / 2] + face % 2]);
  }
  communicator.sum(sums);
  return sums;
}

double Discretisation::integral(const Array2<double>& density, const Array2<double>& factor) const {
  const Vector volume = volumes;
  const bool has_factor = factor.size() > 0;
  double result = 0;
  Kokkos::parallel_reduce(
      "transport::integral", Range(0, layout.stride() / pack_width),
      KOKKOS_LAMBDA(std::int64_t pack, double& sum) {
        const std::int64_t cell = pack * pack_width;
        Pack column{};
        for (int g = 0; g < density.extent_int(0); ++g) {
          const Pack value = load(&density(g, cell));
          column += has_factor ? value * load(&factor(g, cell)) : value;
        }
        sum += sum_lanes(column * load(&volume(cell)));
      },
      result);
  return communicator.sum(result);
}

}  // namespace quintet::transport
