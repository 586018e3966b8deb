// The schema and the reader of `mesh.block` and `mesh.refine`: the size of a mesh's blocks, and its
// static and adaptive mesh refinement (AMR).

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/read/sections.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// Cells are numbered along an axis with an int.
constexpr double max_finest_cells = 1 << 30;

schema::Schema refine_schema() {
  using schema::defaulted, schema::integer, schema::map, schema::number, schema::optional;
  const schema::Schema region =
      map({schema::required("box", box_schema(), "The box to refine."),
           optional("level", integer().at_least(0),
                    "The refinement level of this box; by default `levels`.")});
  return map({
      schema::required("levels", integer().at_least(0).at_most(24),
                       "The largest number of refinement levels above the root mesh. Each level "
                       "halves the cell width."),
      optional("regions", schema::one_or_list(region),
               "Static refinement: boxes that are refined throughout the run."),
      optional("fields", schema::one_or_list(schema::text()).not_empty(),
               "Adaptive refinement: refine where the change of any of these fields across a cell "
               "exceeds `threshold`."),
      defaulted("threshold", number().above(0), "0.1",
                "The relative change across a cell above which `fields` cause refinement. For "
                "density, pressure and temperature it is relative to the local value; for any "
                "other field, to its largest magnitude on the mesh."),
      optional("coarsen_below", number().at_least(0),
               "Blocks are coarsened where the relative change of every field is below this; by "
               "default a quarter of `threshold`."),
      optional(
          "where", schema::formula(),
          "Adaptive refinement: also refine wherever this condition is true, such as density > 5."),
      defaulted("interval", integer().at_least(1), "4",
                "The number of time steps between regrids (updates of the refinement)."),
      defaulted("buffer", integer().at_least(0), "2",
                "A block is also refined if it lies within this many cells of a cell that is "
                "tagged for refinement."),
  });
}

void read_refined_regions(const Value& regions, Model& model) {
  BlockOptions& options = model.blocks;
  for (const Value& region : regions.items()) {
    const Box box = shape(region, model).bounds;
    const Box inside = box.intersection(mesh_bounds(model.grid));
    if (std::min({inside.width(0), inside.width(1), inside.width(2)}) <= 0) {
      region.fail("lies outside the mesh; move it inside");
    }
    const Value* level = region.find("level");
    if (level != nullptr && level->integer() > options.levels) {
      level->fail(fmt::format("is above `levels`, which is {}; raise that", options.levels));
    }
    const int wanted = level != nullptr ? level->integer() : options.levels;
    if (wanted > 0) options.boxes.push_back({box, wanted});
  }
}

}  // namespace

schema::Key block_key() {
  return schema::optional("block", schema::one_or_list(schema::integer().at_least(1)).size(1, 3),
                          "The size of a mesh block in cells: one number for all axes, or one for "
                          "each. By default a suitable size is chosen.");
}

schema::Key ignored_block_key() {
  return schema::changeable(
      schema::optional("block", block_key().schema,
                       "This key is ignored, since the mesh is not divided into blocks."));
}

schema::Key refine_key() {
  return schema::changeable(schema::optional(
      "refine", refine_schema(), "Static and adaptive mesh refinement (AMR), block by block."));
}

void blocks(const Value& deck, Model& model) {
  const Value* mesh = deck.find("mesh");
  if (mesh == nullptr) return;
  BlockOptions& options = model.blocks;
  options.block = mesh->find("block");
  options.refine = mesh->find("refine");
  if (options.refine == nullptr) return;
  const Value& refine = *options.refine;
  options.levels = refine["levels"].integer();
  if (std::ldexp(std::ranges::max(model.grid.all().end), options.levels) > max_finest_cells) {
    refine["levels"].fail("the finest level would have more than 2^30 cells along an axis");
  }
  options.fields = refine.find("fields");
  options.where = refine.find("where");
  const Value* regions = refine.find("regions");
  if (regions != nullptr) read_refined_regions(*regions, model);
  if (options.levels > 0 && regions == nullptr && !options.is_adaptive()) {
    refine.fail("nothing says where to refine; add `fields`, `where` or `regions`");
  }
  options.threshold = refine["threshold"].number();
  options.coarsen_below = options.threshold / 4;
  if (const Value* below = refine.find("coarsen_below")) {
    options.coarsen_below = below->number();
    if (options.coarsen_below > options.threshold / 2) {
      below->fail("must be at most half of `threshold`, or blocks that join would split again");
    }
  }
  options.interval = refine["interval"].integer();
  options.buffer = refine["buffer"].integer();
}

}  // namespace quintet::read
