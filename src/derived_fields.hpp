#pragma once

#include <string>
#include <vector>

#include "io/field_cells.hpp"
#include "physics/common/package.hpp"

// The `derived` of an output stream: formulas in the run's fields, which are written as fields.

namespace quintet {

struct DerivedField {
  FieldDeclaration declaration;
  Expression formula;                ///< its inputs are the rows of fields that it uses
  std::vector<std::string> sources;  ///< the names of those fields
};

/// Reads a stream's `derived`. `units` are those of the fields. Throws InputError.
[[nodiscard]] std::vector<DerivedField> read_derived_fields(const deck::Value& section,
                                                            const Plan& plan, Model& model,
                                                            const UnitSystem& units);

/// Collective. Evaluates a derived field at the centres of `cells`, and warns if any value is not
/// finite. Those of `fields` that it uses must lie there too. Empty if one of them is missing, as
/// it may be in a run that has failed.
[[nodiscard]] std::optional<Field> evaluate_derived_field(const DerivedField& derived,
                                                          const std::vector<Field>& fields,
                                                          const FieldCells& cells, double time,
                                                          const Communicator& world, Log& log);

}  // namespace quintet
