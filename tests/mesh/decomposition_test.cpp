#include "mesh/decomposition.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/error.hpp"

namespace quintet {
namespace {

StructuredGrid grid_of(const Index3& cells) {
  StructuredGrid grid;
  for (int axis = 0; axis < 3; ++axis) {
    grid.active[axis] = cells[axis] > 1;
    grid.edges[axis].resize(cells[axis] + 1);
    std::iota(grid.edges[axis].begin(), grid.edges[axis].end(), 0.0);
  }
  return grid;
}

TEST(Decomposition, GivesEveryCellToOneRankAndNeighboursTouch) {
  const StructuredGrid grid = grid_of({13, 7, 5});
  for (int ranks = 1; ranks <= 12; ++ranks) {
    std::vector<int> owners(grid.all().size());
    for (int rank = 0; rank < ranks; ++rank) {
      const Decomposition cut(grid, Split::blocks, ranks, rank);
      const IndexBox& box = cut.local();
      EXPECT_LE(box.size(), cut.box(0).size());
      for (std::int64_t n = 0; n < box.size(); ++n) ++owners[grid.all().number(box.cell(n))];
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(cut.box(cut.neighbour(axis, 1, true)).begin[axis],
                  box.end[axis] % grid.cells(axis));
        EXPECT_EQ(cut.neighbour(axis, 0) < 0, box.begin[axis] == 0);
      }
    }
    EXPECT_EQ(owners, std::vector(owners.size(), 1));
  }
}

TEST(Decomposition, PencilsKeepTheFirstAxisWholeIfTheyCan) {
  EXPECT_EQ(Decomposition(grid_of({80, 8, 8}), Split::blocks, 4, 0).ranks(), (Index3{4, 1, 1}));
  EXPECT_EQ(Decomposition(grid_of({80, 8, 8}), Split::pencils, 4, 0).ranks(), (Index3{1, 2, 2}));
  EXPECT_EQ(Decomposition(grid_of({1, 9, 1}), Split::pencils, 3, 0).ranks(), (Index3{1, 3, 1}));
  EXPECT_THROW(Decomposition(grid_of({4, 4, 4}), Split::pencils, 5, 0), InputError);
}

}  // namespace
}  // namespace quintet
