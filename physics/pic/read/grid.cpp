#include <fmt/format.h>

#include <cassert>
#include <cmath>

#include "io/grid_axes.hpp"
#include "physics/common/particles/tiling.hpp"
#include "physics/pic/read/sections.hpp"

// Reads the mesh, the boundary conditions and the time step, and chooses the size of the blocks.

namespace quintet::pic {

bool Options::has_pml() const {
  for (int axis = 0; axis < 3; ++axis) {
    if (pml_cells(axis, 0) + pml_cells(axis, 1) > 0) return true;
  }
  return false;
}

void Options::set_block_size(const Index3& block_cells) {
  assert(frame.dimensions >= 1 && frame.dimensions <= 3);
  block = block_cells;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    roots.count[axis] =
        (frame.domain.end[axis] + pml_cells(axis, 1) + block[axis] - 1) / block[axis];
    roots.active[axis] = true;
    roots.periodic[axis] = faces[axis][0].fields == FaceBoundary::Fields::periodic;
    grid.active[axis] = true;
    grid.edges[axis].clear();
    for (int node = 0; node <= roots.count[axis] * block[axis]; ++node) {
      grid.edges[axis].push_back(frame.corner[axis] +
                                 (node - frame.domain.begin[axis]) * frame.cell_size[axis]);
    }
  }
}

namespace sections {
namespace {

using deck::Value;

/// A block is at least as wide as the ghost cells of its neighbours are deep.
constexpr int least_block = 3;

void check_model(const Value& deck, const Model& model) {
  if (model.grid.dimensions() == 0) deck["pic"].fail("needs a `mesh` with at least one axis");
  for (const int axis : active_axes(model.grid)) {
    if (!is_uniform(model.grid, axis))
      deck["mesh"][axis_name(axis)].fail("pic needs cells of one width along each axis");
  }
  if (deck.has("tallies")) deck["tallies"].fail("pic has none; use pic.histograms or `output`");
  for (const char* key : {"domain", "sources", "regions"}) {
    if (deck.has(key))
      deck[key].fail("pic has no use for this section; remove it. pic.species places the plasma");
  }
  if (!model.time) deck["pic"].fail("needs a `time` section, such as time: {end: 100 fs}");
}

FaceBoundary read_face(const Boundary& boundary) {
  if (boundary.kind == BoundaryKind::periodic) return {};
  FaceBoundary face{FaceBoundary::Fields::absorb, FaceBoundary::Particles::absorb};
  const Value* entry = boundary.entry;
  if (entry == nullptr) return face;
  const auto word = [&](const char* key) {
    return (*entry)[entry->has(key) ? key : "type"].text();
  };
  if (entry->has("fields") || entry->has("type")) {
    if (word("fields") == "conductor" || word("fields") == "reflect")
      face.fields = FaceBoundary::Fields::conductor;
  }
  if (entry->has("particles") || entry->has("type")) {
    if (word("particles") == "reflect") face.particles = FaceBoundary::Particles::reflect;
  }
  return face;
}

/// Returns the time step in s: the deck's, or a fraction `cfl` of the Courant limit.
double read_step(const Value& section, const TimeOptions& time, const SolverFrame& frame) {
  const double limit = frame.courant_limit();
  if (!time.step) {
    if (time.cfl > 1)
      section["cfl"].fail(
          "is above the Courant limit, where the fields would blow up; use at most 1");
    return time.cfl.value_or(0.95) * limit;
  }
  if (time.cfl)
    section["step"].fail("cannot go with `cfl`; remove one (time.cfl=null in an override)");
  if (time.step->growth != 1)
    section["step"].fail("pic keeps one step throughout; give a single number");
  if (time.step->first > limit * (1 + 1e-12)) {
    section["step"].fail(
        fmt::format("{:.6g} s is above the Courant limit of this mesh, {:.6g} s; shorten it, or "
                    "give `cfl` in its place",
                    time.step->first, limit));
  }
  return time.step->first;
}

/// Returns a block size of whole tiles that divides `cells`, if there is one within a factor of two
/// of `aim`; else `aim` itself.
int whole_tiles_near(double aim, int tile, int cells) {
  auto best = static_cast<int>(aim);
  double least_factor = 2.01;  // just above 2, so that a factor of exactly 2 is accepted
  for (int size = tile; size <= 2 * aim; size += tile) {
    const double factor = std::max(size / aim, aim / size);
    if (cells % size != 0 || factor >= least_factor) continue;
    best = size;
    least_factor = factor;
  }
  return best;
}

/// Blocks are small enough to share among ranks, yet do not depend on how many there are. Where an
/// axis is not periodic, cells are added at its high end until any size divides it.
Index3 choose_block_size(const Value& mesh, const Options& options) {
  constexpr double wanted_blocks = 64;
  // The least and the most cells to aim for along a block's edge, in 1D, 2D and 3D.
  constexpr std::array<std::array<double, 2>, 3> sizes{{{64, 512}, {32, 128}, {16, 32}}};
  const SolverFrame& frame = options.frame;
  const auto [least, most] = sizes.at(frame.dimensions - 1);
  const double cells =
      1.0 * frame.domain.extent(0) * frame.domain.extent(1) * frame.domain.extent(2);
  const double aim =
      std::clamp(std::pow(cells / wanted_blocks, 1.0 / frame.dimensions), least, most);

  StructuredGrid padded = options.model->grid;
  const std::vector<int> axes = active_axes(padded);
  const Value* asked = options.model->blocks.block;
  Index3 preferred{1, 1, 1};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const int axis = frame.solver_axis(axes[i]);
    int& size = preferred[axes[i]];
    const int needed = frame.domain.end[axis] + options.pml_cells(axis, 1);
    const int tile = particles::tile_shape(frame.dimensions)[axis];
    if (options.faces[axis][0].fields == FaceBoundary::Fields::periodic) {
      size = whole_tiles_near(aim, tile, needed);
      continue;
    }
    // The axis is shared evenly among blocks of at most `aim`, rounded up to whole tiles.
    size = tile * static_cast<int>(std::ceil(needed / std::ceil(needed / aim) / tile));
    if (asked != nullptr)
      size = std::max(least_block,
                      std::min(needed, asked->at(std::min(i, asked->size() - 1)).integer()));
    // Only the number of the edges matters here.
    padded.edges[axes[i]].resize((needed + size - 1) / size * size + 1);
  }
  return frame.from_deck(choose_block(mesh, padded, options.model->blocks, least_block, preferred));
}

}  // namespace

void read_grid(const Value& deck, Options& options) {
  const Model& model = *options.model;
  check_model(deck, model);
  SolverFrame& frame = options.frame;
  frame.dimensions = model.grid.dimensions();
  const std::array<bool, 3>& active = model.grid.active;
  // The solver's axes are the deck's, permuted cyclically until the mesh's axes come first.
  while (frame.dimensions < 3 && !(active[frame.deck_axis(0)] && !active[frame.deck_axis(2)]))
    ++frame.rotation;
  for (int axis = 0; axis < 3; ++axis) {
    const int of_deck = frame.deck_axis(axis);
    const std::vector<double>& edges = model.grid.edges[of_deck];
    for (const int side : {0, 1})
      options.faces[axis][side] = read_face(model.boundaries[of_deck][side]);
    frame.corner[axis] = edges.front();
    frame.cell_size[axis] = (edges.back() - edges.front()) / model.grid.cells(of_deck);
    frame.domain.begin[axis] = options.pml_cells(axis, 0);
    frame.domain.end[axis] = frame.domain.begin[axis] + model.grid.cells(of_deck);
  }
  frame.time_step = read_step(deck["time"], model.time.value(), frame);
  options.set_block_size(choose_block_size(deck["mesh"], options));
}

}  // namespace sections
}  // namespace quintet::pic
