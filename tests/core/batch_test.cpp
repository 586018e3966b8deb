#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/batch_expressions.hpp"

namespace quintet {
namespace {

constexpr int points = 300;  // more than a batch, and no multiple of a pack
constexpr std::uint64_t seed = 5;

Definitions with_tables() {
  const auto table = [](std::vector<std::vector<double>> axes, bool is_logarithmic) {
    std::size_t count = 1;
    for (const auto& axis : axes) count *= axis.size();
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = 2 + std::sin(static_cast<double>(i));
    const std::vector<std::string> units(axes.size() + 1);
    return Definition{
        .table = std::make_shared<TabulatedFunction>(std::move(axes), values, is_logarithmic),
        .units = units};
  };
  return {{"curve", table({{0.01, 0.1, 0.5, 2}}, true)},
          {"sheet", table({{-1, 0, 0.1, 1}, {1, 0.5, -1}}, false)},
          {"solid", table({{-1, 1}, {-1, 0, 1}, {0}}, false)}};
}

Expression formula(const std::string& text) {
  return compile_expression(text, {}, with_tables(), {.is_formula = true})
      .expression.bound_to({"a"});
}

KOKKOS_INLINE_FUNCTION FieldPoint point_at(std::int64_t i) {
  const auto own = static_cast<double>(i);
  return {own / 128 - 1, own / 256, 0.75 - own / 512, 0, static_cast<std::uint64_t>(i), seed};
}

struct Evaluate {
  double input;
  Array2<double> results;

  KOKKOS_FUNCTION double operator()(std::int64_t number, Batch& batch) const {
    const std::int64_t first = number * batch.size();
    const auto count = static_cast<int>(math::min<std::int64_t>(batch.size(), points - first));
    for (int i = 0; i < count; ++i) {
      const FieldPoint point = point_at(first + i);
      const std::array position{point.x, point.y, point.z};
      for (int axis = 0; axis < 3; ++axis) {
        if (double* values = batch.argument(axis)) values[i] = position[axis];
      }
      if (batch.argument(batch_argument::cell) != nullptr) batch.set_cell(i, point.cell);
      if (double* values = batch.input(0)) values[i] = input;
    }
    batch.evaluate(count);
    for (int which = 0; which < results.extent_int(0); ++which) {
      for (int i = 0; i < count; ++i) results(which, first + i) = batch.result(which)[i];
    }
    return static_cast<double>(first + count);
  }
};

/// Compares batches with the stack machine, in three launches with different times and inputs.
void expect_agreement(const std::vector<std::string>& texts, double tolerance) {
  std::vector<Expression> list(texts.size());
  std::ranges::transform(texts, list.begin(), formula);
  BatchExpressions batches("test", list, {.inputs = 1, .keeps_terms = true}, seed);
  const Array2<double> results("test::results", list.size(), points);
  for (const double time : {0.25, 0.25, 1.5}) {
    const double input = 0.5 - time;
    const int count = (points + batches.batch_size() - 1) / batches.batch_size();
    EXPECT_EQ(batches.for_each_batch(count, time, Evaluate{input, results}), points);
    const std::vector<double> values = to_host(results);
    for (std::size_t i = 0; i < values.size(); ++i) {
      FieldPoint point = point_at(static_cast<std::int64_t>(i % points));
      point.t = time;
      point.inputs = &input;
      const double expected = list[i / points](point);
      const bool agrees = values[i] == expected ||
                          (std::isnan(values[i]) && std::isnan(expected)) ||
                          std::abs(values[i] - expected) <= tolerance * (1 + std::abs(expected));
      ASSERT_TRUE(agrees) << texts[i / points] << " at x = " << point.x << ", t = " << time << ": "
                          << values[i] << " and " << expected;
    }
  }
}

TEST(Batch, HasEveryFunction) {
  std::vector<std::string> texts{"atan2(x, y - 0.5)",
                                 "pow(y, x)",
                                 "mod(x, 0.3)",
                                 "10^x",
                                 "2^x",
                                 "7",
                                 "t",
                                 "x",
                                 "a",
                                 "random()",
                                 "sin(t) * a",
                                 "curve(x)",
                                 "sheet(x, z)",
                                 "solid(x, a, t)",
                                 "curve(t) * sheet(t, y)"};
  for (const char* name : {"abs",  "sign",  "floor", "ceil", "round", "sqrt", "cbrt", "exp",
                           "log",  "log10", "sin",   "cos",  "tan",   "asin", "acos", "atan",
                           "sinh", "cosh",  "tanh",  "erf",  "erfc",  "-",    "!"}) {
    texts.push_back(fmt::format("{}(2 * x)", name));
  }
  for (const double exponent : {0.0, 1.0, 2.0, 3.0, 7.0, 20.0, 0.5, 1.5, 2.5, 0.7, 1.0 / 3}) {
    texts.push_back(fmt::format("x^{}", exponent));
    texts.push_back(fmt::format("x^-{}", exponent));
  }
  expect_agreement(texts, 4e-15);
}

/// Arithmetic and logic are exact, so any difference is a fault in the sharing of subexpressions or
/// of registers.
TEST(Batch, RandomExpressionsAgreeExactly) {
  std::mt19937 engine(1);
  const std::vector<std::string> operators{"+", "-", "*", "*", "+", "<", ">=", "==", "&&", "||"};
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<std::string> terms{"x", "y", "z", "t", "a", "2", "1", "sqrt(x)", "random()"};
    const auto any = [&] { return terms[engine() % terms.size()]; };
    for (int i = 0; i < 25; ++i) {
      const std::string first = any();
      const std::string second = any();
      terms.push_back(i % 6 == 5 ? fmt::format("({} ? {} : {})", first, second, any())
                                 : fmt::format("({} {} {})", first,
                                               operators[engine() % operators.size()], second));
    }
    expect_agreement({terms.end() - 6, terms.end()}, 0);
  }
}

TEST(Batch, TakesMoreRegistersThanACacheHolds) {
  std::vector<std::string> texts(400);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = fmt::format("{} * x + t", i);
  expect_agreement(texts, 0);
}

TEST(Batch, ComputesSharedAndSteadyTermsOnce) {
  const auto compile = [](const std::string& first, const std::string& second = "0") {
    return detail::compile_for_batches(std::array{formula(first), formula(second)},
                                       {.inputs = 1, .keeps_terms = true});
  };
  const auto recurring = [](const detail::BatchCode& code, Operation operation) {
    return std::ranges::count(
        std::span(code.code).subspan(code.counts.first_recurring), operation,
        [](const BatchInstruction& step) { return step.instruction.operation; });
  };
  EXPECT_EQ(recurring(compile("2 * cos(x + t)", "3 * cos(t + x)"), Operation::cos), 1);
  EXPECT_EQ(recurring(compile("x - cos(2 * t)"), Operation::cos), 0);
  const detail::BatchCode kept = compile("a * exp(-x^2) + t * (x + y)");
  EXPECT_EQ(recurring(kept, Operation::exp), 0);
  EXPECT_EQ(kept.counts.kept_count, 1);
}

TEST(Table, InterpolatesOnAnySpacing) {
  std::mt19937 engine(2);
  std::uniform_real_distribution<double> uniform;
  for (const double spread : {0.0, 1.0, 30.0}) {
    for (const double start : {-3.0, 1e-9}) {
      std::vector<double> axis{start};
      std::vector<double> values{1};
      for (int i = 0; i < 200; ++i) {
        axis.push_back(axis.back() + std::exp(spread * (uniform(engine) * i / 200 - 0.5)));
        values.push_back(uniform(engine));
      }
      const Definitions tables{{"f",
                                {.table = std::make_shared<TabulatedFunction>(
                                     std::vector<std::vector<double>>{axis}, values, false),
                                 .units = {"", ""}}}};
      const Expression f = compile_expression("f(x)", {}, tables).expression;
      for (std::size_t i = 0; i + 1 < axis.size(); ++i) {
        ASSERT_EQ(f({axis[i]}), values[i]);
        const double inside = std::lerp(axis[i], axis[i + 1], uniform(engine));
        const double fraction = (inside - axis[i]) / (axis[i + 1] - axis[i]);
        ASSERT_NEAR(f({inside}), std::lerp(values[i], values[i + 1], fraction), 1e-15);
      }
      EXPECT_EQ(f({-INFINITY}), values.front());
      EXPECT_EQ(f({axis.back() + 1}), values.back());
      EXPECT_TRUE(std::isnan(f({NAN})));
    }
  }
}

}  // namespace
}  // namespace quintet
