#include "physics/pic/plasma.hpp"

#include <algorithm>
#include <cassert>

namespace quintet::pic {

Plasma::Blocks::Blocks(const Options& options, const Communicator& ranks,
                       std::span<const double> loads)
    : mesh(options.grid, BlockTree(options.roots), ranks, loads),
      tiling(mesh, options.frame.domain) {
  IndexBox cells{{}, options.frame.domain.end};
  bool absorbs = false;
  for (int axis = 0; axis < 3; ++axis) {
    cells.end[axis] += options.pml_cells(axis, 1);
    for (const FaceBoundary& face : options.faces[axis])
      absorbs = absorbs || face.particles == FaceBoundary::Particles::absorb;
  }
  const auto is_source = [&](const Species& species) { return options.is_source(species); };
  if (absorbs && std::ranges::any_of(options.species, is_source)) with_pml.emplace(mesh, cells);
}

Plasma::Plasma(const Options& options, const Communicator& ranks, std::span<const double> loads)
    : frame(options.frame),
      options_(&options),
      blocks_(std::make_unique<Blocks>(options, ranks, loads)) {
  // A perfectly matched layer (PML) needs one split part beside each component of E and B.
  fields = make_array("pic::fields", (options.has_pml() ? 2 : 1) * variable::count);
  if (!options.external.is_empty()) external = make_array("pic::external", variable::count);
  current = make_array("pic::current", 3);
  residual = make_array("pic::residual", 1);
  if (blocks_->with_pml)
    departing.emplace("pic::departing", *blocks_->with_pml, particles::Precision::full);
  for (const Species& species : options.species) {
    stores.emplace_back("pic::" + species.name, tiling(), options.precision);
    std::vector<double> charges;
    if (species.atom) {
      for (const Level& level : species.atom->levels) charges.push_back(level.charge);
    }
    charges_.push_back(to_device("pic::charges", charges));
  }
}

SpeciesView Plasma::species_view(int species) const {
  assert(species >= 0 && species < species_count());
  const Species& own = options_->species[species];
  return {stores[species].arrays(),
          tiling().tiles().data(),
          tiling().size(),
          own.mass,
          own.charge,
          own.atom ? charges_[species].data() : nullptr};
}

std::string Plasma::describe_position(const Index3& cell, const Vector3& offset) const {
  return name_point(options_->model->grid, frame.point(cell, offset, /*time=*/0));
}

void Plasma::redistribute(std::span<const double> loads) {
  assert(std::ssize(loads) == mesh().tree().size());
  auto next = std::make_unique<Blocks>(*options_, ranks(), loads);
  for (PaddedArray* array : {&fields, &external, &current, &residual}) {
    if (array->layout.variables > 0) *array = quintet::redistribute(mesh(), *array, next->mesh);
  }
  for (particles::Store& store : stores) migration.redistribute(store, next->tiling);
  if (departing) migration.redistribute(*departing, next->with_pml.value());
  blocks_ = std::move(next);
}

}  // namespace quintet::pic
