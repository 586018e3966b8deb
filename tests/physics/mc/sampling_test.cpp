// The samplers that need no data file, and the statistics of batches.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "physics/common/distribution.hpp"
#include "physics/mc/neutron/kinematics.hpp"
#include "physics/mc/neutron/legendre.hpp"
#include "physics/mc/tallies/statistics.hpp"
#include "tests/support/samples.hpp"

namespace quintet::mc {
namespace {

using std::numbers::pi;

/// Successive draws from one stream, on the host.
template <class Sampler>
auto repeat(const Sampler& sampler) {
  Random random = Random::keyed(1, 0, 0);
  std::vector<decltype(sampler(random))> samples(sample_count);
  for (auto& sample : samples) sample = sampler(random);
  return samples;
}

TEST(Random, StreamsAndTheirBranchesAreUniformAndUnrelated) {
  const auto sum_of_two = [](double x) { return 1 - std::abs(x - 1); };
  EXPECT_TRUE(matches_density(repeat([](Random& random) { return random(); }), 0, 1, flat));
  EXPECT_TRUE(matches_density(repeat([](Random& random) { return random() + random(); }), 0, 2,
                              sum_of_two));
  EXPECT_TRUE(matches_density(repeat([](Random& random) { return random.branch()() + random(); }),
                              0, 2, sum_of_two));
  EXPECT_TRUE(matches_discrete(repeat([](Random& random) { return 1.0 * random.below(3); }),
                               {{0, 1}, {1, 1}, {2, 1}}));
  Random random{7};
  const double third = random.ahead(2);
  random();
  random();
  EXPECT_EQ(random(), third);
}

TEST(Directions, TheAzimuthIsAccurate) {
  for (int i = 0; i <= 1000; ++i) {
    const Azimuth azimuth = azimuth_from_uniform(i / 1000.0);
    EXPECT_NEAR(azimuth.cosine, std::cos(2 * pi * (i / 1000.0 - 0.5)), 1e-14);
    EXPECT_NEAR(azimuth.sine, std::sin(2 * pi * (i / 1000.0 - 0.5)), 1e-14);
  }
}

TEST(Directions, IsotropicAlongAnyAxis) {
  const auto directions = repeat([](Random& random) { return isotropic(random); });
  for (const Vector3& axis : {Vector3{1, 0, 0}, {0, 1, 0}, {0.48, 0.6, 0.64}}) {
    EXPECT_TRUE(matches_density(
        values_of(directions, [&](const Vector3& one) { return fused_dot(one, axis); }), -1, 1,
        flat));
  }
}

TEST(Directions, ATurnKeepsItsCosineAtAnyAzimuth) {
  const std::vector<std::array<Vector3, 3>> frames{{{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}},
                                                   {{{0, 0, -1}, {1, 0, 0}, {0, 1, 0}}},
                                                   {{{0.6, 0, -0.8}, {0.8, 0, 0.6}, {0, 1, 0}}},
                                                   {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  for (const auto& frame : frames) {
    const auto directions =
        repeat([&](Random& random) { return rotate_direction(frame[0], 0.3, random); });
    EXPECT_TRUE(matches_discrete(
        values_of(directions, [&](const Vector3& one) { return fused_dot(one, frame[0]); }),
        {{0.3, 1}}));
    EXPECT_TRUE(matches_discrete(
        values_of(directions, [](const Vector3& one) { return fused_dot(one, one); }), {{1, 1}}));
    const auto azimuth = [&](const Vector3& one) {
      return std::atan2(fused_dot(one, frame[1]), fused_dot(one, frame[2]));
    };
    EXPECT_TRUE(matches_density(values_of(directions, azimuth), -pi, pi, flat));
  }
}

TEST(Kinematics, ElasticScatteringIsALevelOfNoEnergy) {
  const EmittedNeutron elastic = scatter_at_rest(5, 12, -0.3);
  const EmittedNeutron level = to_laboratory({5 * 144.0 / 169, -0.3}, 5, 12);
  EXPECT_NEAR(elastic.energy, 5 * (1 + 144 - 24 * 0.3) / 169, 1e-14);
  EXPECT_NEAR(level.energy, elastic.energy, 1e-14);
  EXPECT_NEAR(level.cosine, elastic.cosine, 1e-14);
  EXPECT_NEAR(1 / neutron_inverse_speed(0.0253), 2.2e5, 10);
}

TEST(Kinematics, AFreeGasGivesTheKernelOfWignerAndWilkins) {
  for (const double mass : {1.0, 16.0}) {
    for (const double start : {0.2, 3.0, 40.0}) {
      const Numbers energies = repeat([&](Random& random) {
        double energy = start;
        Vector3 direction{0, 0.6, 0.8};
        const double cosine = random_cosine(random);
        scatter_off_free_gas(mass, 1, cosine, energy, direction, random);
        return energy;
      });
      const double eta = (mass + 1) / (2 * std::sqrt(mass));
      const double rho = (mass - 1) / (2 * std::sqrt(mass));
      const auto kernel = [&](double energy) {
        const double before = std::sqrt(start);
        const double after = std::sqrt(energy);
        const double sign = energy < start ? 1 : -1;
        const auto pair = [&](double a, double b, double way) {
          // In complements, which keep their digits where the exponential is large.
          const double low = eta * a - rho * b;
          const double high = eta * a + rho * b;
          return way > 0 ? std::erf(low) + std::erf(high) : std::erfc(high) - std::erfc(low);
        };
        return pair(after, before, sign) + std::exp(start - energy) * pair(before, after, -sign);
      };
      EXPECT_TRUE(matches_density(energies, 0, 1.5 * start + 16, kernel)) << mass << " " << start;
    }
  }
}

TEST(Legendre, APositiveExpansionIsSampledAsItIs) {
  const PositiveSeries series = positive_series({0.25, 0.1});
  EXPECT_TRUE(matches_density(repeat([&](Random& random) {
                                return sample_series(host_table_view(series.coefficients), random);
                              }),
                              -1, 1,
                              [](double mu) { return 1 + 0.75 * mu + 0.25 * (3 * mu * mu - 1); }));
}

TEST(Legendre, AnyOtherKeepsItsMoments) {
  // The Legendre moments of hydrogen, of a forward peak, and of a backward one.
  for (const Numbers& moments :
       {Numbers{2.0 / 3, 0.25, 0, -1.0 / 24}, {0.9, 0.81, 0.729}, {-0.7}}) {
    const PositiveSeries series = positive_series(moments);
    ASSERT_EQ(series.order, std::ssize(moments));
    const Numbers cosines = repeat([&](Random& random) {
      return sample_series(host_table_view(series.coefficients), random);
    });
    for (unsigned l = 1; l <= moments.size(); ++l) {
      const Mean mean =
          mean_of(values_of(cosines, [&](double mu) { return std::legendre(l, mu); }));
      EXPECT_NEAR(mean.value, moments[l - 1], 3.5 * mean.sigma);
    }
  }
  EXPECT_EQ(positive_series({0.9, 0}).order, 1);  // the mean square would be below the squared mean
}

struct Pick {
  AliasTable table;
  KOKKOS_FUNCTION double operator()(Random& random) const { return table(random); }
};

TEST(Tables, AnAliasTableKeepsItsWeights) {
  TableArena arena;
  const AliasTable table = make_alias_table({5, 0, 0.01, 2, 2, 0, 1}, arena);
  arena.sync_to_device();
  EXPECT_TRUE(matches_discrete(draw(Pick{table}), {{0, 5}, {2, 0.01}, {3, 2}, {4, 2}, {6, 1}}));
}

struct Misplaced {
  EnergyGrid grid;
  KOKKOS_FUNCTION double operator()(Random& random) const {
    const TableView<double> energies =
        grid.energies.slice(0, grid.energies.size - (EnergyGrid::compared_points - 1));
    const double energy =
        random() < 0.5 ? energies[random.below(energies.size - 1)] : math::exp(40 * random() - 20);
    const InterpolationPoint found = grid.find(energy);
    const InterpolationPoint searched = interpolation_point(energies, energy);
    return found.index - searched.index + found.fraction - searched.fraction;
  }
};

TEST(Tables, AnEnergyGridFindsWhatASearchDoes) {
  Numbers energies{1e-5, 1e-5, 1, 1, 2e7};
  Random random{3};
  for (int i = 0; i < 3000; ++i)
    energies.push_back(i % 2 == 0 ? 6.67 + 1e-3 * random() : std::exp(25 * random() - 10));
  std::ranges::sort(energies);
  TableArena arena;
  const EnergyGrid grid = make_energy_grid(energies, arena);
  arena.sync_to_device();
  Numbers errors = draw(Misplaced{grid});
  // Below a repeated first point, the two name different ends of an interval of no width.
  std::ranges::replace(errors, 1.0, 0.0);
  EXPECT_TRUE(matches_discrete(errors, {{0, 1}}));
}

TEST(Spectra, WattsShareIsThatOfItsSamples) {
  for (const double b : {0.0, 2.249}) {
    const Spectrum watt{.kind = Spectrum::Kind::watt, .a = 0.988, .b = b};
    const auto share = [&](Random& random) {
      return watt.cumulative_fraction(sample_watt(0.988, b, 1e3, random));
    };
    EXPECT_TRUE(matches_density(repeat(share), 0, 1, flat));
  }
}

TEST(Statistics, TheCombinedErrorIsHonestAndLessThanEachOne) {
  Random random{5};
  const auto normal = [&] {
    return std::sqrt(-2 * std::log(random())) * azimuth_from_uniform(random()).cosine;
  };
  Numbers scores;
  Numbers sigmas;
  for (int run = 0; run < 4000; ++run) {
    CombinedEstimator estimator;
    for (int batch = 0; batch < 20; ++batch) {
      const double shared = normal();
      estimator.add({1 + 0.01 * (shared + normal()), 1 + 0.01 * (shared + normal()),
                     1 + 0.01 * (shared + normal())});
    }
    scores.push_back((estimator.result().mean.value - 1) / estimator.result().mean.sigma);
    sigmas.push_back(estimator.result().mean.sigma);
  }
  // Student's distribution with 17 degrees of freedom.
  EXPECT_TRUE(
      matches_density(scores, -9, 9, [](double t) { return std::pow(1 + t * t / 17, -9); }));
  EXPECT_LT(mean_of(sigmas).value, 0.9 * 0.01 * std::sqrt(2.0 / 20));
}

TEST(Statistics, AnExactEstimatorWinsAndEqualOnesDoNoHarm) {
  Random random{5};
  CombinedEstimator exact;
  CombinedEstimator equal;
  Numbers batches;
  for (int batch = 0; batch < 20; ++batch) {
    batches.push_back(1 + random());
    exact.add({batches.back(), 1.5, 1 + random()});
    equal.add({batches.back(), batches.back(), batches.back()});
  }
  EXPECT_NEAR(exact.result().mean.value, 1.5, 1e-12);
  EXPECT_LT(exact.result().mean.sigma, 1e-7);
  EXPECT_NEAR(equal.result().mean.value, mean_of(batches).value, 1e-14);
  EXPECT_NEAR(equal.result().mean.sigma, mean_of(batches).sigma, 1e-14);
}

}  // namespace
}  // namespace quintet::mc
