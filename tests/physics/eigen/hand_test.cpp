#include "physics/eigen/apply/hand.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>

#include "physics/eigen/apply/costs.hpp"

namespace quintet::eigen {
namespace {

/// The most of a vector that one of `ranks` fetches for a force between pairs.
double largest_share(const Space& space, int two_m, int ranks) {
  const Census census(space);
  const std::vector bases{census.basis(two_m, 1)};
  const Configurations configurations(census, bases);
  const std::vector<Term> terms = Term::all(census, bases[0], 2);
  double most = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    Lines lines(census, bases[0]);
    for (const Term& term : terms) Hand(census, term, rank, ranks).add_lines(configurations, lines);
    most = std::max(most, lines.entries() / bases[0].dimension);
  }
  std::cout << ranks << " ranks: at most " << 100 * most << "% of a vector\n";
  return most;
}

TEST(Hand, NeedsNoMoreOfAVectorThanTheEstimate) {
  std::vector<Orbit> shell = oscillator_orbits(3);
  std::erase_if(shell, [](const Orbit& orbit) { return orbit.quanta() < 3; });
  const Space manganese{.orbits = for_both_species(shell), .core = {20, 20}, .active = {5, 5}};
  const Census census(manganese);
  const Costs costs(census, census.basis(0, 1), {2});
  // The last count has more ranks than there are packs of determinants to deal.
  for (const int ranks : {8, 32, 128, 512, 4096}) {
    const double share = largest_share(manganese, 0, ranks);
    const double estimate = costs.window(ranks) / costs.dimension;
    EXPECT_LE(share, estimate);
    // It allows three times the mean and a floor, and neither should be far above the largest.
    EXPECT_LT(estimate, 4 * share);
  }
}

TEST(Hand, NeedsLessOfAVectorOnMoreRanksWithoutACore) {
  const Space lithium = Space::without_core({3, 3}, 6);
  std::vector<double> shares;
  for (const int ranks : {8, 32, 128, 512}) shares.push_back(largest_share(lithium, 2, ranks));
  EXPECT_LT(shares.back(), shares.front() / 2);
}

}  // namespace
}  // namespace quintet::eigen
