#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "io/escape.hpp"
#include "io/report/figures.hpp"
#include "io/report/scale.hpp"

namespace quintet::report {
namespace {

using Numbers = std::vector<double>;
using Labels = std::vector<std::string>;

Labels labels_of(const Numbers& values, Scale::Kind kind) {
  Labels labels;
  for (const Scale::Tick& tick : Scale(values, kind).ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(Scale, TicksAreRoundNumbers) {
  EXPECT_EQ(labels_of({0, 25}, Scale::Kind::linear), (Labels{"0", "5", "10", "15", "20", "25"}));
  EXPECT_EQ(labels_of({5e-4, 2}, Scale::Kind::logarithmic), (Labels{"0.001", "0.01", "0.1", "1"}));
  EXPECT_EQ(labels_of({1.0000001, 1.0000005}, Scale::Kind::linear)[1], "1.0000002");
}

TEST(Scale, IsLogarithmicOnlyForAWidePositiveRange) {
  EXPECT_DOUBLE_EQ(Scale(Numbers{1e-4, 1}, Scale::Kind::automatic).fraction(1e-2), 0.5);
  EXPECT_DOUBLE_EQ(Scale(Numbers{1, 3}, Scale::Kind::automatic).fraction(2), 0.5);
  EXPECT_DOUBLE_EQ(Scale(Numbers{-1, 1e-9, 1}, Scale::Kind::automatic).fraction(0), 0.5);
}

TEST(Scale, ALogarithmicOneHasPlacesForZeroAndNegativeValues) {
  EXPECT_EQ(labels_of({0, 5e-3, 2}, Scale::Kind::logarithmic),
            (Labels{"0", "0.001", "0.01", "0.1", "1"}));
  EXPECT_EQ(labels_of({-1, 0.1, 10}, Scale::Kind::logarithmic),
            (Labels{"-1", "-0.1", "0", "0.1", "1", "10"}));
  const Numbers rising{-1e-4, -1e-7, 0, 1e-14, 1e-7, 1};
  for (const auto kind : {Scale::Kind::automatic, Scale::Kind::logarithmic}) {
    const Scale scale(rising, kind);
    EXPECT_TRUE(scale.is_logarithmic());
    for (std::size_t i = 1; i < rising.size(); ++i)
      EXPECT_LT(scale.fraction(rising[i - 1]), scale.fraction(rising[i]));
    EXPECT_TRUE(scale.note().starts_with("Negative values reach -0.0001."));
  }
  EXPECT_EQ(Scale(Numbers{1e-4, 1}, Scale::Kind::automatic).note(), "");
}

TEST(Figure, ALongCurveKeepsItsOneNegativePoint) {
  Curve curve{.x = Numbers(100000), .y = Numbers(100000, 1)};
  std::iota(curve.x.begin(), curve.x.end(), 0.0);
  curve.y[50001] = -1;
  // The plot is 388 wide from 72, and its lowest value lies at 248.7.
  EXPECT_NE(
      figure(Plot{.y_scale = Scale::Kind::logarithmic, .curves = {curve}}).find("L266.0 248.7"),
      std::string::npos);
}

TEST(Figure, APictureTellsNegativeValuesFromZeroAndFromSmallOnes) {
  const auto pixels = [](double first) {
    const std::string html =
        figure(Picture{.axes = {{{.pixels = 4}, {}}}, .values = {first, -1e-30, 1e-6, 1}});
    return html.substr(html.find("base64"), html.find("/><image") - html.find("base64"));
  };
  EXPECT_NE(pixels(-1e-30), pixels(0));
  EXPECT_NE(pixels(0), pixels(1e-6));
  const Picture slice{.axes = {{{.pixels = 2}, {}}}, .values = {1e-6, 1}, .least = -2};
  EXPECT_NE(figure(slice).find("Negative values reach -2."), std::string::npos);
}

TEST(Figure, DrawsWhateverAFailedRunLeaves) {
  const double infinity = std::numeric_limits<double>::infinity();
  for (const Numbers& values :
       {Numbers{0, 0}, Numbers{3, 3}, Numbers{std::nan(""), infinity}, Numbers{-1e308, 1e308},
        Numbers{5e-324, 1e-323}, Numbers{0, 5e-324}, Numbers{-5e-324, 1e299}}) {
    for (const auto kind : {Scale::Kind::linear, Scale::Kind::logarithmic}) {
      const std::string plot = figure(Plot{.y_scale = kind, .curves = {{"", {1, 2}, values}}});
      EXPECT_EQ(plot.find("nan"), std::string::npos) << plot;
      EXPECT_EQ(plot.find("inf"), std::string::npos) << plot;
    }
    const std::string picture = figure(Picture{.axes = {{{.pixels = 2}, {}}}, .values = values});
    EXPECT_NE(picture.find("data:image/png;base64,iVBOR"), std::string::npos);
  }
}

TEST(EvenlySpaced, KeepsBothEnds) {
  EXPECT_EQ(evenly_spaced(64, 3), (std::vector{0, 31, 63}));
  EXPECT_EQ(evenly_spaced(2, 8), (std::vector{0, 1}));
}

TEST(Escape, TextStaysText) {
  EXPECT_EQ(escape_markup("<a b=\"&\">\x01"), "&#60;a b=&#34;&#38;&#34;&#62; ");
  EXPECT_EQ(escape_csv("plain"), "plain");
  EXPECT_EQ(escape_csv("-1.5e-3"), "-1.5e-3");
  EXPECT_EQ(escape_csv("-1+A2"), "'-1+A2");
  EXPECT_EQ(escape_csv("=SUM(A1,A2)"), "\"'=SUM(A1,A2)\"");
  EXPECT_EQ(escape_csv("a,\"b\""), "\"a,\"\"b\"\"\"");
}

}  // namespace
}  // namespace quintet::report
