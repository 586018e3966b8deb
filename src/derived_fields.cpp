#include "src/derived_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/suggest.hpp"
#include "io/field_formula.hpp"
#include "physics/common/formula.hpp"
#include "physics/common/read/values.hpp"

namespace quintet {
namespace {

void check_derived_name(const deck::Value& entry, const Plan& plan,
                        const std::vector<FormulaInput>& rows) {
  const std::string& name = entry.key();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.size() > 100 || !std::ranges::all_of(name, is_plain) ||
      std::isalpha(static_cast<unsigned char>(name[0])) == 0) {
    entry.fail(
        "a field's name has up to 100 letters, digits and '_', with a letter first; rename it");
  }
  const auto is_same = [&](const auto& other) {
    return lower_case(other.name) == lower_case(name);
  };
  if (std::ranges::any_of(plan.fields, is_same) || std::ranges::any_of(rows, is_same))
    entry.fail("the run has a field of this name; list that under `fields`, or rename this");
  if (std::ranges::count(names_in_field_formats, name) > 0)
    entry.fail("the output files have another use for this name; rename it");
}

}  // namespace

std::vector<DerivedField> read_derived_fields(const deck::Value& section, const Plan& plan,
                                              Model& model, const UnitSystem& units) {
  if (plan.fields.empty()) section.fail("this run has no fields; add a `mesh`, or remove this");
  std::vector<FormulaInput> rows;
  std::vector<std::string> owners;
  for (const FieldDeclaration& field : plan.fields) {
    for (const std::string& row : field.row_names()) {
      rows.push_back({row, field.dimension});
      owners.push_back(field.name);
    }
  }
  std::vector<DerivedField> result;
  for (const deck::Value& entry : section.items()) {
    check_derived_name(entry, plan, rows);
    if (read::field(entry, model).depends_on(Variable::random))
      entry.fail("cannot use random(); remove it");
    const CompiledExpression compiled = bind_formula_in(units, entry, rows, model.warnings);
    const std::vector<std::string>& used = entry.field().inputs();
    DerivedField& derived = result.emplace_back(DerivedField{
        {entry.key(), compiled.formula_dimension}, compiled.expression.bound_to(used)});
    for (const std::string& row : used)
      derived.sources.push_back(
          owners[std::ranges::find(rows, row, &FormulaInput::name) - rows.begin()]);
  }
  return result;
}

std::optional<Field> evaluate_derived_field(const DerivedField& derived,
                                            const std::vector<Field>& fields,
                                            const FieldCells& cells, double time,
                                            const Communicator& world, Log& log) {
  std::vector<const double*> inputs;
  for (std::size_t i = 0; i < derived.sources.size(); ++i) {
    const auto field = std::ranges::find(fields, derived.sources[i], &Field::name);
    if (field == fields.end()) return std::nullopt;
    int row = 0;
    while (field->row_name(row) != derived.formula.inputs()[i]) ++row;
    inputs.push_back(field->values.data() + row * field->values.stride(0));
  }
  const FieldDeclaration& declaration = derived.declaration;
  const auto [values, is_finite] = evaluate_in_cells(derived.formula, inputs, cells, time);
  if (world.any(!is_finite)) {
    log.warn(
        fmt::format("the derived field '{}' is not finite in some cells; look for a division "
                    "by zero or a function outside its domain",
                    declaration.name));
  }
  // The name of its unit is known only if another field has the same dimension.
  const Dimension dimension = declaration.dimension.value();
  const auto alike = std::ranges::find(fields, dimension, &Field::dimension);
  return Field{declaration.name, alike != fields.end() ? alike->unit : "", dimension, values};
}

}  // namespace quintet
