#include "core/expression.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "core/evaluator.hpp"
#include "core/suggest.hpp"
#include "tests/support/refusal.hpp"

namespace quintet {
namespace {

Definitions define(const std::map<std::string, std::string>& texts) {
  Definitions definitions;
  for (const auto& [name, text] : texts) definitions[name] = {text, {"define." + name}};
  return definitions;
}

CompiledExpression compile(const std::string& text, const Definitions& definitions = {}) {
  return compile_expression(text, {"deck.yaml", 3, 7}, definitions, {UnitSystem::neutron()});
}

double value(const std::string& text, const FieldPoint& point = {}) {
  return compile(text).expression(point);
}

TEST(Expression, TakesUnknownNamesAsInputsInAFormula) {
  const CompiledExpression formula =
      compile_expression("log10(hot / 2 cm) - a", {}, define({{"hot", "b * a"}, {"idle", "1"}}),
                         {.units = UnitSystem::neutron(), .is_formula = true});
  EXPECT_EQ(formula.expression.inputs(), (std::vector<std::string>{"b", "a"}));
  EXPECT_EQ(formula.definitions, std::vector<std::string>{"hot"});
  const std::array inputs{4.0, 0.0, 50.0};
  EXPECT_EQ(formula.expression.bound_to({"a", "unused", "b"})({.inputs = inputs.data()}), -2);
}

TEST(Expression, FollowsTheUsualPrecedence) {
  const std::map<std::string, double> cases{{"1 + 2 * 3", 7},
                                            {"2^3^2", 512},
                                            {"-2^2", -4},
                                            {"2**-1", 0.5},
                                            {"8 / 4 / 2", 1},
                                            {"7 - 2 - 1", 4},
                                            {"-7 % 3", 2},
                                            {"1 < 2 && 2 <= 2", 1},
                                            {"1 || 0 && 0", 1},
                                            {"not 1 > 2", 1},
                                            {"!0 + 1", 2},
                                            {"0 ? 1 : 0 ? 2 : 3", 3},
                                            {"1 != 1 or 3 >= 4", 0},
                                            {"min(3, 1, 2)", 1},
                                            {"max(1, 2) == 2", 1},
                                            {"1.0D-3", 1e-3},
                                            {"010", 10},
                                            {".5e+1", 5},
                                            {"\u22122", -2}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value(text), expected) << text;
}

TEST(Expression, FunctionsAreThoseOfTheStandardLibrary) {
  const double x = 0.3;
  const std::map<std::string, double> cases{{"abs(-x)", x},
                                            {"sign(-x)", -1},
                                            {"floor(x)", 0},
                                            {"ceil(x)", 1},
                                            {"round(2 * x)", 1},
                                            {"sqrt(x)", std::sqrt(x)},
                                            {"cbrt(x)", std::cbrt(x)},
                                            {"exp(x)", std::exp(x)},
                                            {"log(x)", std::log(x)},
                                            {"sin(x)", std::sin(x)},
                                            {"cos(x)", std::cos(x)},
                                            {"log10(x)", std::log10(x)},
                                            {"tan(x)", std::tan(x)},
                                            {"asin(x)", std::asin(x)},
                                            {"acos(x)", std::acos(x)},
                                            {"atan(x)", std::atan(x)},
                                            {"sinh(x)", std::sinh(x)},
                                            {"cosh(x)", std::cosh(x)},
                                            {"tanh(x)", std::tanh(x)},
                                            {"erf(x)", std::erf(x)},
                                            {"erfc(x)", std::erfc(x)},
                                            {"pow(x, 3)", x * x * x},
                                            {"mod(1, x)", 1 - 3 * x},
                                            {"atan2(x, -1)", std::atan2(x, -1)}};
  for (const auto& [text, expected] : cases) EXPECT_NEAR(value(text, {x}), expected, 1e-15) << text;
  EXPECT_TRUE(std::isnan(value("min(sqrt(-x), 1)", {x})));
}

TEST(Expression, CarriesNanWhereverItMatters) {
  const Definitions definitions = define({{"n", "sqrt(-x)"}});
  const auto at_one = [&](const char* text) { return compile(text, definitions).expression({1}); };
  for (const char* text : {"n < 1", "1 <= n", "n > 1", "n >= 1", "n == n", "n != 1", "!n",
                           "sign(n)", "n ? 1 : 2", "n && 1", "0 || n", "max(1, n)", "1 ? n : 2"}) {
    EXPECT_TRUE(std::isnan(at_one(text))) << text;
  }
  for (const char* text :
       {"0 ? n : 1", "!(0 && n)", "!(n && 0)", "2 || n", "n || -1", "1 / 0 == 1 / 0"})
    EXPECT_EQ(at_one(text), 1) << text;
}

TEST(Expression, ConvertsUnits) {
  EXPECT_EQ(value("1.26 cm"), 1.26);
  EXPECT_EQ(value("14.1 MeV"), 14.1e6);
  EXPECT_EQ(value("2200 m/s"), 2.2e5);
  EXPECT_EQ(value("10 min"), 600);
  EXPECT_EQ(value("2\u00b5m"), 2e-4);
  for (const char* text : {"50 1/m", "50 /m", "50/m", "50 m^-1", "50 m/m2", "1 / 2 cm"}) {
    EXPECT_DOUBLE_EQ(value(text), 0.5) << text;
    EXPECT_EQ(compile(text).dimension, dimensions::per_length) << text;
  }
  EXPECT_DOUBLE_EQ(value("180 deg"), std::numbers::pi);
  EXPECT_NEAR(value("m_e * c^2"), 510998.95, 0.01);
  EXPECT_NEAR(value("sqrt(2 * 0.0253 eV / m_n)"), 2.2e5, 10);
  EXPECT_NEAR(compile_expression("hbar * c", {}, {}, {UnitSystem::nuclear()}).expression(), 197.327,
              1e-3);
  EXPECT_EQ(compile_expression("1 J", {}, {}, {UnitSystem::cgs()}).expression(), 1e7);
  EXPECT_DOUBLE_EQ(parse_unit("g/cm3").value, 1000);
  EXPECT_NEAR(compile_expression("epsilon_0 * mu_0 * c^2", {}).expression(), 1, 1e-9);
}

TEST(Expression, DimensionsBindOnlyWhereUnitsAreWritten) {
  EXPECT_DOUBLE_EQ(value("(x - 10 um) / 20 um", {3e-3}), 1);
  EXPECT_EQ(compile("exp(-x / 2 cm)").dimension, dimensions::none);
  EXPECT_EQ(compile("exp(-x^2) + x * t").dimension, dimensions::none);
  EXPECT_EQ(compile("x < 1 ? 2 ms : 0").dimension, dimensions::time);
  EXPECT_EQ(value("1 m + 5"), 105);
  EXPECT_TRUE(refuses([] { return compile_expression("1 cm", {}, {}, {UnitSystem::code()}); },
                      "code units"));
}

TEST(Expression, DefinitionsComeInAnyOrder) {
  const Definitions definitions = define({{"a", "n * h"}, {"h", "2 mm"}, {"n", "5"}});
  EXPECT_DOUBLE_EQ(compile("a", definitions).expression(), 1);
  EXPECT_DOUBLE_EQ(compile("1/h", definitions).expression(), 5);
  EXPECT_DOUBLE_EQ(compile("1 cm / h", definitions).expression(), 5);
  EXPECT_TRUE(refuses([&] { return compile("1 cm/h", definitions); }, "both a unit and a defined"));
  EXPECT_TRUE(
      refuses([] { return compile("a", define({{"a", "b"}, {"b", "a + 1"}})); }, "a -> b -> a"));
  EXPECT_TRUE(refuses([] { return compile("a", define({{"a", "1 +"}})); }, "define.a: in '1 +'"));
}

TEST(Expression, SaysWhatIsWrong) {
  const std::vector<Refusal> cases{
      {"1,5", "decimal comma"},       {"1 cm + 1 s", "cannot add or compare length and time"},
      {"x + 1 s", "cannot add"},      {"exp(1 cm)", "has dimension length"},
      {"0 < x < 1", "do not chain"},  {"1 mev", "unknown unit 'mev'"},
      {"2 x", "needs '*'"},           {"sqr(2)", "did you mean 'sqrt'"},
      {"atan2(1)", "takes 2"},        {"(1", "deck.yaml:3:7: in '(1': expected ')' at the end"},
      {"x = 1", "compare with '=='"}, {"(1 + 2) * cm", "must follow a number"},
      {"1e999", "not a number"},      {"1 cm-1", "ambiguous"},
      {"1.2.3", "not a number"},      {"", "expected a number"}};
  for (const Refusal& bad : cases) {
    EXPECT_TRUE(refuses([&] { return compile(bad.input); }, bad.phrase)) << bad.input;
  }
}

TEST(Expression, IsBounded) {
  EXPECT_TRUE(refuses([] { return compile(std::string(100'000, '(')); }, "nested"));
  EXPECT_TRUE(refuses([] { return compile(std::string(100'000, '-')); }, "nested"));
  std::map<std::string, std::string> doubling{{"a0", "x"}};
  std::string deep = "x";
  for (int i = 1; i <= 40; ++i) {
    doubling[fmt::format("a{}", i)] = fmt::format("a{0} + a{0}", i - 1);
    deep = fmt::format("x + ({})", deep);
  }
  EXPECT_TRUE(refuses([&] { return compile("a40", define(doubling)); }, "too large"));
  EXPECT_TRUE(refuses([&] { return compile(deep); }, "too large"));
  doubling["a0"] = "1";
  EXPECT_EQ(compile("a40", define(doubling)).expression(), 0x1p40);
}

TEST(Expression, RandomTextIsCompiledOrRefused) {
  const std::vector<std::string> words{"1", "x", "cm", "/", "*", "-", "^", "(",   ")", "?",
                                       ":", " ", ",",  "<", "e", ".", "s", "min", "2", "random()"};
  std::mt19937 engine(1);
  int compiled = 0;
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto count = engine() % 7; count > 0; --count) text += words[engine() % words.size()];
    try {
      static_cast<void>(value(text));
      ++compiled;
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(compiled, 500);
  EXPECT_GT(refused, 500);
}

TEST(Expression, KnowsItsVariables) {
  const Expression expression = compile("y * sin(t) + 2^3").expression;
  EXPECT_TRUE(expression.depends_on(Variable::y) && expression.depends_on(Variable::t));
  EXPECT_FALSE(expression.depends_on(Variable::x) || expression.depends_on(Variable::random));
  EXPECT_EQ(expression.times(2)({}), 16);
  EXPECT_TRUE(compile("sin(pi / 2)").expression.is_constant());
}

TEST(Expression, RandomIsUniformAndKeyed) {
  const Expression first = compile_expression("random()", {}, {}, {.stream = "first"}).expression;
  const Expression second = compile_expression("random()", {}, {}, {.stream = "second"}).expression;
  constexpr std::uint64_t count = 40'000;
  double mean = 0;
  double square = 0;
  double product = 0;
  for (std::uint64_t cell = 0; cell < count; ++cell) {
    const double draw = first({.cell = cell});
    mean += draw / count;
    square += draw * draw / count;
    product += draw * second({.cell = cell}) / count;
  }
  EXPECT_NEAR(mean, 1.0 / 2, 0.006);
  EXPECT_NEAR(square, 1.0 / 3, 0.006);
  EXPECT_NEAR(product, 1.0 / 4, 0.006);
  EXPECT_NE(first({.seed = 1}), first({.seed = 2}));
  EXPECT_NE(value("random() - random()"), 0);
  EXPECT_EQ(compile("r - r", define({{"r", "random()"}})).expression(), 0);
}

struct EvaluateAll {
  DeviceExpressions expressions;
  Array1<double> values;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    values(i) = expressions[i]({1, 2, 3, 4, 5, 6});
  }
};

TEST(Expression, KernelsAgreeWithTheHost) {
  static_assert(std::is_trivially_copyable_v<Evaluator>);
  const std::vector list{compile("x < y ? z^t : 0").expression, compile("random()").expression,
                         Expression(7)};
  const EvaluateAll kernel{DeviceExpressions("test", list), Array1<double>("test::values", 3)};
  Kokkos::parallel_for("test::evaluate", Range(0, 3), kernel);
  const std::vector<double> values = to_host(kernel.values);
  EXPECT_DOUBLE_EQ(values[0], 81);
  EXPECT_EQ(values[1], list[1]({.cell = 5, .seed = 6}));
  EXPECT_EQ(values[2], 7);
}

TEST(Suggestion, NamesANearWordOrListsThemAll) {
  const std::vector<std::string> words{"end", "steps", "cfl"};
  EXPECT_EQ(suggestion("clf", words), "; did you mean 'cfl'?");
  EXPECT_EQ(suggestion("STEP", words), "; did you mean 'steps'?");
  EXPECT_EQ(suggestion("duration", words), "; expected one of: end, steps, cfl");
}

}  // namespace
}  // namespace quintet
