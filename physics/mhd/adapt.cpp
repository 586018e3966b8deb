#include "physics/mhd/adapt.hpp"

#include "mesh/blocks/refinement.hpp"
#include "physics/mhd/cell_inputs.hpp"
#include "physics/mhd/survey.hpp"

namespace quintet::mhd {
namespace {

/// Writes one of CellInputs as a field of one variable.
void write_input(const Flow& flow, const Gas& gas, int input, const Array1<double>& field) {
  const BlockReader reader = flow.reader(flow.state());
  const BlockLayout layout = flow.mesh().layout(1);
  for_each_cell(
      "mhd::refinement_field", flow.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        const BlockReader::Place place = reader.inside(block, cell);
        field(layout.at(block, 0, cell)) =
            input == variable::density ? place[0] : CellInputs(place, gas).values[input];
      });
}

void write_formula(const Flow& flow, const Options& options, const DeviceExpressions& formula,
                   double time, const Array1<double>& field) {
  const BlockReader reader = flow.reader(flow.state());
  const BlockLayout layout = flow.mesh().layout(1);
  const Array1<BlockInfo> blocks = flow.mesh().device_blocks();
  const Gas gas = options.gas;
  const std::uint64_t seed = options.seed;
  for_each_cell(
      "mhd::refinement_formula", flow.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        const CellInputs inputs(reader.inside(block, cell), gas);
        field(layout.at(block, 0, cell)) =
            formula[0](inputs.at(blocks(block).point(cell, time, seed)));
      });
}

}  // namespace

Adapter::Adapter(const Options& options, const BlockOptions& blocks, const StructuredGrid& grid)
    : options_(options),
      blocks_(blocks),
      always_split_(nodes_to_split(blocks.boxes, grid, options.roots)) {
  if (options.refine_where) where_ = {"mhd::refine_where", std::span(&*options.refine_where, 1)};
}

std::optional<BlockTree> Adapter::next_tree(Flow& flow, double time, bool may_coarsen) const {
  if (!blocks_.is_adaptive()) return std::nullopt;
  const BlockMesh& mesh = flow.mesh();
  const Array1<double>& values = flow.spare(0);
  RefinementTags tags(mesh, blocks_.buffer);
  if (!may_coarsen) tags.keep_all();
  if (options_.refine_where) {
    write_formula(flow, options_, where_, time, values);
    tags.tag_nonzero(values);
  }
  Halo halo("mhd::refinement_halo", mesh, 1, 1, {}, prolong_linearly);
  for (const auto& [first, count, is_positive] : options_.refinement_fields) {
    const double scale = is_positive ? 0 : largest_input(flow, options_.gas, first, count);
    for (int input = first; input < first + count && (is_positive || scale > 0); ++input) {
      write_input(flow, options_.gas, input, values);
      halo.fill(values);
      tags.tag_steep(halo.reader(values), {blocks_.threshold, blocks_.coarsen_below, scale});
    }
  }
  BlockTree tree = tags.next_tree(blocks_.levels, always_split_);
  if (tree.leaves() == mesh.tree().leaves()) return std::nullopt;
  return tree;
}

}  // namespace quintet::mhd
