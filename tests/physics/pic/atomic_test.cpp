#include <gtest/gtest.h>

#include <map>

#include "physics/pic/atomic/rate_tables.hpp"
#include "physics/pic/pointwise/adk.hpp"
#include "physics/pic/pointwise/coulomb.hpp"

namespace quintet::pic {
namespace {

using Vector = Triple<double>;

TEST(Coulomb, FewSlowPairsAreLeftWithMoreThanAReversal) {
  // In a Maxwellian plasma, pairs of speed g exchange energy in proportion to g exp(-3 g^2 / 2
  // rms^2).
  constexpr double rms = 0.01;
  for (const double typical : {1e-4, 0.0049, 0.1, 3.0, 100.0}) {
    const PairSampling sampling(typical * rms * rms * rms, /*ceiling_part=*/1e30, rms);
    double lost = 0;
    for (int i = 0; i < 4000; ++i) {
      const double g = (i + 0.5) * 1e-3;
      const double count = sampling.rounds > 1 ? sampling.collisions({g * rms, 0, 0}) : 1;
      const double kept = std::min(1.0, 2 * count * g * g * g / typical);
      lost += 3e-3 * g * std::exp(-1.5 * g * g) * (1 - kept);
    }
    EXPECT_LT(lost, 0.02) << typical;
  }
}

TEST(Coulomb, APairKeepsItsEnergyAndMomentum) {
  Random random{3};
  for (int trial = 0; trial < 200; ++trial) {
    const double size = trial % 2 == 0 ? 0.01 : 30;
    const auto vector = [&] {
      return size * Vector{random() - 0.5, random() - 0.5, random() - 0.5};
    };
    const std::array before{vector(), vector()};
    const CollisionPair pair(1, before[0], 7, before[1]);
    const Vector turned = deflected(pair.momentum, 0.3, random());
    EXPECT_NEAR(dot(turned, pair.momentum) / (pair.momentum_size * pair.momentum_size), 0.3, 1e-14);
    const auto after = pair.in_lab(turned);
    const Vector change = after[0] - before[0] + 7.0 * (after[1] - before[1]);
    EXPECT_LT(std::sqrt(dot(change, change)), 1e-11 * size);
    EXPECT_NEAR((kinetic_energy(after[0]) + 7 * kinetic_energy(after[1])) /
                    (kinetic_energy(before[0]) + 7 * kinetic_energy(before[1])),
                1, 1e-12);
  }
}

TEST(AdkRate, NeverSlowsInAStrongerField) {
  const AdkRate law = AdkRate::for_ion(97.8901, 14.53413, 5);
  for (double field = 1e9; field < 1e17; field *= 1.5)
    EXPECT_GE(law.rate(1.5 * field), law.rate(field));
  EXPECT_GT(law.rate(1e17), 1e16);
}

TEST(EnergySharing, SamplesItsOwnDensity) {
  Random random{4};
  for (const double total : {0.1, 20.0, 3000.0}) {
    const EnergySharing sharing(10, total);
    constexpr int count = 200000;
    double norm = 0;
    double mean = 0;
    double sampled = 0;
    for (int i = 0; i < count; ++i) {
      const double a = total / 2 * (i + 0.5) / count;
      const double share =
          sharing.density_over_states(a) * std::sqrt(a * (total - a)) * total / count;
      norm += share;
      mean += share * std::sqrt(a);
      sampled += std::sqrt(sharing.sample_slower(random)) / count;
    }
    EXPECT_NEAR(norm, 1, 1e-4);
    EXPECT_NEAR(sampled / mean, 1, 0.01);
  }
}

TEST(Atom, GroundLevelsHaveTheWeightsOfTheirConfigurations) {
  const Atom nitrogen(std::ranges::find(built_in_elements(), "N", &Element::symbol)->potentials);
  std::vector<double> weights;
  for (const Level& level : nitrogen.levels) weights.push_back(std::round(level.weight));
  EXPECT_EQ(weights, (std::vector<double>{20, 15, 6, 1, 2, 1, 2, 1}));
  EXPECT_EQ(nitrogen.impacts[0].lotz_electrons, 3);
  EXPECT_EQ(nitrogen.impacts[3].lotz_electrons, 2);
}

TEST(Atom, EveryElementUpToUraniumIsComplete) {
  const std::vector<Element>& elements = built_in_elements();
  ASSERT_EQ(elements.size(), 92U);
  for (int protons = 1; protons <= 92; ++protons) {
    const Element& element = elements[protons - 1];
    ASSERT_EQ(std::ssize(element.potentials), protons);
    EXPECT_TRUE(std::ranges::is_sorted(element.potentials)) << element.symbol;
    // The last electron has Dirac's energy, but for the Lamb shift and the size of the nucleus.
    const double dirac = 1 - std::sqrt(1 - std::pow(protons * si::fine_structure, 2));
    EXPECT_NEAR(element.potentials.back() / (dirac * electron_rest_ev), 1, 4e-3) << element.symbol;
    for (const Impact& impact : Atom(element.potentials).impacts)
      EXPECT_TRUE(impact.lotz_electrons >= 1 && impact.lotz_electrons <= 14) << element.symbol;
  }
  // Iron is 3d6 4s2, and loses its 4s electrons first.
  const Atom iron(elements[25].potentials);
  EXPECT_NEAR(iron.levels[0].weight, 210, 1e-9);
  EXPECT_EQ(iron.impacts[0].lotz_electrons, 2);
  EXPECT_EQ(iron.impacts[2].lotz_electrons, 6);
}

TEST(Atom, InnerSubshellsHaveTheirMeasuredBindingEnergies) {
  // The energies are those of free atoms, from photoelectron spectra. Screening by hydrogen-like
  // orbits is good to about a third, and far better for the K shell.
  const std::map<int, std::vector<CrossSectionPoint>> measured{
      {10, {{48.5, 2}, {870, 2}}},
      {11, {{38.1, 6}, {71, 2}, {1079, 2}}},
      {18, {{29.2, 2}, {249, 6}, {326, 2}, {3206, 2}}},
      {36, {{27.5, 2}, {94, 10}, {217, 6}, {293, 2}, {1696, 6}, {1925, 2}, {14327, 2}}}};
  for (const auto& [protons, subshells] : measured) {
    const auto found = Atom(built_in_elements()[protons - 1].potentials).impacts[0].inner_subshells;
    ASSERT_EQ(found.size(), subshells.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i].energy / subshells[i].energy, 1, i + 1 < found.size() ? 1.0 / 3 : 0.05);
      EXPECT_EQ(found[i].value, subshells[i].value);
    }
  }
  for (const Element& element : built_in_elements()) {
    for (const Impact& impact : Atom(element.potentials).impacts) {
      double electrons = impact.from + impact.lotz_electrons;
      for (const CrossSectionPoint& subshell : impact.inner_subshells) electrons += subshell.value;
      EXPECT_EQ(electrons, element.potentials.size()) << element.symbol << impact.from;
    }
  }
}

TEST(ImpactIonization, IsLotzsWhenSlowAndRbebWhenFast) {
  constexpr double helium = 24.587;
  const auto sigma = [](double energy) {
    return 2 * impact_ionization_cross_section(helium, energy);
  };
  for (const double energy : {24.6, 40.0, 100.0, 1000.0})
    EXPECT_NEAR(sigma(energy) / (9e-18 * std::log(energy / helium) / (energy * helium)), 1, 3e-3);
  EXPECT_NEAR(sigma(99.9999 * helium) / sigma(100.0001 * helium), 1, 1e-3);
  // From the formula of Kim, Santos and Parente, with helium's own orbital kinetic energy.
  EXPECT_NEAR(sigma(1e4) / 2.15e-22, 1, 0.005);
  EXPECT_NEAR(sigma(1e6) / 1.45e-23, 1, 0.005);
  EXPECT_NEAR(sigma(1e7) / 1.69e-23, 1, 0.005);
}

TEST(RateTables, BoundEveryRate) {
  Atom atom(built_in_elements()[1].potentials);
  atom.levels.push_back({"up", 0, 20, 3});
  atom.impacts.push_back(
      {0, 3, 0, {{15, 1e-21}, {23, 1e-21}, {23.1, 9e-21}, {23.2, 1e-21}, {400, 2e-21}}});
  atom.impacts.push_back({3, 1, 0, {{6, 3e-20}, {50, 1e-20}}});
  const Channels channels(atom, {});
  const std::vector<CoefficientBounds> bounds = to_host(RateTables(atom, {}).bounds);
  Random random{5};
  for (std::size_t level = 0; level < atom.levels.size(); ++level) {
    // The largest rate over its bound, for two-body and for three-body collisions.
    std::array<double, 2> closest{};
    for (int trial = 0; trial < 20000; ++trial) {
      const double partner = 1e-5 * std::pow(1e16, random());
      const double captured = 1e-5 * std::pow(1e11, random());
      std::array<double, 2> rates{};
      for (int i = channels.starts[level]; i < channels.starts[level + 1]; ++i) {
        rates[channels.all[i].process == Process::three_body ? 1 : 0] +=
            channels.all[i].coefficient(channels.points.data(), partner, captured);
      }
      const auto [two_body, three_body] = bounds[level * energy_bins + energy_bin(partner)];
      if (rates[0] > 0) closest[0] = std::max(closest[0], rates[0] / two_body);
      if (rates[1] > 0) closest[1] = std::max(closest[1], rates[1] / three_body);
    }
    for (int kind = 0; kind < (atom.levels[level].charge > 0 ? 2 : 1); ++kind) {
      EXPECT_LE(closest[kind], 1) << level;
      EXPECT_GT(closest[kind], 0.9) << level;
    }
  }
}

}  // namespace
}  // namespace quintet::pic
