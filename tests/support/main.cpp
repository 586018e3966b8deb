// The main of every unit test: each rank runs every test, and a failure on any rank fails the run.

#include <gtest/gtest.h>

#include "core/communicator.hpp"
#include "core/runtime.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const quintet::MpiScope mpi;
  const quintet::Communicator world;
  // Two threads on a lone rank exercise the threaded loops on a machine of any size.
  const quintet::KokkosScope kokkos(world, world.size() == 1 ? 2 : 0);
  return world.any(RUN_ALL_TESTS() != 0) ? 1 : 0;
}
