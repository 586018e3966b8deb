#include "physics/mhd/tally_kernels.hpp"

#include "mesh/blocks/block_reduction.hpp"
#include "physics/mhd/formula_inputs.hpp"

namespace quintet::mhd {
namespace {

/// The distance from the curved or oblique surface of a shape; negative inside.
KOKKOS_INLINE_FUNCTION double signed_distance(const Shape& shape, const Vector3& point) {
  if (shape.kind == ShapeKind::half_space) return shape.level(point);
  // For a round shape, level() is the squared distance from the centre or axis, less radius^2.
  return math::sqrt(math::max(shape.level(point) + shape.radius * shape.radius, 0.0)) -
         shape.radius;
}

/// The volume of a cell that is inside a shape. It is exact for faces normal to the axes. A cell
/// that another surface cuts is divided into 4 parts along each axis, and each part is weighted by
/// the signed distance of its centre.
KOKKOS_INLINE_FUNCTION double volume_inside(const Shape& shape, const BlockInfo& block,
                                            const Index3& cell, const std::array<bool, 3>& active) {
  Vector3 centre{};
  Vector3 width = block.width;
  double squares = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double low = block.position(axis, cell[axis]);
    double high = block.position(axis, cell[axis] + 1);
    if (shape.bounds.low[axis] > low || shape.bounds.high[axis] < high) {
      low = math::max(low, shape.bounds.low[axis]);
      high = math::min(high, shape.bounds.high[axis]);
      width[axis] = math::max(high - low, 0.0);
    }
    centre[axis] = 0.5 * (low + high);
    squares += active[axis] ? width[axis] * width[axis] : 0;
  }
  const double volume = width[0] * width[1] * width[2];
  if (volume == 0 || shape.kind == ShapeKind::box) return volume;
  const double distance = signed_distance(shape, centre);
  // The surface cannot cut the cell if it is more than half a diagonal from the centre.
  if (4 * distance * distance > squares) return distance < 0 ? volume : 0;

  const Index3 parts{active[0] ? 4 : 1, active[1] ? 4 : 1, active[2] ? 4 : 1};
  const int count = parts[0] * parts[1] * parts[2];
  const double part_width = math::sqrt(squares / (active[0] + active[1] + active[2])) / 4;
  double fraction = 0;
  for (int part = 0; part < count; ++part) {
    Vector3 point = centre;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] += ((cell_in(parts, part)[axis] + 0.5) / parts[axis] - 0.5) * width[axis];
    }
    fraction += lanes::clamp(0.5 - signed_distance(shape, point) / part_width, 0.0, 1.0);
  }
  return volume * fraction / count;
}

/// Sums a field times the volume inside the shape, and that volume.
struct IntegrateField {
  Array1<double> field;
  BlockLayout layout;
  Array1<BlockInfo> blocks;
  Shape shape;

  KOKKOS_FUNCTION void operator()(int block, const Index3& cell,
                                  SumsAndMax<double, 2>& reduction) const {
    const double volume = volume_inside(shape, blocks(block), cell, layout.active);
    if (volume == 0) return;
    reduction.sums[0] += volume * field(layout.at(block, 0, cell));
    reduction.sums[1] += volume;
  }
};

struct SamplePoint {
  int block = -1;  ///< -1 if another rank owns the point
  Index3 cell{};
  Vector3 position{};
};

struct SampleFormula {
  TallyFormula formula;
  BlockReader reader;
  Array1<BlockInfo> blocks;
  Array1<SamplePoint> sample_points;
  Array1<double> values;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto [block, cell, position] = sample_points(number);
    if (block < 0) return;
    const BlockInfo& info = blocks(block);
    const FormulaInputs mean(reader.at(block, cell), formula.gas);
    FormulaInputs inputs = mean;
    for (int axis = 0; axis < 3; ++axis) {
      if (!reader.layout.active[axis]) continue;
      const FormulaInputs below(reader.at(block, moved(cell, axis, -1)), formula.gas);
      const FormulaInputs above(reader.at(block, moved(cell, axis, 1)), formula.gas);
      const double offset =
          (position[axis] - info.position(axis, cell[axis] + 0.5)) / info.width[axis];
      for (int i = 0; i < FormulaInputs::first_scalar + formula.gas.scalars; ++i) {
        inputs.values[i] += offset * lanes::minmod(mean.values[i] - below.values[i],
                                                   above.values[i] - mean.values[i]);
      }
    }
    // In a corner of a cell, three steep slopes can add up to a negative density or pressure.
    if (inputs.values[variable::density] <= 0 || inputs.values[FormulaInputs::pressure] <= 0)
      inputs = mean;
    // This recomputes the temperature from the interpolated pressure and density.
    inputs.set_pressure(inputs.values[FormulaInputs::pressure]);
    values(number) = formula.formulas[formula.number](
        inputs.attached_to({position[0], position[1], position[2], formula.time, 0, formula.seed}));
  }
};

/// The blocks that reach into a box.
Array1<int> blocks_within(const BlockMesh& mesh, const Box& box) {
  std::vector<int> blocks;
  for (int block = 0; block < mesh.block_count(); ++block) {
    const BlockInfo& info = mesh.blocks()[block];
    bool overlaps = true;
    for (int axis = 0; axis < 3; ++axis) {
      overlaps &= info.position(axis, 0) < box.high[axis] &&
                  info.position(axis, mesh.cells()[axis]) > box.low[axis];
    }
    if (overlaps) blocks.push_back(block);
  }
  return temporary_copy("mhd::tally_blocks", blocks);
}

}  // namespace

std::array<double, 2> integrate(CellFormulas& formula, Flow& flow, double time,
                                const Shape& shape) {
  const BlockMesh& mesh = flow.mesh();
  const Array1<int> blocks = blocks_within(mesh, shape.bounding_box());
  // A NaN matters only inside the shape, where it reaches the sum.
  formula.write(flow, blocks, time, flow.work_array(0));
  BlockReduction<2> sums;
  sums.add<double>("mhd::integrate", mesh.cells(), blocks,
                   IntegrateField{flow.work_array(0), mesh.layout(1), mesh.device_blocks(), shape});
  return sums.total(mesh.ranks()).sums;
}

std::vector<double> sample(const TallyFormula& formula, const Flow& flow,
                           const std::vector<Vector3>& points) {
  const BlockMesh& mesh = flow.mesh();
  std::vector<SamplePoint> sample_points(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const auto found = mesh.locate(points[i]))
      sample_points[i] = {found->block, found->cell, points[i]};
  }
  const auto values = zeroed_temporary<double>("mhd::samples", std::ssize(points));
  Kokkos::parallel_for("mhd::sample", Range(0, std::ssize(points)),
                       SampleFormula{formula, flow.reader(flow.state()), mesh.device_blocks(),
                                     temporary_copy("mhd::sample_points", sample_points), values});
  std::vector<double> result = to_host(values);
  mesh.ranks().sum(result);
  return result;
}

}  // namespace quintet::mhd
