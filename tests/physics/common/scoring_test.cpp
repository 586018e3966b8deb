// Tests the scoring of tallies and the rates of sources on a mesh, against exact volumes.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "mesh/decomposition.hpp"
#include "physics/common/source_cells.hpp"
#include "physics/common/tally_scorer.hpp"
#include "tests/physics/common/load_model.hpp"
#include "tests/support/refusal.hpp"

namespace quintet {
namespace {

using Json = nlohmann::ordered_json;
using Run = TallyScorer::Run;

constexpr double pin_area = std::numbers::pi * 0.16;

const std::string pins = R"(
mesh:
  x: {edges: [0, 3], cells: 30}
  y: {edges: [0, 2], cells: 14}
materials:
  fuel: {total: [1, 2], scatter: [[0.5, 0.25], [0, 1]], nu: 2, fission: [0.1, 0.4], chi: [1, 0]}
  water: {total: [1, 3]}
parts:
  pin: [{material: water}, {material: fuel, cylinder: {radius: 0.4}}]
regions:
  - {name: pool, material: water}
  - {name: core, lattice: {corner: [0, 0], pitch: [1, 1], key: {P: pin, W: water}, map: [PP, WP]}}
)";

/// The model above on this rank's cells, with a flux of 1 in group 0 and of x in group 1.
struct Problem {
  explicit Problem(const std::vector<std::string>& overrides)
      : model(load_model(pins, overrides)),
        box(Decomposition(model.grid, Split::blocks, world.size(), world.rank()).local()),
        flux("test::flux", 2, box.size() + 1) {
    std::vector<double> values(box.size() + 1, 1);
    for (std::int64_t i = 0; i < box.size(); ++i)
      values.push_back(model.grid.centre(0, box.cell(i)[0]));
    values.push_back(unbounded);  // padding, which must not be read
    copy_to_device(flux, values);
  }

  [[nodiscard]] TallyScorer scorer(Run run) const {
    return {model, box, compute_volume_fractions(model.geometry, model.grid, box), run, world};
  }

  Communicator world;
  Model model;
  IndexBox box;
  Array2<double> flux;
};

Json steady(const std::string& tally, const std::vector<double>& point_flux = {}) {
  const Problem problem({"tallies.a=" + tally});
  TallyScorer scorer = problem.scorer(Run::steady);
  scorer.score(problem.flux, point_flux);
  return tallies_to_json(scorer.results())["a"];
}

void expect_near(const Json& actual, const Json& expected) {
  ASSERT_EQ(actual.is_array(), expected.is_array()) << actual;
  ASSERT_EQ(actual.size(), expected.size()) << actual;
  if (!expected.is_array()) {
    EXPECT_NEAR(actual.get<double>(), expected.get<double>(), 1e-11);
    return;
  }
  for (std::size_t i = 0; i < expected.size(); ++i) expect_near(actual[i], expected[i]);
}

TEST(Scorer, RatesUseTheMaterialOfEachPiece) {
  const Json result = steady(
      "{by: material, energy: groups, score: [flux, total, absorption, scatter, nu_fission]}");
  const double fast = 3 * pin_area;
  const double slow = 3.5 * pin_area;
  expect_near(result["flux"]["mean"], {{fast, slow}, {6 - fast, 9 - slow}});
  expect_near(result["total"]["mean"], {{fast, 2 * slow}, {6 - fast, 3 * (9 - slow)}});
  expect_near(result["absorption"]["mean"][0], {0.25 * fast, slow});
  expect_near(result["scatter"]["mean"], {{0.75 * fast, slow}, {0, 0}});
  expect_near(result["nu_fission"]["mean"], {{0.2 * fast, 0.8 * slow}, {0, 0}});
  EXPECT_EQ(
      result["flux"]["axes"].dump(),
      R"([{"name":"material","labels":["fuel","water"]},{"name":"group","labels":["0","1"]}])");
  EXPECT_EQ(result["flux"]["unit"], "1/s");
  EXPECT_EQ(result["total"]["unit"], "1/cm/s");
}

TEST(Scorer, BinsFollowTheDeck) {
  const Json lattice = steady("{by: lattice, score: fission}")["fission"];
  expect_near(lattice["mean"], {0.3 * pin_area, 0.7 * pin_area, 0, 0.7 * pin_area});
  EXPECT_EQ(lattice["axes"][0]["labels"][2], "core[1,0]");
  const Json regions = steady("{by: region, average: true}")["flux"];
  expect_near(regions["mean"], {3.5, 2});
  EXPECT_EQ(regions["unit"], "1/cm2/s");
  expect_near(steady("{response: [2, 0]}")["response"]["mean"], Json::array({12}));
}

TEST(Scorer, ShapesAndMeshesCutCells) {
  // Half of one pin, though the box's side halves no cell.
  expect_near(
      steady("{box: {x: [0.03, 0.97], y: [1.5, 5]}, score: fission, energy: groups}")["fission"]
                                                                                     ["mean"][0][0],
      0.05 * pin_area);
  expect_near(steady("{cylinder: {radius: 0.3, center: [2.5, 1]}, average: true}")["flux"]["mean"],
              Json::array({3.5}));
  const Json mesh =
      steady("{mesh: {x: {edges: [0, 1, 4]}, y: {edges: [0, 0.5, 2]}}, score: fission}")["fission"];
  expect_near(mesh["mean"], {{0, 0.3 * pin_area}, {0.35 * pin_area, 1.05 * pin_area}});
  EXPECT_EQ(mesh["axes"][1].dump(), R"({"name":"y","edges":[0.0,0.5,2.0],"unit":"cm"})");
  EXPECT_TRUE(refuses([] { return steady("{cylinder: {radius: 1, center: [3.9, 2.9]}}"); },
                      "outside the domain"));
}

TEST(Scorer, PointsScoreTheGivenFlux) {
  const Json result =
      steady("{points: [[0.5, 1.5], [3, 2]], score: total}", {1, 10, 100, 1000})["total"];
  expect_near(result["mean"], {21, 3100});
  EXPECT_EQ(result["axes"][0]["labels"][0], "(0.5, 1.5)");
  EXPECT_EQ(result["unit"], "1/cm3/s");
}

TEST(Scorer, TimeBinsSurviveARestart) {
  const Problem problem({"tallies={binned: {time: [1, 2, 4]}, whole: {}}"});
  TallyScorer first = problem.scorer(Run::transient);
  first.accumulate(problem.flux, {}, 0, 1.5);
  TallyScorer second = problem.scorer(Run::transient);
  second.restore(first.state());
  second.accumulate(problem.flux, {}, 1.5, 5);
  const Json result = tallies_to_json(second.results());
  expect_near(result["binned"]["flux"]["mean"][0], {15, 30});
  expect_near(result["whole"]["flux"]["mean"][0], 75);
  EXPECT_EQ(result["whole"]["flux"]["unit"], "1");
  EXPECT_TRUE(refuses([&] { second.restore({}); }, "do not match"));
  EXPECT_TRUE(refuses([&] { return problem.scorer(Run::steady); }, "the run is steady"));
}

TEST(TallyResult, JsonHasSigmaAndLeavesOutLargeTallies) {
  const Model model =
      load_model(pins, {"tallies={a: {}, b: {mesh: {x: {edges: [0, 1], cells: 2e5}}}}"});
  std::vector results{blank_result(model, model.tallies[0], Score::flux, false),
                      blank_result(model, model.tallies[1], Score::flux, false)};
  results[0].sigma = {0.5};
  const Json json = tallies_to_json(results);
  EXPECT_EQ(json["a"]["flux"]["sigma"].dump(), "[0.5]");
  EXPECT_FALSE(json["b"]["flux"].contains("mean"));
}

/// The particles per second from the whole source, by group.
Json emitted(const std::string& source, double start = 0, double end = 0) {
  const Problem problem({"sources=" + source});
  const SourceCells cells =
      source_cells(problem.model, problem.model.sources[0], problem.box, problem.world);
  const std::vector<double> rates = source_rates(problem.model.sources[0], cells, start, end);
  std::vector<double> totals(2);
  for (std::size_t i = 0; i < rates.size(); ++i) totals[i / cells.cells.size()] += rates[i];
  problem.world.sum(totals);
  return totals;
}

TEST(Source, EmitsFromItsVolume) {
  expect_near(emitted("{rate_density: [1, x^4 * y]}"), {6, 2 * 243.0 / 5});
  expect_near(emitted("{rate_density: [x, 0], box: {x: [0.05, 0.25]}}"), {0.06, 0});
  expect_near(emitted("{rate_density: [1, 0], material: fuel, box: {y: [1, 2]}}"),
              {2 * pin_area, 0});
  expect_near(emitted("{rate_density: [1, 0], region: pool}"), {2, 0});
  expect_near(emitted("{rate: 8, spectrum: [3, 1], cylinder: {radius: 1}}"), {6, 2});
  EXPECT_TRUE(
      refuses([] { return emitted("{rate: [1, 1], region: pool, material: fuel}"); }, "no volume"));
  EXPECT_TRUE(
      refuses([] { return emitted("{rate_density: [sqrt(-x), 1]}"); }, "not finite in group 0"));
}

TEST(Source, IsRefusedOnEveryRankWhereItIsNegative) {
  EXPECT_TRUE(
      refuses([] { return emitted("{rate_density: [1, x - 1]}"); }, "negative in group 1 near ("));
  EXPECT_TRUE(refuses([] { return emitted("{rate: [1 - t, 1]}", 2, 2); }, "at t = 2"));
  EXPECT_GT(emitted("{rate_density: [1, 'max(0, x - 1)']}")[1], 0);
}

TEST(Source, AveragesOverTime) {
  const std::string pulse = "{rate: [t^2, 1], point: [1.05, 0.3], time: [1, 2]}";
  expect_near(emitted(pulse, 0, 4), {7.0 / 12, 0.25});
  expect_near(emitted(pulse, 1.5, 1.5), {2.25, 1});
  expect_near(emitted(pulse, 2, 3), {0, 0});
}

TEST(Source, PointOnACornerIsSharedEvenly) {
  const Model model = load_model(
      pins, {"sources=[{rate: [1, 0], point: [0.3, 1]}, {rate: [1, 0], point: [0, 2]}]"});
  const Communicator alone(MPI_COMM_SELF);
  EXPECT_EQ(source_cells(model, model.sources[0], model.grid.all(), alone).volumes,
            std::vector(4, 0.25));
  EXPECT_EQ(source_cells(model, model.sources[1], model.grid.all(), alone).volumes,
            std::vector(1, 1.0));
}

}  // namespace
}  // namespace quintet
