#include "physics/eigen/matrix/stored.hpp"

#include <algorithm>

#include "core/real_pack.hpp"
#include "core/warp.hpp"
#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {
namespace {

/// The most elements in a stretch, which is the unit in which work is shared.
constexpr std::int64_t longest = 1 << 14;

#if QUINTET_PACK_WIDTH == 1

template <int width, class Real>
void multiply(const Array1<Stretch<Real>>& stretches, const std::vector<std::size_t>& /*shares*/,
              const Spread<Real>& by_row, const Spread<Real>& by_column) {
  const Real* x_rows = by_row.input().data();
  const Real* x_columns = by_column.input().data();
  Real* y_rows = by_row.outputs().data();
  Real* y_columns = by_column.outputs().data();
  Kokkos::parallel_for(
      "eigen::apply_stored", teams(std::ssize(stretches), 128), KOKKOS_LAMBDA(const Team& team) {
        const Stretch<Real> stretch = stretches(team.league_rank());
        const std::int64_t rows = stretch.row * width;
        const std::int64_t columns = stretch.column * width;
        const int items = stretch.count * width;
        // Neighbouring elements often share a row. A warp sums those together, which needs all its
        // threads, so the loop is padded to whole warps.
        const int padded_items = (items + whole_warps - 1) / whole_warps * whole_warps;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, padded_items), [&](int k) {
          const Element<Real> element = stretch.elements[math::min(k, items - 1) / width];
          const Real value = k < items ? element.value : 0;
          const int i = element.row * width + k % width;
          const int j = element.column * width + k % width;
          const Real to_row = value * x_columns[columns + j];
          if (k < items) Kokkos::atomic_add(y_columns + columns + j, value * x_rows[rows + i]);
          if (width == 1) {
            add_with_neighbours(y_rows + rows, i, to_row);
          } else {
            Kokkos::atomic_add(y_rows + rows + i, to_row);
          }
        });
      });
}

#else

template <int width, class Real>
void add_scaled(Real* y, Real factor, const Real* x) {
  constexpr int step = std::min(width, width_of<Real>);
  if constexpr (width == 1) {
    *y += factor * *x;
  } else {
    for (int i = 0; i < width; i += step) {
      lanes::put(y + i, lanes::get<step>(y + i) + factor * lanes::get<step>(x + i));
    }
  }
}

template <int width, class Real>
void multiply(const Array1<Stretch<Real>>& stretches, const std::vector<std::size_t>& shares,
              const Spread<Real>& by_row, const Spread<Real>& by_column) {
  on_host_threads("eigen::apply_stored", worker_count(), [&](std::int64_t worker) {
    for (std::size_t s = shares[worker]; s < shares[worker + 1]; ++s) {
      const Stretch<Real> stretch = stretches(s);
      const Real* x_rows = &by_row.input()(stretch.row * width);
      const Real* x_columns = &by_column.input()(stretch.column * width);
      Real* y_rows = &by_row.outputs()(worker, stretch.row * width);
      Real* y_columns = &by_column.outputs()(worker, stretch.column * width);
      for (int k = 0; k < stretch.count; ++k) {
        const Element<Real>& element = stretch.elements[k];
        const std::size_t i = std::size_t{element.row} * width;
        const std::size_t j = std::size_t{element.column} * width;
        const Real value = element.value;
        add_scaled<width>(y_rows + i, value, x_columns + j);
        add_scaled<width>(y_columns + j, value, x_rows + i);
      }
    }
  });
}

#endif

}  // namespace

template <class Real>
StoredMatrix<Real>::StoredMatrix(const Communicator& world, const Distribution& distribution,
                                 std::vector<Panel<Real>> panels, bool for_blocks)
    : grid_(distribution),
      row_ranks_(world, grid_.rank / grid_.columns),
      column_ranks_(world, grid_.rank % grid_.columns),
      width_(for_blocks ? block_width : 1),
      by_row_(*row_ranks_, distribution, width_, worker_count()),
      by_column_(*column_ranks_, distribution, width_, worker_count()),
      panels_(std::move(panels)) {
  std::int64_t total = 0;
  for (const Panel<Real>& panel : panels_) total += std::ssize(panel.elements);
  std::vector<Stretch<Real>> stretches;
  std::int64_t done = 0;
  for (const Panel<Real>& panel : panels_) {
    const Element<Real>* next = panel.elements.data();
    for (const auto& [column_chunk, count] : panel.parts) {
      for (std::int64_t left = count; left > 0; left -= longest) {
        shares_.resize(1 + done * worker_count() / total, stretches.size());
        const auto some = static_cast<int>(std::min(left, longest));
        stretches.push_back({next, grid_.in_row(panel.row_chunk) * distribution.chunk,
                             grid_.in_column(column_chunk) * distribution.chunk, some});
        next += some;
        done += some;
      }
    }
  }
  for (Panel<Real>& panel : panels_) panel.parts = decltype(panel.parts)();
  shares_.resize(worker_count() + 1, stretches.size());
  stretches_ = to_device("eigen::stretches", stretches);
  elements_ = world.sum(total);
  bytes_ = world.sum(static_cast<std::int64_t>(total * sizeof(Element<Real>) +
                                               stretches.size() * sizeof(Stretch<Real>)));
}

template <class Real>
void StoredMatrix<Real>::apply(const Rows& x, const Rows& y) {
  for (int v = 0; v < count_of(y); ++v) clear(row(y, v));
  for (int first = 0; first < count_of(x); first += width_) {
    const int count = std::min(width_, count_of(x) - first);
    const int step = count == 1 ? 1 : block_width;
    by_row_.gather(some_rows(x, first, count), step);
    by_column_.gather(some_rows(x, first, count), step);
    if (count == 1) {
      multiply<1>(stretches_, shares_, by_row_, by_column_);
    } else {
      multiply<block_width>(stretches_, shares_, by_row_, by_column_);
    }
    for (Spread<Real>* spread : {&by_row_, &by_column_}) {
      spread->add_back(some_rows(y, first, count), step);
      // The lanes of a block that is not full have been summed too.
      if (count > 1 && count < block_width) fill_array(spread->outputs(), 0);
    }
  }
}

template <class Real>
double StoredMatrix<Real>::work_bytes(const Distribution& distribution, bool for_blocks) {
  const RankGrid grid(distribution);
  const double vectors = (for_blocks ? block_width : 1) * (1.0 + worker_count()) + 1;
  return vectors * sizeof(Real) * static_cast<double>(distribution.length) *
         (grid.rows + grid.columns);
}

template class StoredMatrix<float>;
template class StoredMatrix<double>;

}  // namespace quintet::eigen
