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

/// Collective. Writes a formula as a field of one variable. Returns the id of a cell in which it is
/// not a number, or zero.
double write_formula(const Flow& flow, const Options& options, const DeviceExpressions& formula,
                     double time, const Array1<double>& field) {
  const BlockMesh& mesh = flow.mesh();
  const BlockReader reader = flow.reader(flow.state());
  const BlockLayout layout = mesh.layout(1);
  const Array1<BlockInfo>& blocks = mesh.device_blocks();
  const CellIds cell_ids = mesh.cell_ids();
  const Gas gas = options.gas;
  const std::uint64_t seed = options.seed;
  BlockReduction<0> faults;
  faults.add<double>(
      "mhd::refinement_formula", mesh.cells(), all_blocks(mesh),
      KOKKOS_LAMBDA(int block, const Index3& cell, SumsAndMax<double, 0>& reduction) {
        const FormulaInputs inputs(reader.inside(block, cell), gas);
        const double value = formula[0](inputs.attached_to(blocks(block).point(cell, time, seed)));
        field(layout.at(block, 0, cell)) = value;
        if (math::isnan(value)) reduction.largest = cell_ids(block, cell);
      });
  return faults.total(mesh.ranks()).largest;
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
  if (options.refine_where) where_ = {"mhd::refine_where", std::span(&*options.refine_where, 1)};
}

std::optional<BlockTree> RefinementCriteria::next_tree(Flow& flow, double time, bool may_coarsen) {
  if (!blocks_.is_adaptive()) return std::nullopt;
  const BlockMesh& mesh = flow.mesh();
  const Array1<double>& values = flow.work_array(0);
  RefinementTags tags(mesh, blocks_.buffer);
  if (!may_coarsen) tags.forbid_coarsening();
  if (options_.refine_where) {
    if (const double cell_id = write_formula(flow, options_, where_, time, values); cell_id > 0) {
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
