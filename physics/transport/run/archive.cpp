#include "physics/transport/run/archive.hpp"

#include <fmt/format.h>

namespace quintet::transport {

void Archive::list(const std::string& name, std::vector<double>& values) {
  if (reading()) {
    values = reader_->read_list("transport." + name);
  } else {
    writer_->write_list("transport." + name, values);
  }
}

void Archive::numbers(const std::string& name, const std::vector<double*>& places) {
  std::vector<double> values;
  values.reserve(places.size());
  for (const double* place : places) values.push_back(*place);
  list(name, values);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values.at(i);
}

void Archive::array(const std::string& name, const Part& part, const Vector& memory,
                    const Place& place) {
  const IndexBox& box = part.box;
  const Block block{{part.rows, part.extents[2], part.extents[1], part.extents[0], part.inner},
                    {0, box.begin[2], box.begin[1], box.begin[0], 0},
                    {part.rows, box.extent(2), box.extent(1), box.extent(0), part.inner}};
  std::vector<double> padded = to_host(memory);
  std::vector<double> compact(part.rows * box.size() * part.inner);
  if (reading()) reader_->read_array("transport." + name, block, compact);
  auto value = compact.begin();
  for (int row = 0; row < part.rows; ++row) {
    for (std::int64_t cell = 0; cell < box.size(); ++cell) {
      for (int n = 0; n < part.inner; ++n) std::swap(*value++, padded[place(row, cell, n)]);
    }
  }
  if (reading()) {
    copy_to_device(memory, padded);
  } else {
    writer_->write_array("transport." + name, block, compact);
  }
}

void Archive::cell_rows(const std::string& name, const Array2<double>& rows) {
  if (rows.size() == 0) return;
  array(name, {rows.extent_int(0), space_->grid.local, space_->grid.whole.all().end, 1},
        Vector(rows.data(), rows.size()),
        [&](int row, std::int64_t cell, int /*n*/) { return row * rows.extent(1) + cell; });
}

void Archive::state(const Vector& state) {
  const Array3<double> moments = space_->layout.moments(state);
  for (int m = 0; m < moments.extent_int(0); ++m) {
    cell_rows(fmt::format("moment_{}", m),
              space_->layout.scalar_flux(Kokkos::subview(moments, m, Kokkos::ALL, Kokkos::ALL)));
  }
  for (int face = 0; face < 6; ++face) {
    if (space_->grid.lagged_at_edge(face / 2, face % 2)) lagged_face(state, face / 2, face % 2);
  }
}

void Archive::lagged_face(const Vector& state, int axis, int side) {
  const AngleLayout& angles = space_->angle_layout;
  Part part{space_->layout.groups() * angles.octants / 2,
            {},
            space_->grid.whole.all().end,
            angles.directions};
  part.extents[axis] = 1;
  Array3<double> flux;
  for (const auto& face : space_->layout.lagged_faces()) {
    if (face.axis != axis || face.side != side) continue;
    flux = space_->layout.lagged(state, face);
    part.box = space_->grid.local;
    part.box.begin[axis] = 0;
    part.box.end[axis] = 1;
  }
  array(fmt::format("lagged_{}", 2 * axis + side), part, Vector(flux.data(), flux.size()),
        [&](int row, std::int64_t cell, int n) {
          return (row * flux.extent(1) + cell) * flux.extent(2) + n;
        });
}

/// A group at a time, so that the copies stay small.
void Archive::angular_flux(const Array3<double>& flux) {
  const AngleLayout& angles = space_->angle_layout;
  const std::size_t group_size = flux.size() / space_->layout.groups();
  for (int g = 0; g < space_->layout.groups(); ++g) {
    array(fmt::format("angular_flux_{}", g),
          {angles.octants, space_->grid.local, space_->grid.whole.all().end, angles.directions},
          Vector(flux.data() + g * group_size, group_size),
          [&](int octant, std::int64_t cell, int n) {
            const int table = n / angles.width * angles.octants + octant;
            return (table * flux.extent(1) + cell) * angles.width + n % angles.width;
          });
  }
}

}  // namespace quintet::transport
