#include "physics/mhd/refinement_criteria.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mesh/blocks/block_reduction.hpp"
#include "mesh/blocks/refinement.hpp"
#include "physics/mhd/diagnostics.hpp"
#include "physics/mhd/formula_inputs.hpp"

namespace quintet::mhd {
namespace {

/// Writes the quantity numbered `input` in FormulaInputs as a field of one variable.
void write_input(const Flow& flow, const Gas& gas, int input, const Array1<double>& field) {
  const BlockReader reader = flow.reader(flow.state());
  const BlockLayout layout = flow.mesh().layout(1);
  for_each_cell(
      "mhd::refinement_field", flow.mesh(), KOKKOS_LAMBDA(int block, const Index3& cell) {
        const BlockReader::CellRef place = reader.inside(block, cell);
        field(layout.at(block, 0, cell)) =
            input == variable::density ? place[0] : FormulaInputs(place, gas).values[input];
      });
}

/// The reference value for the gradient of a field that may be zero (docs/mhd-methods.md, eq. 21).
/// It is the field's largest magnitude, but is kept large enough that the round-off in a gas at
/// rest, or in a vanishing component, does not trigger refinement.
double scale_of(const RefinementField& field, const Flow& flow, const Gas& gas) {
  constexpr double noise = 1e-9;
  const double largest = max_input(flow, gas, field.first, field.count);
  if (field.first >= FormulaInputs::first_scalar) return largest;
  // Only the velocity and the magnetic field come here. The velocity's reference is sqrt(p / rho).
  const bool is_field = field.first >= variable::field;
  const double reference = is_field
                               ? max_input(flow, gas, variable::field, 3)
                               : std::sqrt(max_input(flow, gas, FormulaInputs::temperature, 1));
  return std::max(largest, noise * reference);
}

}  // namespace

RefinementCriteria::RefinementCriteria(const Options& options, const BlockOptions& blocks,
                                       const StructuredGrid& grid)
    : options_(options),
      blocks_(blocks),
      always_split_(nodes_to_split(blocks.boxes, grid, options.roots)) {
  if (options.refine_where)
    where_.emplace("mhd::refine_where", std::span(&*options.refine_where, 1), options);
}

std::optional<BlockTree> RefinementCriteria::next_tree(Flow& flow, double time, bool may_coarsen) {
  if (!blocks_.is_adaptive()) return std::nullopt;
  const BlockMesh& mesh = flow.mesh();
  const Array1<double>& values = flow.work_array(0);
  RefinementTags tags(mesh, blocks_.buffer);
  if (!may_coarsen) tags.forbid_coarsening();
  if (where_) {
    const double cell_id = mesh.ranks().max(where_->write(flow, all_blocks(mesh), time, values));
    if (cell_id > 0) {
      blocks_.where->fail(
          fmt::format("is not a number in {} at t = {:g}", mesh.name_cell(cell_id), time));
    }
    tags.tag_nonzero(values);
  }
  FaceGhosts& face_ghosts = flow.single_variable_ghosts();
  for (const RefinementField& field : options_.refinement_fields) {
    const auto [first, count, is_positive] = field;
    // A scale of zero compares the gradient with the local value. A signed field that is zero
    // everywhere is skipped.
    const double scale = is_positive ? 0 : scale_of(field, flow, options_.gas);
    for (int input = first; input < first + count && (is_positive || scale > 0); ++input) {
      write_input(flow, options_.gas, input, values);
      face_ghosts.fill(values);
      tags.tag_by_gradient(face_ghosts.reader(values),
                           {blocks_.threshold, blocks_.coarsen_below, scale});
    }
  }
  BlockTree tree = tags.next_tree(blocks_.levels, always_split_);
  if (tree.leaves() == mesh.tree().leaves()) return std::nullopt;
  has_regridded_ = true;
  return tree;
}

std::vector<std::string> RefinementCriteria::idle_warnings() const {
  if (has_regridded_ || !blocks_.is_adaptive() || blocks_.fields != nullptr) return {};
  return {
      fmt::format("{}: {}: has refined no block in the whole run; check the numbers in it, "
                  "since a bare one is in code units",
                  blocks_.where->where().text(), blocks_.where->path())};
}

}  // namespace quintet::mhd
