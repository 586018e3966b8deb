#include "core/exact_sum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace quintet {
namespace {

double sum_of(const std::vector<double>& values) {
  ExactSum sum;
  for (const double value : values) sum.add(value);
  return sum.value();
}

TEST(ExactSum, KeepsWhatRoundingWouldLose) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(sum_of({}), 0);
  EXPECT_EQ(sum_of({1e300, -0.1, -1e300}), -0.1);
  EXPECT_EQ(sum_of({Limits::max(), Limits::denorm_min(), -Limits::max()}), Limits::denorm_min());
  EXPECT_TRUE(std::isnan(sum_of({1, Limits::infinity()})));
}

TEST(ExactSum, DoesNotDependOnOrderOrRanks) {
  std::mt19937 random(1);
  std::vector<double> values(1000);
  long double rough = 0;
  for (double& value : values) {
    value = std::ldexp(std::normal_distribution<>()(random), static_cast<int>(random() % 80));
    rough += value;
  }
  const double whole = sum_of(values);
  EXPECT_NEAR(whole / static_cast<double>(rough), 1, 1e-14);

  std::ranges::shuffle(values, random);
  const Communicator world;
  ExactSum mine;
  for (std::size_t i = world.rank(); i < values.size(); i += world.size()) mine.add(values[i]);
  EXPECT_EQ(ExactSum::over_ranks({mine}, world).front(), whole);
}

}  // namespace
}  // namespace quintet
