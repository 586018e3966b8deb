// A recursive-descent parser that compiles a deck expression to bytecode. The operators, from the
// lowest precedence to the highest, are
//   c ? a : b    ||    &&    comparisons    + -    * / %    unary - + !    ^

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/detail/dimensional_analysis.hpp"
#include "core/detail/scanner.hpp"
#include "core/detail/term.hpp"
#include "core/expression.hpp"
#include "core/suggest.hpp"

namespace quintet {
namespace {

using detail::ExpressionError;
using detail::InputDependence;
using detail::Term;

/// An operation with its spelling in a deck.
struct NamedOperation {
  std::string_view text;
  Operation operation{};
};

// clang-format off
constexpr auto variable_table = std::to_array<NamedOperation>({
    {"x", Operation::x}, {"y", Operation::y}, {"z", Operation::z}, {"t", Operation::t}});

constexpr auto function_table = std::to_array<NamedOperation>({
    {"random", Operation::random}, {"abs", Operation::abs}, {"sign", Operation::sign},
    {"floor", Operation::floor}, {"ceil", Operation::ceil}, {"round", Operation::round},
    {"sqrt", Operation::sqrt}, {"cbrt", Operation::cbrt}, {"exp", Operation::exp},
    {"log", Operation::log}, {"log10", Operation::log10},
    {"sin", Operation::sin}, {"cos", Operation::cos}, {"tan", Operation::tan},
    {"asin", Operation::asin}, {"acos", Operation::acos}, {"atan", Operation::atan},
    {"sinh", Operation::sinh}, {"cosh", Operation::cosh}, {"tanh", Operation::tanh},
    {"erf", Operation::erf}, {"erfc", Operation::erfc}, {"pow", Operation::power},
    {"mod", Operation::modulo}, {"atan2", Operation::atan2},
    {"min", Operation::min}, {"max", Operation::max}});

/// The binary operators by rising precedence. Within a level, "<=" must be tried before "<".
/// A level with fewer than six spellings is padded with empty ones.
constexpr std::array<std::array<NamedOperation, 6>, 5> operator_table{{
    {{{"||", Operation::logical_or}, {"or", Operation::logical_or}}},
    {{{"&&", Operation::logical_and}, {"and", Operation::logical_and}}},
    {{{"<=", Operation::less_equal}, {"<", Operation::less}, {">=", Operation::greater_equal},
      {">", Operation::greater}, {"==", Operation::equal}, {"!=", Operation::not_equal}}},
    {{{"+", Operation::add}, {"-", Operation::subtract}}},
    {{{"*", Operation::multiply}, {"/", Operation::divide}, {"%", Operation::modulo}}}}};
// clang-format on

/// A standard normal deviate, by Box and Muller's transform. The name is not reserved.
constexpr std::string_view normal_function = "random_normal";
constexpr std::string_view normal_formula = "sqrt(-2 * log(1 - random())) * cos(2 * pi * random())";

constexpr std::size_t comparison_level = 2;  ///< the comparisons' row of operator_table
constexpr int max_nesting = 200;

const NamedOperation* find_operation(std::span<const NamedOperation> words, std::string_view text) {
  const auto found = std::ranges::find(words, text, &NamedOperation::text);
  return found == words.end() ? nullptr : &*found;
}

/// The FNV-1a hash, which unlike std::hash is the same on every machine.
std::uint32_t stable_hash(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash;
}

[[noreturn]] void fail_in(std::string_view text, const Location& where,
                          const ExpressionError& error) {
  throw InputError(where, fmt::format("in '{:.80}': {}", text, error.what()));
}

/// Applies an operation with no check of dimensions, and gives the result none.
Term unchecked(const Instruction& instruction, std::vector<Term> operands) {
  return detail::combine(instruction, std::move(operands), {});
}

/// The state shared by the parsers of an expression and of the definitions that it uses.
struct Compilation {
  const Definitions* definitions;
  ExpressionContext context;
  detail::DimensionalAnalysis analysis;
  std::map<std::string, SharedTable> tables;  ///< those called so far, by name
  std::vector<std::string> inputs;  ///< the unknown names taken as inputs, in order of first use
  std::map<std::string, Term> compiled;  ///< the definitions compiled so far, by name
  std::vector<std::string> pending;      ///< the definitions being compiled, outermost first
  int nesting = 0;
};

/// Each method is one rule of the grammar. `stream` names the text's place in the deck, and keys
/// its calls of random().
class Parser {
 public:
  Parser(std::string_view text, std::string_view stream, Compilation& compilation)
      : text_(text),
        stream_(stream),
        scanner_(text, compilation.context.units.is_thermal),
        shared_(&compilation) {}

  Term parse(const Location& where) {
    try {
      Term term = conditional();
      if (!scanner_.at_end()) scanner_.fail_expecting("an operator");
      return term;
    } catch (const ExpressionError& error) {
      fail_in(text_, where, error);
    }
  }

 private:
  template <class... Operands>
  Term combine(Operation operation, Operands... operands) {
    std::vector<Term> list;
    (list.push_back(std::move(operands)), ...);
    const detail::TermDimension kind = shared_->analysis.result(operation, list);
    return detail::combine({operation}, std::move(list), kind);
  }

  /// Applies a recursive rule of the grammar, and limits the depth so that the call stack cannot
  /// overflow.
  Term nested(Term (Parser::*rule)()) {
    if (++shared_->nesting > max_nesting) {
      throw ExpressionError(
          fmt::format("the expression is nested more than {} deep; simplify it", max_nesting));
    }
    Term term = (this->*rule)();
    --shared_->nesting;
    return term;
  }

  void expect(std::string_view symbol) {
    if (!scanner_.accept(symbol)) scanner_.fail_expecting(fmt::format("'{}'", symbol));
  }

  Term conditional() {
    Term condition = binary(0);
    if (!scanner_.accept("?")) return condition;
    Term if_true = nested(&Parser::conditional);
    expect(":");
    return combine(Operation::select, std::move(condition), std::move(if_true),
                   nested(&Parser::conditional));
  }

  const NamedOperation* accept_operator(std::size_t level) {
    for (const NamedOperation& word : operator_table.at(level)) {
      if (!word.text.empty() && scanner_.accept(word.text)) return &word;
    }
    return nullptr;
  }

  Term binary(std::size_t level) {
    if (level == operator_table.size()) return unary();
    Term left = binary(level + 1);
    while (const NamedOperation* word = accept_operator(level)) {
      left = combine(word->operation, std::move(left), binary(level + 1));
      if (level == comparison_level && accept_operator(level) != nullptr) {
        throw ExpressionError("comparisons do not chain; write a < x && x < b");
      }
    }
    return left;
  }

  /// The operand of `not`, which extends over comparisons but not over `and` or `or`.
  Term negation() { return binary(comparison_level); }

  Term unary() {
    if (scanner_.accept("+")) return nested(&Parser::unary);
    if (scanner_.accept("-")) return combine(Operation::negate, nested(&Parser::unary));
    if (scanner_.accept("!")) return combine(Operation::logical_not, nested(&Parser::unary));
    // As in Python, `not a < b` means not (a < b).
    if (scanner_.accept("not")) return combine(Operation::logical_not, nested(&Parser::negation));
    Term base = nested(&Parser::primary);
    if (!scanner_.accept("^") && !scanner_.accept("**")) return base;
    return combine(Operation::power, std::move(base), nested(&Parser::unary));
  }

  Term primary() {
    if (const auto value = scanner_.number()) {
      const auto is_defined = [&](std::string_view name) {
        const Definition* found = find_definition(name);
        return found != nullptr && !found->table;
      };
      return constant(*value, scanner_.unit(is_defined).value_or(Quantity{}));
    }
    if (scanner_.accept("(")) {
      Term inner = conditional();
      expect(")");
      return inner;
    }
    const std::string name = scanner_.name();
    if (name.empty()) scanner_.fail_expecting("a number, a name or '('");
    return scanner_.accept("(") ? call(name) : named_value(name);
  }

  [[nodiscard]] Term constant(double count, const Quantity& unit) const {
    if (unit.dimension == dimensions::none) return {{{Operation::constant, count * unit.value}}};
    if (!shared_->context.units.physical) {
      throw ExpressionError("this deck is in code units; write a bare number");
    }
    return {{{Operation::constant, count * shared_->context.units.convert(unit)}},
            {unit.dimension, /*has_unit=*/true}};
  }

  [[nodiscard]] const Definition* find_definition(std::string_view name) const {
    const auto found = shared_->definitions->find(name);
    return found == shared_->definitions->end() ? nullptr : &found->second;
  }

  std::vector<Term> argument_list() {
    std::vector<Term> arguments;
    while (!scanner_.accept(")")) {
      if (!arguments.empty() && !scanner_.accept(",")) scanner_.fail_expecting("',' or ')'");
      arguments.push_back(conditional());
    }
    return arguments;
  }

  static void require_count(const std::string& name, std::size_t wanted, std::size_t given) {
    if (given == wanted) return;
    throw ExpressionError(fmt::format("{}() takes {} argument(s), not {}", name, wanted, given));
  }

  [[noreturn]] void fail_unknown_function(const std::string& name) const {
    std::vector<std::string> known;
    for (const auto& [own_name, entry] : *shared_->definitions) {
      if (entry.table) known.push_back(own_name);
    }
    for (const NamedOperation& word : function_table) known.emplace_back(word.text);
    known.emplace_back(normal_function);
    throw ExpressionError(fmt::format("unknown function '{}'{}", name, suggestion(name, known)));
  }

  /// The units and logarithms of a table become operations around a multilinear interpolation.
  Term call_table(const std::string& name, const Definition& entry) {
    constexpr std::array calls{Operation::table_1d, Operation::table_2d, Operation::table_3d};
    const TabulatedFunction& table = *(shared_->tables[name] = entry.table);
    const auto unit = [&](std::size_t column) {
      return Parser(entry.units[column], "", *shared_).parse(entry.where);
    };
    std::vector<Term> arguments = argument_list();
    require_count(name, table.arguments(), arguments.size());
    const bool is_unknown = std::ranges::any_of(
        arguments, [](const Term& term) { return term.kind.inputs == InputDependence::unknown; });
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      Term& argument = arguments[i];
      if (entry.units[i].empty()) {
        shared_->analysis.check_bare_argument(argument);
      } else {
        try {
          shared_->analysis.check_argument(argument, unit(i));
        } catch (const ExpressionError& error) {
          throw ExpressionError(fmt::format("argument {} of {}() is in units of '{}': {}", i + 1,
                                            name, entry.units[i], error.what()));
        }
        argument = unchecked({Operation::divide}, {argument, unit(i)});
      }
      if (!table.is_logarithmic()) continue;
      // An argument of zero or less lies below the table, where the end value holds.
      const Term least{{{Operation::constant, std::numeric_limits<double>::min()}}};
      argument = unchecked({Operation::log}, {unchecked({Operation::max}, {argument, least})});
    }
    const std::size_t count = arguments.size();
    Term value = unchecked({.operation = calls.at(count - 1), .table = table.on_host()},
                           std::move(arguments));
    if (table.is_logarithmic()) value = unchecked({Operation::exp}, {value});
    if (is_unknown) value.kind.inputs = InputDependence::unknown;
    if (entry.units[count].empty()) return value;
    return combine(Operation::multiply, std::move(value), unit(count));
  }

  Term call(const std::string& name) {
    if (const Definition* entry = find_definition(name); entry != nullptr && entry->table)
      return call_table(name, *entry);
    if (name == normal_function) {
      require_count(name, 0, argument_list().size());
      return Parser(normal_formula, next_draw(), *shared_).conditional();
    }
    const NamedOperation* function = find_operation(function_table, name);
    if (function == nullptr) fail_unknown_function(name);
    std::vector<Term> arguments = argument_list();
    const Operation operation = function->operation;
    // min() and max() of more than two arguments are folded into binary operations.
    while ((operation == Operation::min || operation == Operation::max) && arguments.size() > 2) {
      arguments[0] = combine(operation, std::move(arguments[0]), std::move(arguments.back()));
      arguments.pop_back();
    }
    require_count(name, operand_count(operation), arguments.size());
    if (arguments.size() == 1) return combine(operation, std::move(arguments[0]));
    if (arguments.size() == 2)
      return combine(operation, std::move(arguments[0]), std::move(arguments[1]));
    return {{{operation, static_cast<double>(stable_hash(next_draw()))}}};
  }

  /// Names a call of random() by the stream's name and the call's number in it, which is its key.
  std::string next_draw() { return fmt::format("{}#{}", stream_, random_calls_++); }

  Term named_value(const std::string& name) {
    if (const NamedOperation* variable = find_operation(variable_table, name)) {
      return {{{variable->operation}}, {name == "t" ? dimensions::time : dimensions::length}};
    }
    if (const auto quantity = find_constant(name)) return constant(1, *quantity);
    if (const Definition* found = find_definition(name)) {
      if (!found->table) return definition(name);
      // A table may have the name of the field that it initialises.
      if (!shared_->context.is_formula)
        throw ExpressionError(fmt::format("'{0}' is a table; call it, as in {0}(x)", name));
    }
    if (shared_->context.is_formula) return input(name);

    std::vector<std::string> known = constant_names();
    for (const auto& entry : *shared_->definitions) known.push_back(entry.first);
    const std::string closest = closest_word(name, known);
    std::string fix = "write a number, or add the name to `define`";
    if (!closest.empty()) fix = fmt::format("did you mean '{}'?", closest);
    if (find_unit(name)) fix = fmt::format("a unit must follow a number, as in (1 {})", name);
    throw ExpressionError(fmt::format("unknown name '{}'; {}", name, fix));
  }

  /// An input is a name whose value the package supplies at each evaluation, such as a field.
  Term input(const std::string& name) {
    std::vector<std::string>& inputs = shared_->inputs;
    const auto number = std::ranges::find(inputs, name) - inputs.begin();
    if (number == std::ssize(inputs)) inputs.push_back(name);
    const Instruction load{Operation::input, static_cast<double>(number)};
    // In thermal radiation the density, the temperature T and the photon energy E (which is
    // measured as a temperature) have known dimensions, so that mistakes such as E / (k_B * T) are
    // caught.
    if (shared_->context.units.is_thermal && (name == "T" || name == "E" || name == "density"))
      return {{load}, {name == "density" ? dimensions::density : dimensions::temperature}};
    const auto known = std::ranges::find(shared_->context.inputs, name, &FormulaInput::name);
    if (known == shared_->context.inputs.end() || !known->dimension)
      return {{load}, {.inputs = InputDependence::unknown}};
    return {{load}, {.dimension = *known->dimension, .inputs = InputDependence::exact}};
  }

  Term definition(const std::string& name) {
    const auto done = shared_->compiled.find(name);
    if (done != shared_->compiled.end()) return done->second;
    std::vector<std::string>& pending = shared_->pending;
    const auto earlier = std::ranges::find(pending, name);
    if (earlier != pending.end()) {
      throw ExpressionError(fmt::format("the definitions form a cycle, {} -> {}; break it",
                                        fmt::join(earlier, pending.end(), " -> "), name));
    }
    pending.push_back(name);
    const Definition& source = shared_->definitions->at(name);
    Term term = Parser(source.text, "define." + name, *shared_).parse(source.where);
    pending.pop_back();
    return shared_->compiled[name] = std::move(term);
  }

  std::string_view text_;
  std::string stream_;
  detail::Scanner scanner_;
  Compilation* shared_;
  int random_calls_ = 0;
};

}  // namespace

CompiledExpression compile_expression(std::string_view text, const Location& where,
                                      const Definitions& definitions,
                                      const ExpressionContext& context) {
  Compilation shared{&definitions, context, detail::DimensionalAnalysis(context.units)};
  Term term = Parser(text, context.stream, shared).parse(where);
  CompiledExpression result;
  try {
    result.formula_dimension = shared.analysis.check_formula(term.kind, context.wanted);
  } catch (const ExpressionError& error) {
    fail_in(text, where, error);
  }
  if (term.kind.has_unit && term.kind.inputs == InputDependence::none)
    result.dimension = term.kind.dimension;
  result.doubts = shared.analysis.doubts();
  for (const auto& used : shared.compiled) result.definitions.push_back(used.first);
  std::vector<SharedTable> tables;
  for (const auto& [name, table] : shared.tables) {
    result.definitions.push_back(name);
    tables.push_back(table);
  }
  result.expression = Expression(std::move(term.code), std::move(shared.inputs), std::move(tables));
  return result;
}

Quantity parse_unit(std::string_view text) {
  const CompiledExpression one = compile_expression(fmt::format("1 {}", text), {});
  return {one.expression(), one.dimension};
}

std::vector<std::string> reserved_names() {
  std::vector<std::string> names;
  names.reserve(variable_table.size());
  for (const NamedOperation& word : variable_table) names.emplace_back(word.text);
  for (const std::string& name : constant_names()) names.push_back(name);
  for (const NamedOperation& word : function_table) names.emplace_back(word.text);
  names.insert(names.end(), {"and", "or", "not"});
  return names;
}

}  // namespace quintet
