#include "physics/mhd/gas_expressions.hpp"

namespace quintet::mhd {

Expression difference_across(const Expression& expression, int axis, const Expression& distance) {
  const Expression centre = Expression::variable(static_cast<Variable>(axis));
  const auto at = [&](Operation side) {
    return expression.substituted(centre, Expression::apply(side, {centre, distance}));
  };
  return Expression::apply(Operation::subtract, {at(Operation::add), at(Operation::subtract)});
}

Expression GasExpressions::field(int axis) const {
  const auto derivative = [&](int component, int along) {
    const Expression& own = values[potential + component];
    if (!own.depends_on(static_cast<Variable>(along))) return Expression(0);
    const Expression width = Expression::input(along);
    return Expression::apply(Operation::divide,
                             {difference_across(own, along, width), width.times(2)});
  };
  const int next = (axis + 1) % 3;
  const int last = (axis + 2) % 3;
  const Expression curl =
      Expression::apply(Operation::subtract, {derivative(last, next), derivative(next, last)});
  return Expression::apply(Operation::add, {values[variable::field + axis], curl});
}

}  // namespace quintet::mhd
