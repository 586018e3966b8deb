#include "core/detail/dimensional_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quintet::detail {
namespace {

using enum InputDependence;

// These are indices in Dimension::powers.
constexpr int current_index = 3;
constexpr int temperature_index = 4;

constexpr std::string_view gas_temperature_advice =
    "the `temperature` of a gas is its pressure over its density, so for a mean molecular weight "
    "mu write temperature * mu * m_p / k_B to have it in K";

bool is_dimensionless(const TermDimension& term) {
  return term.dimension == dimensions::none;
}

bool is_bare(const TermDimension& term) {
  return is_dimensionless(term) && term.inputs == none;
}

bool is_zero(const Term& term) {
  return term.is_constant() && term.code[0].value == 0;
}

/// Whether a dimension is a product of powers of density and speed. It is what a formula lacks if
/// it takes the fields of a gas as pure numbers in code units, which a user may well mean.
bool is_of_gas_fields(const Dimension& dimension) {
  const double mass = dimension.powers[1];
  const double time = dimension.powers[2];
  return dimension == dimensions::density.power(mass) * dimensions::speed.power(-time);
}

/// Whether a term that depends on inputs is set against a temperature, in K or in eV, though it is
/// not one.
bool is_mistaken_for(const TermDimension& term, const TermDimension& temperature) {
  if (term.inputs == none || !temperature.has_unit) return false;
  if (temperature.dimension == dimensions::energy)
    return term.dimension == dimensions::speed.power(2);
  return temperature.dimension == dimensions::temperature &&
         term.dimension.powers[temperature_index] == 0;
}

/// Whether a bare factor may be a conversion of units, and not a coefficient such as 1/2 or 8 pi.
bool may_convert(const Term& factor) {
  constexpr double largest_coefficient = 30;
  const double size = factor.is_constant() ? std::abs(factor.code[0].value) : 0;
  return is_bare(factor.kind) && !(size <= largest_coefficient && size * largest_coefficient >= 1);
}

TermDimension product(const Term& first, const Term& second, bool is_quotient) {
  const TermDimension& a = first.kind;
  const TermDimension& b = second.kind;
  TermDimension result{a.dimension * b.dimension.power(is_quotient ? -1 : 1),
                       a.has_unit || b.has_unit, std::max(a.inputs, b.inputs)};
  if (result.inputs == exact && !result.has_unit && (may_convert(first) || may_convert(second)))
    result.inputs = scaled;
  // A further unit of temperature, or one that cancels every dimension, completes a conversion.
  const auto stays_false = [&](const TermDimension& term, const TermDimension& factor) {
    return term.is_false_temperature && factor.dimension.powers[temperature_index] == 0 &&
           !is_dimensionless(result);
  };
  result.is_false_temperature =
      stays_false(a, b) || stays_false(b, a) ||
      (is_quotient && b.inputs == none && is_mistaken_for(a, b) &&
       (a.dimension == dimensions::speed.power(2) ||
        a.dimension == dimensions::pressure));  // the latter is a temperature weighted by mass
  return result;
}

}  // namespace

DimensionalAnalysis::DimensionalAnalysis(const UnitSystem& units)
    : is_mu_0_one_(std::abs(units.convert(find_constant("mu_0").value()) - 1) < 1e-9),
      is_thermal_(units.is_thermal) {}

/// Where mu_0 is one, a current is the square root of a force.
Dimension DimensionalAnalysis::reduced(Dimension dimension) const {
  if (!is_mu_0_one_) return dimension;
  const Dimension force = dimensions::energy / dimensions::length;
  return dimension *
         (force.power(0.5) / dimensions::current).power(dimension.powers[current_index]);
}

/// Outside thermal radiation a bare temperature is in K, as users expect, so it needs no unit.
Dimension DimensionalAnalysis::apart_from_kelvin(const Dimension& dimension) const {
  Dimension rest = reduced(dimension);
  if (!is_thermal_) rest.powers[temperature_index] = 0;
  return rest;
}

/// Whether the user wrote units in a term with inputs, and yet its number is in the deck's units.
bool DimensionalAnalysis::depends_on_deck_units(const TermDimension& term) const {
  return term.inputs != none && term.has_unit &&
         apart_from_kelvin(term.dimension) != dimensions::none;
}

void DimensionalAnalysis::refuse_or_doubt(InputDependence inputs, const std::string& complaint) {
  if (inputs != scaled) throw ExpressionError(complaint);
  if (std::ranges::count(doubts_, complaint) == 0) doubts_.push_back(complaint);
}

void DimensionalAnalysis::require_true_temperature(const TermDimension& term) {
  if (!term.is_false_temperature) return;
  refuse_or_doubt(term.inputs, fmt::format("it divides by a temperature what is not one; {}",
                                           gas_temperature_advice));
}

void DimensionalAnalysis::require_dimensionless(const TermDimension& term) {
  if (term.inputs == none ? !term.has_unit : !depends_on_deck_units(term)) return;
  refuse_or_doubt(
      term.inputs == none ? none : scaled,
      fmt::format("an exponent or a function's argument has dimension {}; divide it by a scale",
                  term.dimension.text()));
}

/// The dimension of two terms that are added or compared. A bare number takes that of the other,
/// since it is in the deck's units.
TermDimension DimensionalAnalysis::common(const Term& a, const Term& b) {
  const InputDependence inputs = std::max(a.kind.inputs, b.kind.inputs);
  TermDimension result{(is_dimensionless(a.kind) ? b : a).kind.dimension,
                       a.kind.has_unit || b.kind.has_unit, inputs};
  if (is_bare(a.kind) || is_bare(b.kind)) {
    const auto [bare, other] = is_bare(a.kind) ? std::tie(a, b) : std::tie(b, a);
    if (!is_zero(bare) && depends_on_deck_units(other.kind) &&
        other.kind.dimension != dimensions::temperature) {
      refuse_or_doubt(
          scaled, fmt::format("a bare number stands beside a term of dimension {}, and so is in "
                              "the deck's units; give it a unit",
                              other.kind.dimension.text()));
    }
    return result;
  }
  const bool agree = inputs == none ? a.kind.dimension == b.kind.dimension
                                    : reduced(a.kind.dimension) == reduced(b.kind.dimension);
  if (agree) return result;
  if (result.has_unit) {
    const auto name = [](const TermDimension& term) {
      return is_dimensionless(term) ? "a pure number" : term.dimension.text();
    };
    const auto is_gas = [](const TermDimension& term, const TermDimension& temperature) {
      return term.dimension == dimensions::speed.power(2) && is_mistaken_for(term, temperature);
    };
    std::string_view advice = "check the units";
    const Dimension ratio = a.kind.dimension / b.kind.dimension;
    const Dimension entropy = dimensions::energy / dimensions::temperature;
    if (ratio == entropy || ratio == entropy.power(-1)) advice = "multiply the temperature by k_B";
    if (is_gas(a.kind, b.kind) || is_gas(b.kind, a.kind)) advice = gas_temperature_advice;
    refuse_or_doubt(inputs, fmt::format("cannot add or compare {} and {}; {}", name(a.kind),
                                        name(b.kind), advice));
  }
  if (inputs != none) result.inputs = scaled;
  return result;
}

TermDimension DimensionalAnalysis::power(const Term& base, const Term& exponent) {
  require_dimensionless(exponent.kind);
  if (!exponent.is_constant()) {
    require_dimensionless(base.kind);
    return {};
  }
  return {base.kind.dimension.power(is_dimensionless(base.kind) ? 1 : exponent.code[0].value),
          base.kind.has_unit, base.kind.inputs};
}

TermDimension DimensionalAnalysis::result(Operation operation, std::span<const Term> operands) {
  using Op = Operation;
  const auto is_any = [&](std::initializer_list<Op> operations) {
    return std::ranges::find(operations, operation) != operations.end();
  };
  const auto is_unknown = [](const Term& term) { return term.kind.inputs == unknown; };
  if (std::ranges::any_of(operands, is_unknown)) return {.inputs = unknown};
  const Term& first = operands.front();
  const Term& last = operands.back();
  TermDimension kind;
  if (is_any({Op::multiply, Op::divide})) {
    kind = product(first, last, operation == Op::divide);
  } else if (is_any({Op::negate, Op::abs, Op::floor, Op::ceil, Op::round})) {
    kind = first.kind;
  } else {
    for (const Term& operand : operands) require_true_temperature(operand.kind);
    if (is_any({Op::add, Op::subtract, Op::modulo, Op::min, Op::max, Op::select})) {
      kind = common(operands[operands.size() - 2], last);
    } else if (is_any({Op::sqrt, Op::cbrt})) {
      kind = power(first, {{{Op::constant, operation == Op::sqrt ? 1.0 / 2 : 1.0 / 3}}});
    } else if (operation == Op::power) {
      kind = power(first, last);
    } else if (!is_any({Op::logical_not, Op::sign, Op::logical_and, Op::logical_or})) {
      // What is left gives a pure number: a comparison, atan2, or a function of a pure number.
      operands.size() == 2 ? static_cast<void>(common(first, last))
                           : require_dimensionless(first.kind);
    }
  }
  kind.has_unit = kind.has_unit && !is_dimensionless(kind);
  return kind;
}

void DimensionalAnalysis::check_bare_argument(const Term& argument) {
  require_true_temperature(argument.kind);
  if (argument.kind.inputs == unknown || !depends_on_deck_units(argument.kind)) return;
  refuse_or_doubt(scaled,
                  fmt::format("a table's argument has dimension {}, and so is in the deck's units; "
                              "divide it by the table's unit, or give the table `units`",
                              argument.kind.dimension.text()));
}

void DimensionalAnalysis::check_argument(const Term& argument, const Term& unit) {
  static_cast<void>(result(Operation::less, std::array{Term{{}, argument.kind}, unit}));
}

Dimension DimensionalAnalysis::check_formula(const TermDimension& formula,
                                             const Dimension& wanted) {
  if (formula.inputs == unknown) return dimensions::none;
  require_true_temperature(formula);
  const Dimension excess = apart_from_kelvin(formula.dimension / wanted);
  if (formula.inputs != none && formula.has_unit && wanted != dimensions::none &&
      excess != dimensions::none) {
    refuse_or_doubt(
        is_of_gas_fields(excess) ? scaled : formula.inputs,
        fmt::format(
            "it has dimension {}, but this needs {}; give its coefficient or its table a unit",
            formula.dimension.text(), wanted.text()));
  }
  if (formula.inputs == scaled) return dimensions::none;
  const bool is_electromagnetic =
      formula.dimension == dimensions::magnetic_field ||
      formula.dimension == dimensions::magnetic_field * dimensions::speed;
  return is_electromagnetic ? formula.dimension : reduced(formula.dimension);
}

}  // namespace quintet::detail
