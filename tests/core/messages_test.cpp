#include "core/messages.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/narrow.hpp"

namespace quintet {
namespace {

/// More than go in one message.
constexpr int long_count = (1 << 24) + 5;

TEST(Messages, ALongListArrivesWholeAndInOrder) {
  const Communicator world;
  std::vector<double> list(long_count);
  std::iota(list.begin(), list.end(), 0.0);
  std::vector<std::vector<double>> outgoing(world.size());
  if (world.is_root()) outgoing.back() = list;
  const auto incoming = exchange_lists(world, outgoing);
  EXPECT_TRUE(world.rank() + 1 == world.size() ? incoming[0] == list : incoming[0].empty());
}

TEST(Messages, ALongSumReachesItsEnd) {
  const Communicator world;
  std::vector<double> values(long_count, 1.0);
  world.sum(values);
  EXPECT_EQ(std::ranges::count(values, 1.0 * world.size()), long_count);
}

TEST(Narrow, RefusesWhatDoesNotFit) {
  EXPECT_EQ(narrow(std::size_t{2147483647}, "cells"), 2147483647);
  EXPECT_THROW(static_cast<void>(narrow(std::int64_t{1} << 31, "cells")), InputError);
}

}  // namespace
}  // namespace quintet
