// Assembles a PoissonStencil into a distributed sparse matrix, and solves it by multigrid.

#include "mesh/blocks/poisson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/linear/multigrid.hpp"
#include "core/reductions.hpp"
#include "mesh/blocks/poisson_stencil.hpp"

namespace quintet {
namespace {

/// The residual's norm is reduced by this factor, so that the ranks change only the last digits.
constexpr double poisson_tolerance = 1e-12;
constexpr int most_poisson_iterations = 20000;
/// A system of at most this many unknowns is solved directly.
constexpr int poisson_direct_rows = 128;

/// Gives each unknown to the block that holds it or is nearest to it, and numbers each rank's.
class PoissonNumbering {
 public:
  PoissonNumbering(const BlockMesh& mesh, const IndexBox& points)
      : cells_(mesh.cells()), roots_{{}, mesh.tree().roots().count}, shares_(mesh.tree().size()) {
    std::vector<std::int64_t> counts(mesh.ranks().size());
    for (int leaf = 0; leaf < mesh.tree().size(); ++leaf) {
      const Index3& place = mesh.tree()[leaf].place;
      IndexBox box = mesh.box(mesh.tree()[leaf]);
      for (int axis = 0; axis < 3; ++axis) {
        if (place[axis] == 0) box.begin[axis] = std::min(0, points.begin[axis]);
        if (place[axis] + 1 == roots_.end[axis]) box.end[axis] = points.end[axis];
      }
      const int rank = mesh.owner(leaf);
      box = box.overlap(points);
      shares_[roots_.number(place)] = {box, rank, counts[rank]};
      counts[rank] += box.size();
    }
  }

  [[nodiscard]] const IndexBox& points_of(const BlockKey& key) const {
    return shares_[roots_.number(key.place)].box;
  }
  /// The rank that owns a point, and the point's row there.
  [[nodiscard]] Ghost find(const Index3& point) const {
    Index3 place{};
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = std::clamp(point[axis] / cells_[axis], 0, roots_.end[axis] - 1);
    const Share& share = shares_[roots_.number(place)];
    return {share.rank, static_cast<int>(share.first_row + share.box.number(point))};
  }

 private:
  struct Share {
    IndexBox box;
    int rank = 0;
    std::int64_t first_row = 0;
  };

  Index3 cells_;
  IndexBox roots_;
  std::vector<Share> shares_;  ///< by the place of the block
};

/// One rank's part of the matrix. It has half of each coupling to another rank, in both directions.
struct PoissonMatrix {
  PoissonMatrix(const BlockMesh& mesh, const PaddedLayout& layout, const PoissonStencil& stencil,
                const IndexBox& stored) {
    const PoissonNumbering numbering(mesh, stencil.points());
    std::vector<PoissonStencil::Entry> entries;
    for (int block = 0; block < mesh.block_count(); ++block) {
      const IndexBox& box = numbering.points_of(mesh.key(block));
      const Index3& first = mesh.blocks()[block].first;
      const BoxIndexer indexer = layout.indexer(block).from({-first[0], -first[1], -first[2]});
      for (std::int64_t i = 0; i < box.size(); ++i) {
        const Index3 point = box.cell(i);
        places.push_back(stored.contains(point) ? indexer.at(0, point) : -1);
        if (const auto layer = stencil.layer_point(point, pattern.owned))
          layer_points.push_back(*layer);
        stencil.row(point, entries);
        add_row(entries, numbering, mesh.ranks().rank());
      }
    }
    add_ghost_rows();
  }

  SparsePattern pattern;
  std::vector<double> values;
  std::vector<std::int64_t> places;  ///< of each owned row in an array; -1 beyond an open face
  std::vector<PoissonLayerPoint> layer_points;

 private:
  void add_row(const std::vector<PoissonStencil::Entry>& entries, const PoissonNumbering& numbering,
               int rank) {
    for (const auto& [point, value] : entries) {
      const Ghost column = numbering.find(point);
      if (column.rank != rank) remote_[column].emplace_back(pattern.owned, values.size());
      pattern.columns.push_back(column.index);
      values.push_back(column.rank == rank ? value : value / 2);
    }
    pattern.offsets.push_back(static_cast<int>(values.size()));
    ++pattern.owned;
  }

  void add_ghost_rows() {
    for (const auto& [ghost, couplings] : remote_) {
      const int ghost_row = pattern.rows();
      pattern.ghosts.push_back(ghost);
      pattern.columns.push_back(ghost_row);
      values.push_back(0);
      for (const auto& [own_row, entry] : couplings) {
        pattern.columns[entry] = ghost_row;
        pattern.columns.push_back(own_row);
        values.push_back(values[entry]);
      }
      pattern.offsets.push_back(static_cast<int>(values.size()));
    }
  }

  /// For each unknown of another rank, the rows and the entries that refer to it.
  std::map<Ghost, std::vector<std::pair<int, std::size_t>>> remote_;
};

/// The entries in a row that lies at no face.
int stencil_size(const PoissonProblem& problem) {
  int size = 1;
  for (int a = 0; a < 3; ++a)
    size += (problem.tensor[a][a] != 0 ? 2 : 0) + (problem.tensor[a][(a + 1) % 3] != 0 ? 2 : 0);
  return size;
}

}  // namespace

struct PoissonSolver::System {
  System(const BlockMesh& mesh, const PaddedLayout& layout, const PoissonStencil& stencil,
         PoissonMatrix assembled)
      : ranks(mesh.ranks()),
        unknowns(stencil.points().size()),
        is_floating(stencil.is_floating()),
        places(to_device("poisson::places", assembled.places)),
        layer_points(to_device("poisson::layer_points", assembled.layer_points)),
        multigrid(ranks, assembled.pattern, assembled.values, /*passes=*/2, poisson_direct_rows),
        matrix(multigrid.prepare(std::move(assembled.values))),
        ghosts(GhostExchange::all(mesh, layout, {0, 1}, layout.depth)) {}

  Communicator ranks;
  std::int64_t unknowns;
  bool is_floating;
  Array1<std::int64_t> places;
  Array1<PoissonLayerPoint> layer_points;
  Multigrid multigrid;
  Multigrid::Matrix matrix;
  GhostExchange ghosts;
};

PoissonSolver::PoissonSolver(const BlockMesh& mesh, const PaddedLayout& layout,
                             const PoissonProblem& problem) {
  assert(mesh.tree().finest_level() == 0 && layout.variables == 1);
  const PoissonStencil stencil(problem);
  system_ = std::make_unique<System>(mesh, layout, stencil,
                                     PoissonMatrix(mesh, layout, stencil, problem.points));
}

PoissonSolver::~PoissonSolver() = default;

double PoissonSolver::bytes(const PoissonProblem& problem) {
  // Measured: the vectors of all levels, and the copies of the matrix while they are built.
  constexpr double row_bytes = 240;
  constexpr double entry_bytes = 30;
  return static_cast<double>(PoissonStencil(problem).points().size()) *
         (row_bytes + entry_bytes * stencil_size(problem));
}

Array1<PoissonLayerPoint> PoissonSolver::layer_points() const {
  return system_->layer_points;
}

double PoissonSolver::solve(const PaddedArray& array) {
  System& system = *system_;
  const Array1<std::int64_t> places = system.places;
  const Array1<double> values = array.values;
  const Vector source = system.multigrid.right_side();
  const Range rows(0, places.size());
  clear(source);
  double sum = 0;
  Kokkos::parallel_reduce(
      "poisson::read_source", rows,
      KOKKOS_LAMBDA(std::int64_t i, double& total) {
        if (places(i) >= 0) total += source(i) = values(places(i));
      },
      sum);
  const Array1<PoissonLayerPoint> layers = system.layer_points;
  assert(!system.is_floating || layers.size() == 0);
  Kokkos::parallel_for(
      "poisson::read_layers", Range(0, layers.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const PoissonLayerPoint& layer = layers(i);
        source(layer.row) = layer.source * math::sqrt(1.0 * layer.below * layer.above);
      });
  const double mean =
      system.is_floating ? system.ranks.sum(sum) / static_cast<double>(system.unknowns) : 0;
  // The source is scaled to at most 1, so that the squares in the norms cannot underflow.
  const double scale = system.ranks.max(largest_of(
      "poisson::largest_source", rows.end(),
      KOKKOS_LAMBDA(std::int64_t i) { return math::abs(source(i) - mean); }));
  fill_array(values, 0.0);
  if (scale <= 0) return mean;
  Kokkos::parallel_for(
      "poisson::scale_source", rows,
      KOKKOS_LAMBDA(std::int64_t i) { source(i) = (source(i) - mean) / scale; });

  const Vector residual(source.data(), places.size());
  const auto norm = [&] { return std::sqrt(system.ranks.sum(dot(residual, residual))); };
  const double first_norm = norm();
  const Vector potential =
      system.multigrid.solve(system.matrix, poisson_tolerance, most_poisson_iterations);
  if (const double left = norm() / first_norm;
      system.unknowns > poisson_direct_rows && !(left < 2 * poisson_tolerance)) {
    throw SolveError(
        fmt::format("Poisson's equation did not converge: {:.2g} of the residual is left", left));
  }
  Kokkos::parallel_for(
      "poisson::write_potential", rows, KOKKOS_LAMBDA(std::int64_t i) {
        if (places(i) >= 0) values(places(i)) = scale * potential(i);
      });
  system.ghosts.run(array);
  return mean;
}

}  // namespace quintet
